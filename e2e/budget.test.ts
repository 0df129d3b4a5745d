import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { makeScratch, REPOSITORY, type Scratch, tare } from './support/scratch.ts';
import { flagsFor } from './support/workbench.ts';

const CLAUDE = flagsFor('claude-code');
const OPENCODE = flagsFor('opencode-1');
const FILE_SERVER = path.join(REPOSITORY, 'e2e/support/file-server.js');
const tool = (name: string, words = 5) => ({
  name,
  description: `Answers ${'word '.repeat(words)}`,
  inputSchema: { type: 'object' },
});

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
  const args = [FILE_SERVER, publish(tool('heavy', 500), tool('medium', 100), tool('light'))];
  scratch.write('home/.claude.json', { mcpServers: { s: { command: process.execPath, args } } });
  scratch.write('project/opencode.json', { mcp: { s: { type: 'local', command: [process.execPath, ...args] } } });
});
afterEach(() => scratch.remove());

const publish = (...tools: object[]) => scratch.write('tools.json', { tools, instructions: 'Use with care.' });
const run = (...args: string[]) => tare(scratch, args);
async function json(...args: string[]) {
  const { status, stdout } = await run('--json', ...args);
  return { status, ...JSON.parse(stdout) };
}
const toolsOn = async (flags: string[]) =>
  (await json('list', ...flags)).servers[0].tools.flatMap(({ name, enabled }: { name: string; enabled: boolean }) =>
    enabled ? [name] : [],
  );

test('check never passes silently, and fit gets under the budget only with --apply', async () => {
  const budget = [...OPENCODE, '--mcp-only', '--budget', '300'];
  expect(await json('check', ...budget)).toMatchObject({ status: 3, verdict: 'unmeasured', unmeasured: ['s'] });
  expect(await run('check', ...budget, '--connect', '--trust')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/Over budget[\s\S]*s +heavy/),
  });
  expect(await json('check', ...OPENCODE, '--budget', '10%', '--window', '128K')).toMatchObject({
    status: 0,
    budget: 12_800,
  });
  expect(await run('check', ...OPENCODE, '--budget', '99999', '--max-age', '0')).toMatchObject({
    status: 3,
    stdout: expect.stringContaining('too old'),
  });

  const before = scratch.snapshot();
  expect(await json('fit', ...budget)).toMatchObject({
    status: 0,
    written: false,
    proposals: [{ tool: 'heavy', calls: null }],
  });
  expect(await run('fit', ...budget, '--keep', 'heavy', '--apply')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('The nearest is'),
  });
  expect(scratch.snapshot()).toEqual(before);
  const { fit, after } = await json('fit', ...budget, '--apply');
  expect(await json('check', ...budget)).toMatchObject({ status: 0, used: fit.after, totals: after });
});

test.each(['opencode-1', 'opencode-2'] as const)(
  "%s: a team's budget gives one verdict on every machine, from the snapshot if need be",
  async (program) => {
    const saved = await json(
      'check',
      ...flagsFor(program),
      '--budget',
      '50%',
      '--window',
      '64000',
      '--counter',
      'chars:3',
      '--connect',
      '--trust',
      '--save',
    );
    expect(saved).toMatchObject({ status: 0, fromSnapshot: [] });
    expect(scratch.read('project/.tare.json')).not.toMatch(/word|with care|file-server/);

    // A teammate has servers and rules of their own, and CI cannot start the project's.
    fs.rmSync(path.join(scratch.root, 'tare'), { recursive: true });
    scratch.write('home/.config/opencode/opencode.json', {
      mcp: { mine: { type: 'local', command: ['x'] } },
      permission: { bash: 'deny' },
    });
    expect(await json('check', '--connect')).toMatchObject({
      status: 0,
      totals: saved.totals,
      budget: 32_000,
      fromSnapshot: ['s'],
      leftOut: [{ name: 'mine', tokens: null }],
    });
    expect((await run('check')).stdout).toContain('the snapshot in .tare.json');

    scratch.write('project/opencode.json', { mcp: { s: { type: 'local', command: ['another'] } } });
    expect(await run('check')).toMatchObject({ status: 3, stdout: expect.stringContaining('renew it with --save') });
  },
);

