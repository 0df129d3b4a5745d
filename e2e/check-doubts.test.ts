// `tare check` never passes on what it does not know, and a damaged file stops only what needs it.

import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { learn } from '../electron/engine/stores/learnt.ts';
import { clockAt, makeScratch, REPOSITORY, runningNode, type Scratch, tare } from './support/scratch.ts';
import { flagsFor, plainTool, Workbench } from './support/workbench.ts';

const FLAGS = [...flagsFor('claude-code'), '--counter=chars:4'];
const BUDGET = ['--budget=1000', '--mcp-only', '--loaded'];
const CONNECT = ['--connect', '--trust'];
const SERVER = path.join(REPOSITORY, 'e2e/support/file-server.js');
const TEAM = 'project/.tare.json';
const KNOWN = 'tare/known-tools.json';
const HEAVY = { ...plainTool('heavy'), description: 'word '.repeat(400) };

let scratch: Scratch;
const publish = (...tools: object[]) => scratch.write('tools.json', { tools });
const serve = (command: string, ...args: string[]) =>
  scratch.write('project/.mcp.json', { mcpServers: { s: { command, args } } });
beforeEach(() => {
  scratch = makeScratch();
  serve(process.execPath, SERVER, publish(plainTool('light')));
  scratch.write('project/.claude/settings.json', { enableAllProjectMcpServers: true });
});
afterEach(() => scratch.remove());

const run = (...args: string[]) => tare(scratch, [...args, ...FLAGS]);
async function checkOn(day: number, ...args: string[]) {
  const clock = clockAt(new Date(Date.now() + day * 86_400_000));
  const { status, stdout, stderr } = await tare(scratch, ['check', '--json', ...args, ...FLAGS], clock);
  return { status, stderr, ...JSON.parse(stdout) };
}
const forget = () => fs.rmSync(path.join(scratch.root, 'tare/cache/listings'), { recursive: true });
const cutShort = (file: string) => scratch.write(file, scratch.read(file)?.slice(0, 30) ?? '');

test('a snapshot of an entry that pins no version counts for 30 days, and never from the future', async () => {
  await checkOn(0, ...BUDGET, ...CONNECT, '--save');
  forget();
  expect(await checkOn(29)).toMatchObject({ status: 0, fromSnapshot: ['s'] });
  expect(await checkOn(31)).toMatchObject({ status: 3, stderr: expect.stringContaining('pins no version') });
  expect(await checkOn(-5)).toMatchObject({ status: 3, stderr: expect.stringContaining('in the future') });
});

test('a snapshot of a pinned entry lasts, and the newer of two figures wins', async () => {
  const npx = scratch.program('npx', runningNode([SERVER, publish(plainTool('light'))]));
  serve(npx, '-y', 'server@1.2.3');
  const { used } = await checkOn(-730, ...BUDGET, ...CONNECT, '--save');
  const committed = scratch.read(TEAM) ?? '';
  forget();
  expect(await checkOn(0)).toMatchObject({ status: 0, used, fromSnapshot: ['s'] });

  publish(HEAVY, { ...HEAVY, name: 'heavier' });
  await checkOn(-2, ...CONNECT);
  expect(await checkOn(0)).toMatchObject({ status: 1, fromSnapshot: [] });

  const newer = committed.replace(/(?<="measuredAt": ")[^"]*/, new Date(Date.now() - 86_400_000).toISOString());
  scratch.write(TEAM, newer);
  expect(await checkOn(0, '--max-age=100', '--save')).toMatchObject({ status: 0, used, fromSnapshot: ['s'] });
  expect(scratch.read(TEAM)).toBe(newer);
});

test('a list that stopped before its last page neither passes nor is committed', async () => {
  const reply = `({ id, method, params }) => id === undefined || console.log(JSON.stringify({ jsonrpc: '2.0', id,
    result: method === 'initialize'
      ? { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } }
      : { tools: [${JSON.stringify(plainTool('light'))}], nextCursor: 'again' } }))`;
  const script = `require('readline').createInterface(process.stdin).on('line', (line) => (${reply})(JSON.parse(line)))`;
  serve(process.execPath, scratch.write('circling.cjs', script));
  expect(await checkOn(0, ...BUDGET, ...CONNECT, '--save')).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('did not list all its tools'),
  });
  expect(JSON.parse(scratch.read(TEAM) ?? '').snapshot).toEqual([]);
});

