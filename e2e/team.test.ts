import path from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { makeScratch, REPOSITORY, type Scratch, tare } from './support/scratch.ts';
import { flagsFor, plainTool } from './support/workbench.ts';

let scratch: Scratch;
let args: string[];
beforeEach(() => {
  scratch = makeScratch();
  const tools = scratch.write('tools.json', { tools: ['get', 'put', 'drop'].map(plainTool) });
  args = [path.join(REPOSITORY, 'e2e/support/file-server.js'), tools];
  scratch.write('project/.mcp.json', { mcpServers: { s: { command: process.execPath, args } } });
});
afterEach(() => scratch.remove());

const run = (...words: string[]) => tare(scratch, [...words, '--counter=chars:4']);
const TEAM = 'project/.tare.json';
const CORE = { servers: [{ name: 's', enabled: true, on: ['get'], off: ['put', 'drop'] }] };

test("saving a second client's budget keeps the first, and check holds each", async () => {
  scratch.write('project/opencode.json', { mcp: { s: { type: 'local', command: [process.execPath, ...args] } } });
  const save = ['--mcp-only', '--connect', '--trust', '--save'];
  await run('check', ...flagsFor('claude-code'), '--budget=5000', ...save);
  const first = JSON.parse(scratch.read(TEAM) ?? '');
  await run('check', ...flagsFor('opencode-1'), '--budget=10', ...save);
  expect(JSON.parse(scratch.read(TEAM) ?? '')).toMatchObject({ ...first, clients: { opencode: { budget: 10 } } });

  const asTeammate = await tare(scratch, ['check', '--json'], { TARE_HOME: path.join(scratch.root, 'theirs') });
  expect(asTeammate.status).toBe(1);
  expect(JSON.parse(asTeammate.stdout)).toMatchObject({
    verdict: 'over',
    client: 'opencode',
    clients: [
      { client: 'claude-code', verdict: 'under', fromSnapshot: ['s'] },
      { client: 'opencode', verdict: 'over', fromSnapshot: ['s'] },
    ],
  });
  expect((await run('check', '--client=claude-code')).status).toBe(0);
});

test("drift is named, whatever this person's own rules make of it", async () => {
  scratch.write(TEAM, {
    version: 1,
    clients: { 'claude-code': {}, codex: {} },
    profile: 'core',
    profiles: { core: CORE },
  });
  scratch.write('project/.claude/settings.json', { permissions: { deny: ['mcp__s__dr*'] } });
  scratch.write('project/.claude/settings.local.json', { permissions: { deny: ['mcp__s__put'] } });
  const { status, stdout } = await run('check');
  expect(status).toBe(1);
  expect(stdout.split('\n').filter((line) => line.startsWith('  The'))).toEqual([
    '  The tool put of s is on, and the profile has it off.',
    "  The server s is not in the project's files.",
  ]);
});

const HELD = { version: 1, clients: { 'claude-code': {} }, profile: 'core', profiles: { core: CORE } };
const DENIED = { permissions: { deny: ['mcp__s__put', 'mcp__s__drop'] } };

test('a server that the files switch off is drift for whoever has not trusted it, and sync asks first', async () => {
  scratch.write(TEAM, { ...HELD, comment: 'A key of our own.' });
  scratch.write('project/.claude/settings.json', { ...DENIED, disabledMcpjsonServers: ['s'] });
  expect(await run('check')).toMatchObject({ status: 1, stdout: expect.stringContaining('The server s is off') });
  expect(await tare(scratch, ['sync'])).toMatchObject({ status: 2, stderr: expect.stringContaining('add --trust') });
  expect((await tare(scratch, ['sync', '--trust'])).status).toBe(0);
  expect((await run('check')).status).toBe(0);
});

test('a broken config is no drift, and drift in a subfolder points to the folder of the file', async () => {
  scratch.write(TEAM, HELD);
  scratch.write('project/.claude/settings.json', DENIED);
  scratch.write('project/.git/HEAD', 'ref: refs/heads/main\n');
  const below = await run('check', `--project=${path.dirname(scratch.write('project/sub/file', ''))}`);
  expect(below).toMatchObject({ status: 1, stdout: expect.stringContaining('tare check --project ..') });
  scratch.write(TEAM, { ...HELD, clients: { opencode: { clientVersion: '1.19.5' } } });
  scratch.write('project/opencode.json', '{ "mcp": ');
  expect(await run('check')).toMatchObject({ status: 3, stdout: expect.not.stringContaining('tare sync') });
});

test('with --connect, no earlier figure passes for a server that fails, and one that is not started is named', async () => {
  expect((await run('check', '--client=claude-code', '--budget=90K', '--connect', '--trust', '--save')).status).toBe(0);
  const asTeammate = (...flags: string[]) =>
    tare(scratch, ['check', '--connect', ...flags], { TARE_HOME: path.join(scratch.root, 'theirs') });
  expect(await asTeammate()).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Not started.*: s\..*--trust/s),
  });

  scratch.write('tools.json', 'not JSON');
  const failed = { status: 3, stdout: expect.stringContaining('s could not be listed. It exited') };
  expect(await asTeammate('--trust')).toMatchObject(failed);
  expect(await run('check', '--connect', '--trust')).toMatchObject(failed);
  expect((await run('check')).status).toBe(0);
  scratch.write(TEAM, HELD);
  scratch.write('project/.claude/settings.json', DENIED);
  expect(await run('check', '--connect', '--trust')).toMatchObject(failed);
});

