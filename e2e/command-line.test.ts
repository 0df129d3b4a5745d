import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { makeScratch, REFERENCE_SERVERS, runningNode, type Scratch, tare } from './support/scratch.ts';

const entry = ([command, ...args]: string[]) => ({ command, args });
const LOCAL = 'project/.claude/settings.local.json';

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
  scratch.write('home/.claude.json', { mcpServers: { memory: entry(REFERENCE_SERVERS.memory) } });
});
afterEach(() => scratch.remove());

const run = (...args: string[]) => tare(scratch, args);
async function list(...args: string[]) {
  const { status, stdout } = await run('list', '--json', ...args);
  return { status, ...JSON.parse(stdout) };
}
const namesOn = (server: { tools: { name: string; enabled: boolean }[] }) =>
  server.tools.filter((tool) => tool.enabled).map((tool) => tool.name);

test('figures are unknown until --connect, and cached after it', async () => {
  expect(await list()).toMatchObject({
    status: 0,
    totals: { unknown: 1 },
    servers: [{ state: 'not-connected', tools: [] }],
  });
  expect((await run('list')).stdout).toContain('tokens unknown');
  const connected = await list('--connect', '--counter', 'o200k');
  expect(connected).toMatchObject({ status: 0, client: 'claude-code', loading: 'names', totals: { unknown: 0 } });
  const readGraph = { name: 'read_graph', wireName: 'mcp__memory__read_graph', row: 'read', enabled: true, upfront: 8 };
  expect(connected.servers[0].tools).toContainEqual(expect.objectContaining(readGraph));
  expect(await list('--counter', 'o200k')).toMatchObject({ totals: connected.totals, servers: [{ state: 'cached' }] });

  const { tokens } = connected.servers[0].tools[0];
  expect((await list()).servers[0].tools[0].tokens).toBe(Math.round(tokens * 1.7));
  expect((await list('--counter', 'chars:1')).servers[0].tools[0].tokens).toBeGreaterThan(tokens * 3);
});

test('off, only, --dry-run and undo', async () => {
  await list('--connect');
  const before = scratch.snapshot();
  expect((await run('off', 'memory', 'read_graph', '--dry-run')).stdout).toContain('+      "mcp__memory__read_graph"');
  expect(scratch.snapshot()).toEqual(before);

  expect((await run('off', 'memory', 'read_graph', '--scope', 'project')).stdout).toContain(
    'settings.json (shared with your team)',
  );
  expect(await run('on', 'memory', 'read_graph')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--edit-blocking-file'),
  });
  expect((await run('only', 'memory', '--read-only', '--edit-blocking-file')).status).toBe(0);
  expect(namesOn((await list()).servers[0])).toEqual(['read_graph', 'search_nodes', 'open_nodes']);
  await run('only', 'memory', 'create_entities');
  expect(namesOn((await list()).servers[0])).toEqual(['create_entities']);

  for (let step = 0; step < 3; step += 1) expect((await run('undo')).status).toBe(0);
  expect(scratch.snapshot()).toEqual(before);
  expect(await run('undo')).toMatchObject({ status: 2, stderr: expect.stringContaining('nothing to undo') });
});

test.each([
  [['off', 'memroy'], 'Nearest: memory'],
  [['off', 'memory', 'read_grahp'], 'Nearest: read_graph'],
  [['off', '--builtin', 'bash'], 'Nearest: Bash'],
  [['lsit'], 'Nearest: list'],
  [['list', '--client', 'claude'], 'Nearest: claude-code'],
  [['list', '--counter', 'chars:0'], 'chars:3.5'],
  [['list', '--timeout', 'soon'], 'seconds'],
  [['list', '--project', 'nowhere'], 'is not a folder'],
  [
    ['off', '--builtin', 'bash', '--client', 'opencode', '--client-version', '1', '--scope', 'local'],
    'Use project or user',
  ],
])('%j is wrong usage', async (args, hint) => {
  await list('--connect');
  const before = scratch.snapshot();
  const { status, stdout, stderr } = await run(...args, '--json');
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(hint) });
  expect(JSON.parse(stdout).error).toContain(hint);
  expect(scratch.snapshot()).toEqual(before);
});

