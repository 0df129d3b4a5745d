import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { nodeArgumentsOf } from '../../../e2e/support/prebuilt.ts';
import { makeScratch, REFERENCE_SERVERS } from '../../../e2e/support/scratch.ts';
import { killAllServers } from '../../base/processes/process-groups.ts';
import { type ConnectOptions, listServer } from '../connect.ts';
import { LIKE_CLAUDE_CODE, LIKE_OPENCODE_1, listingOf, optionsFor, WITH_TYPESCRIPT } from '../fixtures/connecting.ts';
import { isRunning } from '../fixtures/processes.ts';
import type { StdioLaunch } from '../protocol/listing.ts';
import { serverVariables } from './server-process.ts';

const scratch = makeScratch();
afterAll(() => scratch.remove());

const launchOf = ([command = '', ...args]: string[], changes: Partial<StdioLaunch> = {}): StdioLaunch => ({
  transport: 'stdio',
  command,
  args,
  env: {},
  cwd: scratch.project,
  ...changes,
});
const list = (argv: string[], options: Partial<ConnectOptions> = {}, changes: Partial<StdioLaunch> = {}) =>
  listServer(launchOf(argv, changes), optionsFor(scratch.environment, options));
const unruly = (...args: string[]) => [process.execPath, ...nodeArgumentsOf('unruly-server'), ...args];
const failure = (code: string, text: string) => ({
  outcome: 'failed',
  failure: { code, message: expect.stringContaining(text) },
});

describe('the reference servers', () => {
  test.each([
    ['filesystem', LIKE_CLAUDE_CODE, 14],
    ['memory', LIKE_CLAUDE_CODE, 9],
    ['everything', LIKE_CLAUDE_CODE, 16],
    ['everything', LIKE_OPENCODE_1, 14],
  ] as const)('%s lists for %j', async (name, handshake, count) => {
    const stages: string[] = [];
    const listing = listingOf(
      await list(REFERENCE_SERVERS[name], { handshake, onProgress: (stage) => stages.push(stage) }),
    );
    expect(listing.tools).toHaveLength(count);
    expect(listing.warnings).toEqual([]);
    expect(listing.instructions).toEqual(name === 'everything' ? expect.stringContaining('Everything') : null);
    expect(stages).toEqual(['starting', 'listing tools']);
  });
});

describe('a server that still gives a list', () => {
  test.each([
    ['pages', ['a', 'b'], []],
    ['late', ['a', 'b'], []],
    ['no-tools', [], []],
    ['same-cursor', ['a'], ['may be incomplete', 'more than once']],
    ['restless', ['a'], ['kept changing']],
    ['noisy', ['a'], ['ready']],
  ])('%s', async (mode, names, warnings) => {
    const listing = listingOf(await list(unruly(mode)));
    expect(listing.tools.map((tool) => tool.name)).toEqual(names);
    expect(listing.warnings).toEqual(warnings.map((text) => expect.stringContaining(text)));
  });

  test('keeps unknown keys, their order and bad schemas', async () => {
    const { tools, warnings } = listingOf(await list(unruly('odd-tools')));
    expect(JSON.stringify(tools)).toBe('[{"z":1,"inputSchema":{},"name":"a","description":null},{"name":"b"}]');
    expect(warnings).toEqual(['Left out 1 tool with no name.']);
  });

  test('keeps characters that straddle two reads', async () => {
    const { tools } = listingOf(await list(unruly('large')));
    expect(tools[0]?.description === '€'.repeat(1_000_000)).toBe(true);
  });

  test('hears the handshake as given, answers to its questions, and no call', async () => {
    const { tools } = listingOf(await list(unruly('curious')));
    const heard = tools[0]?.heard as { id?: string; method?: string; params?: object }[];
    const answerTo = (id: string) => heard.find((message) => message.id === id);
    expect(heard[0]?.params).toEqual({ protocolVersion: expect.any(String), ...LIKE_CLAUDE_CODE });
    expect(answerTo('roots/list')).toMatchObject({ result: { roots: [{ uri: pathToFileURL(scratch.project).href }] } });
    expect(answerTo('elicitation/create')).toMatchObject({ result: { action: 'decline' } });
    expect(answerTo('sampling/createMessage')).toMatchObject({ error: { code: -32601 } });
    expect(heard.flatMap(({ method }) => method ?? [])).toEqual([
      'initialize',
      'notifications/initialized',
      'tools/list',
    ]);
  });
});

