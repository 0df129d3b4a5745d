// A stdio server that lists the tools in a JSON file. One with `needs` goes only to a client with that capability or name.
// It refuses the client named in `refuses`, repeats its `cursor` for ever, and notes each start beside the file.
import fs from 'node:fs';
import { createInterface } from 'node:readline';

const file = process.argv[2].replace(/\{(\w+)\}/, (_, name) => process.env[name]);
fs.appendFileSync(`${file}.starts`, '.');
const { tools, instructions, refuses, cursor } = JSON.parse(fs.readFileSync(file, 'utf8'));

let traits = [];
for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  if (method === 'initialize') traits = [params.clientInfo.name, ...Object.keys(params.capabilities)];
  if (traits.includes(refuses)) process.exit(1);
  const offered = tools.filter(({ needs }) => !needs || traits.includes(needs)).map(({ needs: _, ...tool }) => tool);
  const serverInfo = { name: 'choosy', version: '1' };
  const result =
    method === 'initialize'
      ? { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo, instructions }
      : { tools: offered, nextCursor: cursor };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
}
