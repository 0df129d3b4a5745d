import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { stringify } from 'smol-toml';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createSession } from '../electron/desktop/session/session.ts';
import { isRunning } from '../electron/mcp/fixtures/processes.ts';
import { nodeArgumentsOf } from './support/prebuilt.ts';
import { CLI, makeScratch, type Scratch, tare } from './support/scratch.ts';
import { flagsFor, PROGRAMS, type Program } from './support/workbench.ts';

const patiently = { timeout: 60_000 };
const unruly = (...args: string[]) => [process.execPath, ...nodeArgumentsOf('unruly-server'), ...args];
const shell = (script: string) => ['sh', '-c', script];

function withServers(servers: Record<string, string[]>) {
  const scratch = makeScratch();
  onTestFinished(() => scratch.remove());
  const each = (entry: (argv: string[]) => object) =>
    Object.fromEntries(Object.entries(servers).map(([name, argv]) => [name, entry(argv)]));
  scratch.write('home/.claude.json', { mcpServers: each(([command, ...args]) => ({ command, args })) });
  scratch.write('home/.config/opencode/opencode.json', { mcp: each((command) => ({ type: 'local', command })) });
  const toml = stringify({ mcp_servers: each(([command, ...args]) => ({ command, args })) });
  scratch.write('home/.codex/config.toml', toml);
  scratch.write('home/.gemini/settings.json', scratch.read('home/.claude.json') ?? '');
  scratch.write('home/.gemini/trustedFolders.json', { [scratch.project]: 'TRUST_FOLDER' });
  return scratch;
}

const listing = (program: Program, seconds: number) => [
  ...['list', '--connect', '--json', '--counter=chars:4', `--timeout=${seconds}`],
  ...flagsFor(program),
];

async function list(scratch: Scratch, seconds: number, program: Program = 'claude-code', env = {}) {
  const { status, stdout, stderr } = await tare(scratch, listing(program, seconds), env);
  expect(stderr).toBe('');
  const servers: { name: string }[] = JSON.parse(stdout).servers;
  return { status, ...Object.fromEntries(servers.map((server) => [server.name, server])) };
}

const failed = (errorCode: string, text: string) => ({
  state: 'failed',
  errorCode,
  error: expect.stringContaining(text),
  tools: [],
});
const listed = (names: string[], ...warnings: string[]) => ({
  state: 'connected',
  tools: names.map((name) => ({ name })),
  warnings: expect.arrayContaining(warnings.map((text) => expect.stringContaining(text))),
});

test('each server ends in its own state, and none costs another its list', async () => {
  const modes = ['curious', 'noisy', 'same-cursor', 'new-cursors', 'endless', 'too-deep', 'crash-on-page'];
  const scratch = withServers({
    ...Object.fromEntries(modes.map((mode) => [mode, unruly(mode)])),
    slow: ['sh', '-c', 'sleep 2; head -c 50000000 /dev/zero >&2; exec "$@"', 'sh', ...unruly('plain')],
    modern: [process.execPath, ...nodeArgumentsOf('modern-server'), 'stdio'],
    huge: ['cat', '/dev/zero'],
    missing: ['no-such-command'],
  });
  expect(await list(scratch, 200)).toMatchObject({
    status: expect.toSatisfy((status) => status > 0),
    curious: listed(['report']),
    noisy: listed(['a'], 'ready'),
    slow: listed(['a']),
    modern: listed(['bad', 'report']),
    'same-cursor': listed(['a'], 'same page cursor twice'),
    'new-cursors': listed(['a'], 'no new tool'),
    endless: failed('too-many-tools', '20,000 tools'),
    'too-deep': failed('too-deep', '200 levels'),
    'crash-on-page': failed('exited', 'status 3'),
    huge: failed('too-large', '64 MB'),
    missing: failed('not-found', `PATH searched: ${scratch.env.PATH}`),
  });
});

test.each(Object.keys(PROGRAMS) as Program[])(
  '%s prices a bad schema, and one at the limit of depth',
  async (program) => {
    const scratch = withServers({ bad: unruly('bad-schemas'), deep: unruly('deep') });
    expect(await list(scratch, 200, program)).toMatchObject({
      bad: listed(['good', 'untyped', 'dangling']),
      deep: listed(['a']),
    });
  },
);

