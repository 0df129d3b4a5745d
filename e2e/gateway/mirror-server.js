// A server that answers a call with the very line that it got, and misbehaves on request.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { createInterface } from 'node:readline';

const [behaviour] = process.argv.slice(2);
const names = ['get_note', 'list_notes', 'delete_note', 'create_note', 'update_note', 'crash', 'hang', 'grow'];
const toolOf = (name) => ({ name, description: `Does ${name}.`, inputSchema: { type: 'object' } });
const write = (line) => process.stdout.write(`${line}\n`);

if (behaviour === 'stubborn') {
  const idle = ['-e', 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1000)'];
  const children = [false, true].map((detached) => spawn(process.execPath, idle, { detached, stdio: 'ignore' }));
  fs.writeFileSync('pids', [process.pid, ...children.map(({ pid }) => pid)].join(' '));
}
console.error(`ELECTRON_RUN_AS_NODE is ${process.env.ELECTRON_RUN_AS_NODE}`);

let holdsList = false;
let onRoots = () => {};
for await (const line of createInterface(process.stdin)) {
  fs.appendFileSync('heard', `${line}\n`);
  const { method, params } = JSON.parse(line);
  const id = /"id": *([^,}]+)/.exec(line)?.[1];
  const reply = (result) => write(`{"jsonrpc":"2.0", "id":${id}, "result":${JSON.stringify(result)}}`);
  if (method === 'initialize') {
    reply({
      protocolVersion: params.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'mirror', version: '1' },
    });
  } else if (method === 'tools/list') {
    const start = Number(params?.cursor ?? 0);
    const nextCursor = start + 3 < names.length ? String(start + 3) : undefined;
    onRoots = () => reply({ tools: names.slice(start, start + 3).map(toolOf), nextCursor });
    if (behaviour === 'asks-first') write('{"jsonrpc":"2.0","id":"roots","method":"roots/list"}');
    else if (!holdsList) onRoots();
  } else if (method === undefined || method === 'notifications/cue') {
    holdsList = false;
    onRoots();
  } else if (params?.name === 'crash') process.exit(7);
  else if (params?.name === 'grow') {
    names.push('archive_note');
    holdsList = behaviour === 'lists-on-cue';
    write('{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}');
    reply({ content: [] });
  } else if (params?.arguments?.wrong) {
    write(`{"jsonrpc":"2.0","id":${id},"error":{"code":-32602,"message":"wrong is not allowed"}}`);
  } else if (id !== undefined && params?.name !== 'hang') {
    write(`{"jsonrpc":"2.0", "id":${id}, "result":{"content":[], "structuredContent":${line}}}`);
  }
}
fs.writeFileSync('saved', 'at the end of its input');