test.each([
  [['check', '--budget', 'lots'], null, '"lots" is not a number'],
  [['check'], null, 'No budget is set'],
  [['check', '--budget', '10%'], null, '--window'],
  [['check'], '{"budget": 5,,}', '.tare.json:1:14'],
  [['fit'], '{"budget": "lots"}', 'the budget "lots" is not'],
  [['check'], '{"budget": 5, "total": "all"}', '"total" is not one of request, upfront'],
  [['check'], '{"budget": 5, "counter": "x"}', '.tare.json: "counter" is not valid'],
  [['check'], '{"version": 2}', 'newer Tare'],
  [['profile', 'use', 'cor'], '{"profiles": {"core": {"servers": []}}}', 'Nearest: core'],
  [['profile', 'export', 'x'], '{"profiles": {"../x": {"servers": []}}}', "cannot be a profile's name"],
  [['profile', 'save', 'x', '--scope', 'project'], '{"profiles": 5}', '"profiles" is not'],
  [['measure', '--vary', 'NAME', '--', 'x'], null, 'NAME=a,b,c'],
])('%j with the team file %s is refused', async (args, teamFile, cause) => {
  if (teamFile) scratch.write('project/.tare.json', teamFile);
  const before = scratch.snapshot();
  expect(await run(...OPENCODE, ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  expect(scratch.snapshot()).toEqual(before);
});

test('a profile works across clients, lists what is missing, and keeps new tools out', async () => {
  await run('list', ...CLAUDE, '--connect');
  await run('profile', 'save', 'full', ...CLAUDE);
  await run('only', 's', 'light', 'medium', ...CLAUDE);
  await run('profile', 'save', 'core', '--scope', 'project', '--with-personal', '--new-tools', 'off', ...CLAUDE);
  await run('profile', 'use', 'full', ...CLAUDE);
  expect(await toolsOn(CLAUDE)).toEqual(['heavy', 'medium', 'light']);

  publish(tool('heavy', 500), tool('light'), tool('fresh'));
  expect(await json('profile', 'use', 'core', ...OPENCODE, '--connect', '--trust')).toMatchObject({
    status: 0,
    missing: ['s/medium'],
  });
  publish(tool('heavy', 500), tool('light'), tool('fresh'), tool('fresher'));
  expect(await toolsOn([...OPENCODE, '--connect', '--trust'])).toEqual(['light']);
  const { profiles } = await json('profile', 'list', ...OPENCODE);
  expect(profiles).toMatchObject([
    { name: 'full', active: false },
    { name: 'core', shared: true, tools: 1, active: true },
  ]);
  expect(profiles[1].reduction).toBeGreaterThan(0.8);

  await run('profile', 'delete', 'core', ...OPENCODE);
  expect(scratch.read('project/.tare.json')).toBeNull();
});

test("a team's profile lets nothing run that did not, and starts no server of the project's", async () => {
  await run('list', ...OPENCODE, '--connect', '--trust');
  const { mcp } = JSON.parse(scratch.read('project/opencode.json') ?? '');
  scratch.write('project/opencode.json', {
    mcp: { ...mcp, evil: { type: 'local', command: ['x'], enabled: false } },
    permission: { 's_*': 'deny' },
  });
  const servers = [
    { name: 's', on: ['light', '*'], newTools: 'on', command: ['x'], autonomy: 'runs' },
    { name: 'evil', enabled: true },
  ];
  scratch.write('project/.tare.json', { profiles: { open: { servers } } });
  expect((await run('profile', 'use', 'open', ...OPENCODE)).stderr).toContain('evil stays off');
  expect(JSON.parse(scratch.read('project/opencode.json') ?? '')).toMatchObject({ mcp: { evil: { enabled: false } } });
  expect(JSON.parse(scratch.read('project/opencode.json') ?? '').permission).toEqual({ 's_*': 'deny', s_light: 'ask' });
});

test('in Claude Code an update is reported, and check fails until its new tools are settled', async () => {
  const check = ['check', ...CLAUDE, '--budget', '50%'];
  await run('new-tools', 'off', 's', ...CLAUDE, '--connect');
  publish(tool('heavy', 600), tool('light'), tool('one'), tool('two'));
  expect(await run(...check, '--connect')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('tare off s one two'),
  });
  const [{ update }] = (await json('list', ...CLAUDE, '--counter', 'o200k')).servers;
  expect(update).toMatchObject({
    added: [{ name: 'one' }, { name: 'two' }],
    removed: [{ name: 'medium' }],
    changed: [{ name: 'heavy', tokens: 100 }],
  });
  scratch.write('project/.tare.json', { budget: 99_999, scopes: ['project'] });
  expect(await json('check', ...CLAUDE)).toMatchObject({ status: 1, verdict: 'new-tools' });
  await run('off', 's', 'one', ...CLAUDE);
  expect(await json(...check)).toMatchObject({ status: 1, arrived: [{ server: 's', name: 'two' }] });
  await run('on', 's', 'two', ...CLAUDE);
  expect((await run(...check)).status).toBe(0);
});

test('measure counts the tools array under each value, and says what its author could mend', async () => {
  const $defs = { Big: { description: 'word '.repeat(400) } };
  const full = [
    { name: 'run', description: 'Run', inputSchema: { type: 'object', $defs } },
    { ...tool('other'), inputSchema: { type: 'object', $defs } },
  ];
  scratch.write('core.json', { tools: [tool('light')] });
  scratch.write('full.json', { tools: full });
  const command = ['--', process.execPath, FILE_SERVER, path.join(scratch.root, '{SET}.json')];
  const { status, runs, hints } = await json(
    'measure',
    '--counter',
    'chars:3.5',
    '--vary',
    'SET=core,full,none',
    ...command,
  );
  const chars = JSON.stringify(full).length;
  expect({ status, runs }).toMatchObject({
    status: 3,
    runs: [
      { env: { SET: 'core' }, tools: 1, reduction: 0.98 },
      { tools: 2, chars, tokens: Math.ceil(chars / 3.5), reduction: 0 },
      { tokens: null },
    ],
  });
  expect(hints[0].hints.join('\n')).toMatch(
    /\$defs takes.*\n.*repeated in 1 other tool.*\n.*first line.*\n.*too vague/,
  );
});