test("a damaged list of known tools is named and does not pass, under a team's budget too", async () => {
  await run('new-tools', 'off', 's', ...CONNECT);
  publish(plainTool('light'), plainTool('fresh'));
  expect(await checkOn(0, ...BUDGET, ...CONNECT, '--save')).toMatchObject({ status: 1, verdict: 'new-tools' });
  const whole = scratch.read(KNOWN) ?? '';
  for (const damaged of [whole.slice(0, 30), '', '{"projects": 5}', '{"version": 2}']) {
    scratch.write(KNOWN, damaged);
    expect(await checkOn(0), damaged).toMatchObject({ status: 3, stderr: expect.stringContaining(KNOWN) });
  }
  expect(await run('new-tools', 'on', 's')).toMatchObject({ status: 2, stderr: expect.stringContaining(KNOWN) });
  expect(await run('off', 's', 'fresh')).toMatchObject({ status: 0 });
});

test('so is what Verify learnt', async () => {
  const { dataDir } = scratch.environment;
  const { client, model } = await new Workbench(scratch, 'claude-code').inventory();
  learn(dataDir, { client: client.id, version: client.version, model: model.id }, []);
  expect(await checkOn(0, ...BUDGET, ...CONNECT)).toMatchObject({ status: 0 });
  const file = path.join(dataDir, 'learnt', fs.readdirSync(path.join(dataDir, 'learnt')).join());
  cutShort(file);
  expect(await checkOn(0, ...BUDGET)).toMatchObject({ status: 3, stderr: expect.stringContaining(file) });
});

test("a damaged team's file leaves a person's own profiles and switches working", async () => {
  const named = { status: 2, stderr: expect.stringContaining('.tare.json:1:') };
  scratch.write(TEAM, '{"budget": 5,,');
  for (const line of ['profile save mine --connect --trust', 'off s light', 'profile use mine', 'fit --budget=1M'])
    expect((await run(...line.split(' '))).status, line).toBe(line.startsWith('fit') ? 3 : 0);
  expect(await run('profile', 'list')).toMatchObject({ ...named, stdout: expect.stringContaining('mine') });
  expect(await run('profile', 'save', 'ours', '--scope=project')).toMatchObject(named);
  expect(await run('profile', 'delete', 'mine')).toMatchObject({ status: 0 });
  expect(scratch.read(TEAM)).toBe('{"budget": 5,,');
});

test.each(['{"version": 1, "entr', '{"version":1,"entries":[{"files":[7]}],"marks":{},"folders":[]}'])(
  'the journal %s stops switches and undo, and nothing else',
  async (damaged) => {
    scratch.write('tare/journal.json', damaged);
    expect(await run('check', ...BUDGET, ...CONNECT, '--save')).toMatchObject({ status: 0 });
    expect(await run('profile', 'save', 'mine')).toMatchObject({ status: 0 });
    for (const args of [['off', 's', 'light'], ['undo']])
      expect(await run(...args)).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('journal.json is damaged'),
      });
    expect(scratch.read('tare/journal.json')).toBe(damaged);
    expect(scratch.read('tare/profiles.json')).toContain('mine');
  },
);

test('a client that is slow to say its version is waited for, and one that does not say it fails the check', async () => {
  const check = async (script: string) => {
    const program = scratch.program('bin/opencode', script);
    const env = { PATH: `${path.dirname(program)}${path.delimiter}${scratch.env.PATH}` };
    const { status, stdout } = await tare(scratch, ['check', '--client=opencode', '--budget=100000'], env);
    return { status, stdout: stdout.replace(/\s+/g, ' ') };
  };
  expect(await check('setTimeout(() => console.log("1.19.5"), 5500)')).toEqual({
    status: 0,
    stdout: expect.stringContaining('OpenCode 1'),
  });
  expect(await check('process.exit(1)')).toEqual({ status: 3, stdout: expect.stringContaining('OpenCode is unknown') });
});