const CLOSED = { ...HELD, profiles: { core: { ...CORE, newTools: 'off' } } };
const driftIn = async () => JSON.parse((await run('check', '--json')).stdout).drift.map(({ name, is }) => [name, is]);

test("the servers of the project's own main agent and plugins are the team's, and a person's plugins are not", async () => {
  const mcpServers = { x: { command: 'x' } };
  const plugin = (folder: string, name: string) =>
    scratch.write(`${folder}/.claude-plugin/plugin.json`, { name, mcpServers: { [name]: { command: name } } });
  scratch.write('project/.mcp.json', {});
  scratch.write(TEAM, { ...HELD, profiles: { core: { newTools: 'off', servers: [] } } });
  plugin('home/.claude/skills/own', 'own');
  expect(await driftIn()).toEqual([]);

  plugin('project/.claude/skills/ours', 'ours');
  const agent = `---\nname: lead\ndescription: Leads.\nmcpServers: ${JSON.stringify([mcpServers])}\n---\nLead.\n`;
  scratch.write('project/.claude/agents/lead.md', agent);
  scratch.write('project/.claude/settings.json', { agent: 'lead' });
  expect(await driftIn()).toEqual([
    ['x', 'on'],
    ['plugin:ours:ours', 'on'],
  ]);
});

test('rules are held against the profile also for tools that this machine has no list of', async () => {
  scratch.write(TEAM, HELD);
  scratch.write('project/.claude/settings.json', { permissions: { deny: ['mcp__s__*'] } });
  expect(await driftIn()).toEqual([['get', 'off']]);

  scratch.write(TEAM, { ...CLOSED, clients: { gemini: {} } });
  const allow = (...includeTools: string[]) =>
    scratch.write('project/.gemini/settings.json', {
      mcpServers: { s: { command: process.execPath, args, includeTools } },
    });
  allow('get');
  expect((await run('check', '--connect', '--trust', '--save')).status).toBe(0);
  allow('get', 'later');
  expect(await driftIn()).toEqual([['later', 'on']]);
  expect((await tare(scratch, ['sync', '--trust'])).status).toBe(0);
  expect(await driftIn()).toEqual([]);
});

test('a name that the profile has off and the server lacks is told, and new tools are settled for the team', async () => {
  scratch.write(TEAM, { ...HELD, profiles: { core: { servers: [{ name: 's', off: ['putt'] }] } } });
  expect((await run('check', '--connect', '--trust')).stdout).toContain('under another name: s/putt.');

  scratch.write(TEAM, { client: 'claude-code', budget: 90_000, scopes: ['project'] });
  expect((await run('new-tools', 'off', 's', '--scope=project')).status).toBe(0);
  scratch.write('tools.json', { tools: ['get', 'put', 'drop', 'later'].map(plainTool) });
  const { stdout } = await run('check', '--connect', '--trust');
  const [, advice = ''] = /Deny them with: tare (.*)/.exec(stdout) ?? [];
  expect((await run(...advice.split(' '))).status).toBe(0);
  expect((await run('check')).status).toBe(0);
});

test("of several clients, none is held to another's budget", async () => {
  scratch.write(TEAM, { clients: { 'claude-code': { budget: 90_000 }, codex: {} } });
  for (const client of ['codex', 'gemini'])
    expect(await run('check', `--client=${client}`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`No budget is set here for ${client}.`),
    });
});

test.each([
  [{ clients: ['codex'] }, '"clients" is a list'],
  [{ clients: { kodex: {} } }, 'codex'],
  [{ client: 'codex', clients: { codex: {} } }, 'stands both in'],
  [{ clients: { codex: { budget: 'lots' } } }, 'is not a number of tokens'],
  [{ clients: { codex: {} }, profil: 'core', profiles: { core: CORE } }, 'Write "profile"'],
  [{ budget: 9000, clients: { codex: { Budgte: 10 } } }, 'Write "budget"'],
  [{ profile: 'core', profiles: { core: { servers: [{ name: 's', of: ['put'] }] } } }, 'Write "off"'],
  [{ profile: 'core', profiles: { core: { ...CORE, newtools: 'off' } } }, 'Write "newTools"'],
  [{ clients: { codex: {} }, profile: 'gone' }, 'has no profile named "gone"'],
])('%j is refused with its cause', async (file, cause) => {
  scratch.write(TEAM, file);
  const { status, stderr } = await run('check');
  expect([status, stderr]).toEqual([2, expect.stringContaining(cause)]);
  expect(stderr).toContain('.tare.json');
});

test('copy asks for trust in what the project defines, and takes the switches along', async () => {
  scratch.write('project/.claude/settings.json', { permissions: { deny: ['mcp__s__drop'] } });
  const copy = ['copy', 's', '--to=opencode', '--connect', ...flagsFor('claude-code')];
  expect(await run(...copy)).toMatchObject({ status: 2, stderr: expect.stringContaining('add --trust') });
  expect((await run(...copy, '--trust')).status).toBe(0);
  expect(JSON.parse(scratch.read('project/opencode.json') ?? '')).toMatchObject({
    mcp: { s: { command: [process.execPath, ...args] } },
    permission: { s_drop: 'deny', s_get: 'ask' },
  });
  expect(scratch.read('tare/trust.json')).toBeNull();
});

test('a profile whose servers are missing is never said to be in place', async () => {
  scratch.write(TEAM, { profiles: { core: { servers: [{ name: 'gone', enabled: true }] } } });
  const { stdout, stderr } = await run('profile', 'use', 'core', ...flagsFor('claude-code'));
  expect(stderr).toContain('Not here, so left out: gone');
  expect(stdout).not.toContain('already so');
});
