// The gateway in the environment that a real client gives it.
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { writeServer } from '../support/entries.ts';
import { makeCertificate, remoteServer } from '../support/network.ts';
import { plainTool } from '../support/workbench.ts';
import { makeBench, namesIn } from './bench.ts';
import { listingServer } from './configure.ts';
import { quickSession } from './sample.ts';

const NOTES = listingServer({ tools: ['get_note', 'list_notes', 'delete_note'].map(plainTool) });
/** A shell's own, and the session's. */
const CHANGING = /^(?:PWD|_|SHLVL|ANTHROPIC_\w*BASE_URL|CLAUDE_CODE_\w*(?:SESSION|MESSAGING|PID|NOTES)\w*)=/;

test.each(['claude-code', 'codex'] as const)(
  "%s: the gateway goes by the client's home, and the server gets the variables that it did",
  async (program) => {
    const env: Record<string, string> = { ENABLE_TOOL_SEARCH: 'false' };
    const { scratch, capture, tare } = makeBench(program, { ...quickSession(program), env });
    const noted = `${scratch.root}/noted`;
    const note = `require('fs').writeFileSync('${noted}', Object.entries(process.env).map((pair) => pair.join('=')).join('\\n'))`;
    const [node = '', ...rest] = NOTES;
    const command = [node, '--require', scratch.write('note.cjs', note), ...rest];
    const own = { HOME: scratch.write('srv/.keep', '').replace('/.keep', ''), PATH: '/pinned', 'log.level': 'info' };
    if (program === 'codex') {
      // The usual home has the same entry, without the rule.
      writeServer(scratch, program, command, { env: own });
      await tare('slim', 'docs', '--mode=search');
      const usual = scratch.read('home/.codex/config.toml') ?? '';
      const file = writeServer(scratch, program, command, { env: own, disabled_tools: ['delete_note'] });
      scratch.write('work/config.toml', scratch.read(file) ?? '');
      scratch.write(file, usual);
      env.CODEX_HOME = scratch.env.CODEX_HOME = `${scratch.root}/work`;
    } else {
      writeServer(scratch, program, command, { env: own });
      const permissions = { allow: ['mcp__docs'], deny: ['mcp__docs__delete_note'] };
      scratch.write('home/.claude/settings.json', { permissions });
    }
    const variables = (): string[] => {
      const lines = fs.readFileSync(noted, 'utf8').split('\n');
      fs.rmSync(noted);
      return lines.filter((line) => !CHANGING.test(line)).sort();
    };
    await capture();
    const before = variables();
    await tare('slim', 'docs', '--mode=search');
    variables();
    const input = { query: 'note' };
    const item = { type: 'function_call', namespace: 'mcp__docs', name: 'search', arguments: JSON.stringify(input) };
    const { results } = await capture({
      calls: [program === 'codex' ? { item } : { name: 'mcp__docs__search', input }],
    });
    expect(variables()).toEqual(before);
    expect(results?.[0]).toContain('list_notes');
    expect(results?.[0]).not.toContain('delete_note');
  },
);

test('Gemini CLI reaches a server with a private authority through the gateway', async () => {
  const env: Record<string, string> = {};
  const { scratch, capture, tare } = makeBench('gemini', { session: 'headless', env });
  const tls = makeCertificate(scratch.root);
  const { url, close } = await remoteServer({ tls });
  onTestFinished(close);
  // The client has a loopback of its own, so a socket file leads from the same port there to the server.
  const [port, socket] = [Number(new URL(url).port), `${scratch.root}/bridge`];
  const bridge = net.createServer((from) => {
    const to = net.connect(port, '127.0.0.1').on('error', () => from.destroy());
    from
      .on('error', () => to.destroy())
      .pipe(to)
      .pipe(from);
  });
  await once(bridge.listen(socket), 'listening');
  onTestFinished(() => void bridge.close());
  const inside = `const net = require('net');
    net.createServer((from) => {
      const to = net.connect('${socket}').on('error', () => from.destroy()).unref();
      from.on('error', () => to.destroy()).unref().pipe(to).pipe(from);
    }).on('error', () => {}).listen(${port}, '127.0.0.1').unref();`;
  writeServer(scratch, 'gemini', url);
  scratch.env.NODE_EXTRA_CA_CERTS = tls.cert;
  await tare('slim', 'docs', '--mode=trim');
  Object.assign(env, {
    NODE_EXTRA_CA_CERTS: tls.cert,
    NODE_OPTIONS: `--require ${scratch.write('inside.cjs', inside)}`,
  });
  expect(namesIn(await capture())).toContain('mcp_docs_find');
});
