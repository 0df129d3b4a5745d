// The start-up hook, started as a client starts it: by a shell, from the command in the config.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { listingServer } from './clients/configure.ts';
import { prose } from './support/claude-items.ts';
import { claudeRecords, repositories, worktreeOf } from './support/many-projects.ts';
import { makeScratch, type Scratch, tare } from './support/scratch.ts';

const SETTINGS = 'my home/.claude/settings.json';
const EAGER = { env: { ENABLE_TOOL_SEARCH: 'false' } };

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
  scratch.env.HOME = path.join(scratch.root, 'my home');
  scratch.write(SETTINGS, EAGER);
});
afterEach(() => scratch.remove());

const run = (...args: string[]) => tare(scratch, [...args, '--client=claude-code']);

/** The line that a new session would show. It rejects unless the hook succeeds. */
async function startSession(cwd = scratch.project, variables = {}): Promise<string | undefined> {
  const { command } = JSON.parse(scratch.read(SETTINGS)).hooks.SessionStart.at(-1).hooks[0];
  const { stdout, stderr } = await promisify(execFile)('sh', ['-c', command], {
    cwd,
    env: { ...scratch.env, ...variables },
  });
  expect(stderr).toBe('');
  return stdout === '' ? undefined : JSON.parse(stdout).systemMessage;
}

/** A server of some 7 K tokens, which leaves a file behind once it has been started. */
function heavyServer(name: string) {
  const tools = [
    { name: 'ask', description: 'Asks.', inputSchema: { type: 'object', description: prose('So.', 700) } },
  ];
  const marker = path.join(scratch.root, `${name}.started`);
  const entry = { command: '/bin/sh', args: ['-c', ': > "$0"; exec "$@"', marker, ...listingServer({ tools })] };
  return { entry, hasStarted: () => fs.existsSync(marker) };
}

test('a new server is unknown until it is measured, and is then named once, however many sessions start', async () => {
  await run('hook', 'install');
  expect(await startSession()).toBeUndefined();
  const { entry, hasStarted } = heavyServer('atlas');
  scratch.write('my home/.claude.json', { mcpServers: { atlas: entry } });
  expect(await startSession()).toMatch(/^Tare: the server atlas is new or changed, and its size is unknown\./);
  expect([await startSession(), hasStarted()]).toEqual([undefined, false]);

  await run('list', '--connect');
  const lines = await Promise.all([startSession(), startSession(), startSession()]);
  expect(lines.filter(Boolean)).toEqual([expect.stringMatching(/grew from .* The server atlas added ~\d+\.\d K\./)]);
});

test("a budget of your own is held beside the team's, and no damage makes the hook fail", async () => {
  scratch.write('project/.tare.json', { budget: 900_000, client: 'claude-code', scopes: ['project'] });
  await run('check', '--request', '--budget=1000', '--save', '--scope=user');
  await run('hook', 'install');
  expect(await startSession()).toMatch(/^Tare: over your budget, with ~.* of 1\.0 K tokens for the whole request\./);
  scratch.write('project/.tare.json', '{');
  expect(await startSession()).toBeUndefined();
  fs.rmSync(path.join(scratch.root, 'tare/cache'), { recursive: true });
  scratch.write('tare/cache', 'A file, so that no record can be written.');
  expect(await startSession()).toBeUndefined();
  fs.rmSync(path.join(scratch.env.HOME, '.local'), { recursive: true });
  expect(await startSession()).toBeUndefined();
  expect((await run('hook')).stdout).toContain('The launcher that it starts is missing');
  await run('hook', 'install');
  expect((await run('hook')).stdout).toBe('The start-up hook for Claude Code is installed.\n');
});

test('with --refresh, a trusted server is measured after the hook has ended, and an untrusted one never starts', async () => {
  await run('hook', 'install', '--refresh');
  const [own, foreign] = [heavyServer('own'), heavyServer('foreign')];
  scratch.write('my home/.claude.json', { mcpServers: { own: own.entry } });
  scratch.write('project/.mcp.json', { mcpServers: { foreign: foreign.entry } });
  expect(await startSession()).toContain('their size is unknown');
  expect(own.hasStarted()).toBe(false);
  await expect.poll(startSession, { interval: 1000, timeout: 60_000 }).toContain('The server own added');
  expect(foreign.hasStarted()).toBe(false);
});

test('growth counts from the install in every known project, by a figure from another, and waits out a lean session', async () => {
  const { web } = repositories(scratch, 'web');
  const [tree, projects] = [worktreeOf(scratch, web, 'fix'), claudeRecords([web])];
  scratch.write('my home/.claude.json', { projects });
  await run('hook', 'install');
  scratch.write('my home/.claude.json', { projects, mcpServers: { atlas: heavyServer('atlas').entry } });
  await run('list', '--connect');

  scratch.write('lean/command.json', { client: 'claude-code', args: [] });
  const lean = path.dirname(scratch.write('lean/settings.json', {}));
  expect(await startSession(web, { TARE_SESSION: lean })).toBeUndefined();
  for (const folder of [web, tree]) expect(await startSession(folder)).toContain('The server atlas added');
});

test("a worktree shares its repository's exception to the budget, wherever that is saved", async () => {
  const tree = worktreeOf(scratch, scratch.project, 'fix');
  await run('check', '--request', '--budget=1000', '--save', '--scope=user');
  await run('check', '--request', '--budget=90K', '--save', '--scope=local');
  expect((await run('check', '--project', tree)).stdout).toContain('of 90,000 tokens');
  await run('check', '--budget=default', '--save', '--scope=local', '--project', tree);
  expect((await run('check')).stdout).toContain('of 1,000 tokens');
});