describe('a server that fails', () => {
  test.each([
    [['no-such-command'], 'not-found', `PATH searched: ${scratch.env.PATH}`],
    [['npx -y server'], 'not-found', 'Arguments go in a list'],
    [['./missing.sh'], 'not-found', 'correct the path'],
    [[scratch.write('plain.txt', '')], 'cannot-start', 'executable'],
    [['sh', 'nul\0'], 'cannot-start', 'ERR_INVALID_ARG_VALUE'],
    [['cmd', 'C:/', 'npx'], 'bad-entry', '"/c"'],
    [['sh', '-c', 'kill -KILL $$'], 'exited', 'SIGKILL'],
    [['sh', '-c', 'sleep 60 & exit 4'], 'exited', 'status 4'],
    [['cat', '/dev/zero'], 'too-large', '64 MB'],
    [unruly('crash-on-page'), 'exited', 'status 3'],
    [unruly('refuses'), 'protocol', 'database is down'],
    [unruly('no-array'), 'protocol', 'no "tools" array'],
    [unruly('anonymous'), 'protocol', 'serverInfo'],
    [unruly('deep-and-unasked'), 'protocol', 'not usable'],
  ])('case %#', async (argv, code, text) => {
    expect(await list(argv)).toMatchObject(failure(code, text));
  });

  test('a timeout between pages says how many came', async () => {
    const greeting = {
      protocolVersion: '2025-06-18',
      capabilities: { tools: {} },
      serverInfo: { name: '', version: '' },
    };
    const replies = [greeting, { tools: [], nextCursor: '1' }, { tools: [], nextCursor: '2' }].map((result, id) =>
      JSON.stringify({ jsonrpc: '2.0', id, result }),
    );
    const script = 'read -r _; echo "$1"; read -r _; read -r _; echo "$2"; read -r _; echo "$3"; sleep 60';
    const result = await list(['sh', '-c', script, 'sh', ...replies], { timeoutMs: 2000 });
    expect(result).toMatchObject(failure('timeout', 'had not ended after 2 s and 2 pages'));
  });

  test('a missing folder is not blamed on the command', async () => {
    const cwd = path.join(scratch.root, 'gone');
    expect(await list(['sh'], {}, { cwd })).toMatchObject(failure('not-found', `${cwd} does not exist`));
  });

  test('gives the last lines of stderr, and cuts a long one between words', async () => {
    const result = await list(['sh', '-c', `seq 100 >&2; printf 'key ${'s'.repeat(600)}' >&2; exit 1`]);
    const lastNumbers = Array.from({ length: 19 }, (_, index) => String(82 + index));
    expect(result).toMatchObject({ failure: { code: 'exited', stderr: [...lastNumbers, 'key …'] } });
  });

  test.each([[['sh', '-c', 'printf "Proceed?"; sleep 60']], [['yes', 'Proceed?']]])(
    'a timeout shows what %j printed',
    async (argv) => {
      expect(await list(argv, { timeoutMs: 2000 })).toMatchObject(failure('timeout', 'It printed:\nProceed?'));
    },
  );
});

describe('variables', () => {
  const inherited = { KEPT: '1', Path: 'old', ELECTRON_RUN_AS_NODE: '1' };

  test('the entry is laid over the environment, without ELECTRON_RUN_AS_NODE', async () => {
    const environment = { ...scratch.environment, variables: { ...scratch.env, ...inherited } };
    const argv = ['sh', '-c', 'echo "$KEPT $Path [$ELECTRON_RUN_AS_NODE]" >&2'];
    const stderrWith = (env: Record<string, string>) => list(argv, { environment }, { env });
    expect(await stderrWith({ Path: 'new' })).toMatchObject({ failure: { stderr: ['1 new []'] } });
    expect(await stderrWith({ ELECTRON_RUN_AS_NODE: '1' })).toMatchObject({ failure: { stderr: ['1 old [1]'] } });
  });

  test('on Windows a name is the same in any case', () => {
    const environment = { ...scratch.environment, platform: 'win32' as const, variables: inherited };
    expect(serverVariables(launchOf(['x'], { env: { PATH: 'new' } }), environment)).toEqual({ KEPT: '1', PATH: 'new' });
  });
});

describe('a server under a shell that ignores SIGTERM and the end of its input', () => {
  const patiently = { timeout: 30_000 };
  const wrapped = (mode: string, pidFile: string) => [
    ...['sh', '-c', '"$@"; true', 'sh'],
    ...unruly(mode, path.join(scratch.root, pidFile)),
  ];
  const started = (pidFile: string) => vi.waitUntil(() => scratch.read(pidFile), patiently);
  const expectEnded = async (pidFile: string) => {
    const pid = await started(pidFile);
    await expect.poll(() => isRunning(pid), patiently).toBe(false);
  };

  test('is ended once it has listed', async () => {
    expect((await list(wrapped('plain', 'listed.pid'))).outcome).toBe('listed');
    await expectEnded('listed.pid');
  });

  test('is ended at the deadline', async () => {
    const argv = ['sh', '-c', `(trap '' TERM; exec sleep 60) & echo $! > ../late.pid; wait`];
    expect(await list(argv, { timeoutMs: 2000 })).toMatchObject(failure('timeout', 'within 2 s while starting'));
    await expectEnded('late.pid');
  });

  test('is ended on cancel', async () => {
    const controller = new AbortController();
    const result = list(wrapped('silent', 'cancelled.pid'), { signal: controller.signal });
    expect(isRunning(await started('cancelled.pid'))).toBe(true);
    controller.abort();
    expect(await result).toEqual({ outcome: 'cancelled' });
    await expectEnded('cancelled.pid');
  });

  test('is ended by killAllServers', async () => {
    const result = list(wrapped('silent', 'killed.pid'));
    await started('killed.pid');
    killAllServers();
    expect(await result).toMatchObject(failure('exited', 'SIGKILL'));
    await expectEnded('killed.pid');
  });

  test('is ended when Tare exits', async () => {
    const program = scratch.write(
      'exits.mts',
      `import fs from 'node:fs';
      import { listServer } from '${new URL('../connect.ts', import.meta.url)}';
      import { optionsFor } from '${new URL('../fixtures/connecting.ts', import.meta.url)}';
      const [launch, environment] = JSON.parse(process.argv[2]);
      listServer(launch, optionsFor(environment));
      setInterval(() => fs.existsSync('exit.pid') && process.exit(7), 10);`,
    );
    const input = JSON.stringify([launchOf(wrapped('silent', 'exit.pid')), scratch.environment]);
    const run = spawnSync(process.execPath, [...WITH_TYPESCRIPT, program, input], {
      cwd: scratch.root,
      env: scratch.env,
    });
    expect(run.status).toBe(7);
    await expectEnded('exit.pid');
  });

  test('is never started after a cancel', async () => {
    const onProgress = vi.fn();
    expect(await list(['sh'], { signal: AbortSignal.abort(), onProgress })).toEqual({ outcome: 'cancelled' });
    expect(onProgress).not.toHaveBeenCalled();
  });
});
