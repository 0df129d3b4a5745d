import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { makeScratch, REPOSITORY, tare } from './support/scratch.ts';

test('a client that cannot be run says so wherever it shows figures, and is never started', async () => {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const tools = Array.from({ length: 41 }, (_, index) => ({ name: `get_${index}`, inputSchema: { type: 'object' } }));
  const args = [path.join(REPOSITORY, 'e2e/clients/listing-server.js'), JSON.stringify({ tools })];
  scratch.write('home/.cursor/mcp.json', { mcpServers: { s: { command: process.execPath, args } } });
  const program = scratch.program('bin/cursor', `require('fs').writeFileSync(__dirname + '/cursor.started', '')`);
  scratch.env.PATH = `${path.dirname(program)}${path.delimiter}${scratch.env.PATH}`;
  const run = (...words: string[]) => tare(scratch, [...words, '--counter', 'chars:4']);

  const { stdout } = await run('list', '--connect');
  expect(stdout).toMatch(/Not verified: .*leave out its built-in tools.*\n41 MCP tools are on, .*is not known/);
  expect(stdout).toContain('Built in · tokens unknown');
  const [json, check, verify, usage] = await Promise.all([
    run('list', '--json'),
    run('check', '--budget', '9000'),
    run('verify'),
    run('usage'),
  ]);
  expect(JSON.parse(json.stdout)).toMatchObject({
    client: 'cursor',
    unverified: true,
    systemPrompt: null,
    builtins: null,
  });
  expect(check.stdout).toMatch(/^Within budget, built-ins aside: at least .*Not verified.*41 MCP tools/s);
  expect(verify).toMatchObject({ status: 3, stderr: expect.stringContaining('Verify cannot be run for Cursor') });
  expect(usage).toMatchObject({ status: 2, stderr: expect.stringContaining('cannot be counted for Cursor') });
  expect(scratch.read('bin/cursor.started')).toBeNull();
});