test('a config that does not parse is shown with its place, and never written', async () => {
  const text = '{\n  "permissions": {\n    "deny": ["a" "b"]\n';
  const file = scratch.write(LOCAL, text);
  expect(await list()).toMatchObject({ status: 3, problems: [{ file, line: 3, column: 18 }] });
  expect(await run('off', '--builtin', 'Bash')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`${file}:3:18`),
  });
  expect(scratch.read(LOCAL)).toBe(text);
});

test('a server that cannot start shows why, and hides no other', async () => {
  const crash = {
    ...entry([process.execPath, '-e', 'console.error("bad key " + process.env.API_KEY); process.exit(7)']),
    env: { API_KEY: 'hunter2' },
  };
  scratch.write('home/.claude.json', {
    mcpServers: { crash, gone: entry(['no-such-program']), memory: entry(REFERENCE_SERVERS.memory) },
  });
  const report = await list('--connect');
  expect(report).toMatchObject({
    status: 3,
    totals: { unknown: 2 },
    servers: [{ state: 'failed' }, { state: 'failed' }, { state: 'connected' }],
  });
  expect(report.servers[0].error).toMatch(/process\.exit\(7\)[\s\S]*7[\s\S]*bad key ••••/);
  expect(report.servers[1].error).toContain('no-such-program');
  expect(JSON.stringify(report)).not.toContain('hunter2');
});

test("a project's own server starts only with --trust", async () => {
  const marker = path.join(scratch.root, 'started');
  const own = entry([
    process.execPath,
    '-e',
    `fs.writeFileSync(process.argv[1], ''); ${runningNode(REFERENCE_SERVERS.memory.slice(1))}`,
    marker,
  ]);
  scratch.write('project/.mcp.json', { mcpServers: { own } });
  expect(await list('--connect')).toMatchObject({
    status: 3,
    servers: [{ state: 'untrusted' }, { state: 'connected' }],
  });
  expect(fs.existsSync(marker)).toBe(false);
  expect(await list('--connect', '--trust')).toMatchObject({ status: 0, servers: [{ state: 'connected' }, {}] });
  expect(fs.existsSync(marker)).toBe(true);
});

test('the client is the only one configured, else the last named, and its version is asked of the program', async () => {
  scratch.write('project/opencode.json', {});
  expect(await run('list')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--client claude-code or --client opencode'),
  });
  expect(await list('--client', 'opencode')).toMatchObject({ clientVersion: '2.2.5', loading: 'catalog' });
  const program = scratch.program('bin/opencode', 'console.log("1.18.33")');
  const { stdout } = await tare(scratch, ['list', '--json'], {
    PATH: `${path.dirname(program)}${path.delimiter}${scratch.env.PATH}`,
  });
  expect(JSON.parse(stdout)).toMatchObject({ client: 'opencode', clientVersion: '1.18.33', loading: 'eager' });
});

test('with no display, the demo is reported in the terminal and leaves the home alone', async () => {
  const before = scratch.snapshot();
  const { status, stdout, stderr } = await run('--demo');
  expect({ status, stderr }).toEqual({ status: 0, stderr: expect.stringContaining('no display') });
  for (const server of ['filesystem', 'memory', 'everything']) expect(stdout).toContain(`${server} · connected`);
  expect((await run('off', 'memory', '--demo')).status).toBe(0);
  expect((await run('list', '--demo')).stdout).toContain('memory · switched off');
  expect(scratch.snapshot()).toEqual(before);
});

test('a tool is not reported as on while its server is off', async () => {
  await run('off', 'memory');
  expect(await run('on', 'memory', 'read_graph')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('the whole server is off'),
  });
});

test('--help has examples', async () => {
  expect(await run('--help')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('tare only filesystem --read-only'),
  });
  expect((await run('off', '--help')).stdout).toMatch(/--scope[\s\S]*Examples/);
});
