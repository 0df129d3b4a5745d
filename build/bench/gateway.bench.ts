import { fork, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { type Cost, type Lab, median, type Result } from './compare.ts';

/** What a way adds is a tenth of the server's own start, so a few rounds leave the baseline to chance. */
const STARTS = 41;
const SESSIONS = 3;
const BURSTS = 40;
const CALLS_IN_BURST = 25;
/** The most that each mode may add to a call, as a multiple of what the relay adds. */
const CALL_TARGETS = { trim: 2.5, brief: 2.5, group: 3, search: 3 };
const MODES = Object.keys(CALL_TARGETS);
const LARGE_ROUNDS = 7;
const SERVER = path.resolve('node_modules', '@modelcontextprotocol', 'server-everything', 'dist', 'index.js');
const LARGE_SERVER = path.resolve('e2e', 'gateway', 'large-server.js');
const SERVE = [path.resolve('dist', 'cli.cjs'), 'serve', '--client', 'claude-code', '--server', 'everything'];
const ECHO = { message: 'hello' };

const RELAY = `const [command, ...args] = process.argv.slice(2);
const server = require('child_process').spawn(command, args, { stdio: ['pipe', 'pipe', 'inherit'] });
process.stdin.pipe(server.stdin);
server.stdout.pipe(process.stdout);`;

/** Gives server-everything's replies with none of its work, whose spread would drown a fraction of a millisecond. */
const REPLAY = `const tools = require('./tools.json');
const results = {
  initialize: { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'replay', version: '1' } },
  'tools/list': { tools },
  'tools/call': { content: [{ type: 'text', text: 'Echo: hello' }] },
};
require('readline').createInterface(process.stdin).on('line', (line) => {
  const { id, method } = JSON.parse(line);
  if (id !== undefined) process.stdout.write(JSON.stringify({ jsonrpc: '2.0', id, result: results[method] }) + '\\n');
});`;

interface Tool {
  name: string;
  description: string;
}

interface Session {
  /** From the start of the process to the reply to `tools/list`. */
  startMs: number;
  tools: Tool[];
  /** The time of one call of `echo`. */
  call(): Promise<number>;
  /** Gives the peak memory of the process that the client started. */
  end(): Promise<number>;
}

function echoIn(tools: Tool[]): object {
  if (tools.some(({ name }) => name === 'echo')) return { name: 'echo', arguments: ECHO };
  for (const { name, description } of tools) {
    if (description.includes('\necho(')) return { name, arguments: { action: 'echo', arguments: ECHO } };
  }
  return { name: 'execute', arguments: { action: 'echo', args: ECHO } };
}

async function open(lab: Lab, args: string[]): Promise<Session> {
  const started = performance.now();
  const child = spawn(process.execPath, ['--require', lab.probe, ...args], {
    cwd: lab.project,
    env: { ...lab.env, CLAUDE_PROJECT_DIR: lab.project },
    stdio: ['pipe', 'pipe', 'ignore', 'pipe'],
  });
  const [input, output, , report] = child.stdio;
  if (!input || !output || !report) throw new Error('The process has no pipes.');
  const lines = createInterface(output)[Symbol.asyncIterator]();
  let lastId = 0;
  const send = (message: object): unknown => input.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  async function request(method: string, params: object): Promise<{ tools: Tool[] }> {
    send({ id: ++lastId, method, params });
    for (;;) {
      const { value } = await lines.next();
      const { id, result } = JSON.parse(value);
      if (id === lastId && result && !result.isError) return result;
      if (id === lastId) throw new Error(`${method} failed: ${value}`);
    }
  }

  const clientInfo = { name: 'claude-code', version: '2.1.358' };
  await request('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo });
  send({ method: 'notifications/initialized' });
  const { tools } = await request('tools/list', {});
  const startMs = performance.now() - started;
  const echo = echoIn(tools);
  return {
    startMs,
    tools,
    async call(): Promise<number> {
      const before = performance.now();
      await request('tools/call', echo);
      return performance.now() - before;
    },
    async end(): Promise<number> {
      input.end();
      const [[peak]] = await Promise.all([once(report, 'data'), once(child, 'exit')]);
      return Number(peak) / 1024;
    },
  };
}

/** Each way's arguments to Node, in front of one server. */
function waysTo(lab: Lab, server: string): Map<string, string[]> {
  const behind = [process.execPath, server];
  return new Map([
    ['direct', [server]],
    ['relay', [path.join(lab.root, 'relay.cjs'), ...behind]],
    ...MODES.map((mode): [string, string[]] => [mode, [...SERVE, '--mode', mode, '--', ...behind]]),
  ]);
}

async function prepare(lab: Lab): Promise<string> {
  spawnSync('git', ['init', '--quiet', '--template='], {
    cwd: lab.project,
    env: { ...lab.env, PATH: process.env.PATH },
  });
  const permissions = { allow: ['Bash(npm test)'], deny: ['mcp__everything__get-env'] };
  for (const folder of [lab.home, lab.project]) {
    lab.write(path.join(folder, '.claude', 'settings.json'), JSON.stringify({ permissions }));
  }
  lab.write('relay.cjs', RELAY);
  const real = await open(lab, [SERVER]);
  lab.write('tools.json', JSON.stringify(real.tools));
  await real.end();
  return lab.write('replay.cjs', REPLAY);
}

/** One call for 20 MB, through the gateway to the same server over stdio and in each remote way. */
async function largeResult(lab: Lab): Promise<Result[]> {
  const site = fork(LARGE_SERVER, ['http'], { env: lab.env, execArgv: [] });
  try {
    const origin = `http://127.0.0.1:${(await once(site, 'message'))[0].port}`;
    const remotes = { 'as JSON': '/json', 'as an event': '/events', 'over SSE': '/sse' };
    const ways = [
      ['local', process.execPath, LARGE_SERVER],
      ...Object.entries(remotes).map(([way, route]) => [way, origin + route]),
    ];
    const costs: (Cost & { way?: string })[] = [];
    for (let round = 0; round < LARGE_ROUNDS; round += 1) {
      for (const [way, ...behind] of ways) {
        const session = await open(lab, [...SERVE, '--mode', 'brief', '--', ...behind]);
        costs.push({ way, ms: await session.call(), megabytes: await session.end() });
      }
    }
    const of = (way: string, figure: keyof Cost): number =>
      median(costs.filter((cost) => cost.way === way).map((cost) => cost[figure]));
    return Object.keys(remotes).flatMap((way) =>
      (['ms', 'megabytes'] as const).map((figure) => ({
        work: `Gateway, a remote result of 20 MB ${way}, ${figure === 'ms' ? 'time' : 'memory'}`,
        baseline: 'a local one',
        measured: of(way, figure),
        against: of('local', figure),
        unit: figure === 'ms' ? 'ms' : 'MB',
        target: 2,
      })),
    );
  } finally {
    site.kill();
  }
}

export async function run(lab: Lab): Promise<Result[]> {
  const replay = await prepare(lab);
  const samples = new Map<string, number[]>();
  const note = (key: string, value: number): unknown => samples.get(key)?.push(value) ?? samples.set(key, [value]);

  for (let round = 0; round < STARTS; round += 1) {
    for (const [way, args] of waysTo(lab, SERVER)) {
      const session = await open(lab, args);
      note(`start ${way}`, session.startMs);
      await session.end();
    }
  }
  for (let round = 0; round < SESSIONS; round += 1) {
    const sessions = new Map<string, Session>();
    for (const [way, args] of waysTo(lab, replay)) sessions.set(way, await open(lab, args));
    for (let burst = 0; burst < BURSTS; burst += 1) {
      for (const [way, session] of sessions) {
        for (let call = 0; call < CALLS_IN_BURST; call += 1) note(`call ${way}`, 1000 * (await session.call()));
      }
    }
    for (const [way, session] of sessions) note(`memory ${way}`, await session.end());
  }

  const of = (key: string): number => median(samples.get(key) ?? []);
  const added = (figure: string, way: string): number => of(`${figure} ${way}`) - of(`${figure} direct`);
  const small = Object.entries(CALL_TARGETS).flatMap(([mode, callTarget]) => {
    const row = (what: string, figure: (way: string) => number, unit: string, target: number): Result => ({
      work: `Gateway, ${mode}, ${what}`,
      baseline: 'a relay that copies bytes',
      measured: figure(mode),
      against: figure('relay'),
      unit,
      target,
    });
    return [
      row('added to a call', (way) => added('call', way), 'µs', callTarget),
      row('added to start-up', (way) => added('start', way), 'ms', 4),
      row('memory', (way) => of(`memory ${way}`), 'MB', 1.6),
    ];
  });
  return [...small, ...(await largeResult(lab))];
}