test('the deadline comes through silence and floods, in a small heap', async () => {
  const scratch = withServers({
    silent: ['sleep', '600'],
    unfinished: shell('printf ready; sleep 600'),
    stdout: ['yes', '{'],
    stderr: shell('yes trouble >&2'),
    asking: ['yes', '{"jsonrpc":"2.0","id":1,"method":"roots/list"}'],
  });
  expect(await list(scratch, 4, 'claude-code', { NODE_OPTIONS: '--max-old-space-size=128' })).toMatchObject({
    silent: failed('timeout', 'no answer within 4 s while starting'),
    unfinished: failed('timeout', 'It printed:\nready'),
    stdout: failed('timeout', 'It printed:\n{'),
    stderr: failed('timeout', 'trouble\ntrouble'),
    asking: failed('timeout', 'no answer'),
  });
});

test('a command and an argument with spaces arrive whole, and the entry stays as it is', async () => {
  const scratch = withServers({ spaced: ['../my tools/run', 'a b'], slip: ['C:\\Windows\\cmd.exe', 'C:/', 'npx'] });
  fs.chmodSync(scratch.write('my tools/run', '#!/bin/sh\necho "$#:$1" >&2\n'), 0o755);
  const before = scratch.snapshot();
  expect(await list(scratch, 200)).toMatchObject({
    spaced: failed('exited', '1:a b'),
    slip: failed('bad-entry', 'cmd expects "/c"'),
  });
  expect(scratch.snapshot()).toEqual(before);
});

describe('nothing that a server started is left', () => {
  const PID_FILES = ['wrapper', 'job', 'apart', 'shell'].map((name) => `project/${name}`);
  /** Under `sh -c`, beside a job that ignores SIGTERM and another that has a process group of its own. */
  const family = (server: string[]) => [
    ...['bash', '-c'],
    `trap '' TERM HUP INT; echo $$ > wrapper
    sleep 120 & echo $! > job
    set -m; sleep 120 & echo $! > apart; set +m
    "$@"; wait`,
    ...['bash', 'sh', '-c', 'echo $$ > shell; "$@"; true', 'sh', ...server],
  ];
  const survivors = (scratch: Scratch) => PID_FILES.map(scratch.read).filter(isRunning);
  const started = async (scratch: Scratch) => {
    await vi.waitUntil(() => scratch.read('project/shell'), patiently);
    expect(survivors(scratch)).toHaveLength(4);
  };
  const SILENT = ['sleep', '120'];

  test.each([
    ['success', unruly('plain'), 200, 'connected'],
    ['a timeout', SILENT, 3, 'failed'],
  ])('after %s', async (_, server, seconds, state) => {
    const scratch = withServers({ server: family(server) });
    expect(await list(scratch, seconds)).toMatchObject({ server: { state } });
    expect(survivors(scratch)).toEqual([]);
  });

  test.each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
    ['SIGHUP', 129],
  ] as const)('after %s', async (signal, status) => {
    const scratch = withServers({ server: family(SILENT) });
    const options = { cwd: scratch.project, env: scratch.env, stdio: 'ignore' } as const;
    const child = spawn(process.execPath, [CLI, ...listing('claude-code', 200)], options);
    onTestFinished(() => void child.kill());
    await started(scratch);
    child.kill(signal);
    expect(await once(child, 'exit')).toEqual([status, null]);
    await expect.poll(() => survivors(scratch), patiently).toEqual([]);
  });

  const openSession = (scratch: Scratch) => {
    const session = createSession(scratch.environment, { ...PROGRAMS['claude-code'], counter: 'chars:4' }, () => {});
    onTestFinished(() => session.close());
    return session;
  };

  test('when a cancel resolves', async () => {
    const scratch = withServers({ server: family(SILENT) });
    const session = openSession(scratch);
    const connecting = session.connect({});
    await started(scratch);
    await session.cancelConnect({ servers: ['server'] });
    expect(survivors(scratch)).toEqual([]);
    expect((await connecting).inventory?.servers).toMatchObject([{ state: 'not-connected' }]);
  });

  test('when closing resolves, just after a listing', async () => {
    const scratch = withServers({ server: family(unruly('plain')) });
    const session = openSession(scratch);
    expect((await session.connect({})).inventory?.servers).toMatchObject([{ state: 'connected' }]);
    await session.close();
    expect(survivors(scratch)).toEqual([]);
  });
});
