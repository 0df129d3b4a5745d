import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { makeScratch, type Scratch } from '../../../e2e/support/scratch.ts';
import { off, on, serverOff, serverOn, Workbench } from '../../../e2e/support/workbench.ts';

const GLOBAL = 'home/.config/opencode/opencode.json';
const PROJECT = 'project/opencode.json';
const BOTH = ['opencode-1', 'opencode-2'] as const;
const local = (command: string, more = {}) => ({ type: 'local', command: [command], ...more });

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
});
afterEach(() => scratch.remove());

function open(program: (typeof BOTH)[number], global = {}, project?: object | string, options = {}) {
  scratch.write(GLOBAL, { mcp: { s: local('s', { environment: { API_KEY: 'hunter2' } }) }, ...global });
  if (project) scratch.write(PROJECT, project);
  return new Workbench(scratch, program, options).listed(['a', 'b']);
}
const json = (file: string) => JSON.parse(scratch.read(file) ?? 'null');

describe('the two releases resolve the same files differently', () => {
  test.each([
    [{ permission: { s_a: 'deny', 's_*': 'deny' } }, { permission: { s_a: 'allow' } }, false, true],
    [{ permission: { 's_*': 'allow', s_a: 'allow' } }, { permission: { 's_*': 'deny' } }, true, false],
    [{ permission: { s_a: 'deny' } }, { tools: { s_a: true } }, false, true],
    [{ permission: { s_a: 'allow' } }, { tools: { s_a: false } }, true, false],
    [{}, { tools: { s_a: false }, permission: { 's_*': 'ask', s_a: 'deny' } }, true, false],
    [{ permission: { s_a: 'deny' } }, { permission: 'allow' }, true, true],
    [{}, { permission: { s_a: { '*': 'deny', foo: 'allow' } } }, true, true],
    [{ agent: { build: { permission: { 's_?': 'deny' } } } }, { permission: { s_a: 'allow' } }, false, false],
    [
      { agent: { build: { permission: { s_a: 'allow' } } }, mode: { build: { tools: { 's_*': false } } } },
      {},
      false,
      false,
    ],
    [{ agent: { build: { permission: { s_a: 'deny' } } }, mode: { build: {} } }, {}, false, true],
  ])('global %j, project %j', async (global, project, ...kept) => {
    const benches = [await open('opencode-1', global, project), await open('opencode-2', global, project)];
    expect(await Promise.all(benches.map(async (bench) => (await bench.tool('s', 'a'))?.enabled))).toEqual(kept);
  });

  test.each([
    [{ s: { enabled: false } }, false, true],
    [{ s: local('s', { enabled: false }) }, false, false],
    [{ s: local('s', { disabled: true }) }, false, true],
    [{ servers: { s: local('s', { enabled: false }) } }, false, true],
    [{ servers: { s: local('s', { disabled: true }) } }, false, false],
    [{ servers: { s: { disabled: true } } }, true, true],
    [{ s: local('s', { enabled: true, disabled: true }) }, true, true],
    [{ s: local('s', { enabled: false, disabled: false }) }, false, false],
    [{ servers: { s: { enabled: false } } }, false, true],
    [{ s: local('s', { enabled: false, timeout: { startup: 9000 } }) }, false, true],
    [{ servers: { s: local('s', { disabled: true, timeout: 9000 }) } }, true, false],
  ])('the project says %j', async (mcp, ...starts) => {
    const benches = [await open('opencode-1', {}, { mcp }), await open('opencode-2', {}, { mcp })];
    expect(await Promise.all(benches.map(async (bench) => (await bench.inventory()).servers[0]?.starts))).toEqual(
      starts,
    );
  });

  test.each([
    [{ s: local('p') }, false],
    [{ s: local('p', { codemode: false }) }, true],
    [{ servers: { s: local('p') } }, true],
  ])("in release 1, the project's %j leaves a server that the user disabled starting: %j", async (mcp, starts) => {
    const bench = await open('opencode-1', { mcp: { s: local('s', { enabled: false }) } }, { mcp });
    expect((await bench.inventory()).servers[0]?.starts).toBe(starts);
  });

  test('release 1 merges the keys of "tools" before it takes write for edit', async () => {
    const bench = await open('opencode-1', { tools: { write: true, edit: true } }, { tools: { write: false } });
    expect((await bench.tool(null, 'edit'))?.enabled).toBe(true);
  });

  test.each([[{ permission: { webfetch: { '*': 'deny' } } }], [{ agent: { plan: { tools: { s_a: 'no' } } } }]])(
    'release 1 refuses to start with %j',
    async (project) => {
      expect((await (await open('opencode-1', {}, project)).inventory()).problems).toMatchObject([{ kind: 'broken' }]);
    },
  );

  test('release 1 merges an entry and stops at the git root; release 2 replaces it and reads on', async () => {
    scratch.write('opencode.json', { mcp: { above: local('above') } });
    const [one, two] = await Promise.all(
      BOTH.map(async (program) => (await (await open(program, {}, { mcp: { s: local('p') } })).load()).setup.servers),
    );
    expect(one).toMatchObject([{ launch: { command: 'p', env: { API_KEY: 'hunter2' } }, fromProject: [] }]);
    expect(two).toMatchObject([{ name: 's', launch: { command: 'p' } }, { name: 'above' }]);
    expect(JSON.stringify(two?.[0]?.launch)).not.toContain('hunter2');
  });

  test.each([
    ['1', undefined, [false, true]],
    ['0', '1', [true, false]],
  ])("OPENCODE_CONFIG_PROJECT_DISABLE=%s is release 2's alone, and beats the older %s", async (newer, older, skips) => {
    const variables = { OPENCODE_CONFIG_PROJECT_DISABLE: newer, OPENCODE_DISABLE_PROJECT_CONFIG: older };
    for (const [at, program] of BOTH.entries()) {
      const bench = await open(program, {}, { permission: { s_a: 'deny' } }, { variables });
      expect(await bench.denied(), program).toEqual(skips[at] ? [] : ['s_a']);
    }
  });
});

describe.each(BOTH)('%s', (program) => {
  test('expands {env:} and {file:}, and shows neither value', async () => {
    scratch.write('home/.config/opencode/key.txt', 'from-a-file\n');
    const command = [
      'run',
      '{env:MY_TOKEN}',
      '{file:{env:HOME}/.config/opencode/key.txt}',
      '{file:./key.txt}',
      '{env:GONE}',
    ];
    const bench = await open(program, { mcp: { s: { type: 'local', command } } }, undefined, {
      variables: { MY_TOKEN: 'from-env' },
    });
    const { setup, inventory } = await bench.load();
    expect(setup.servers[0]?.launch).toMatchObject({ args: ['from-env', 'from-a-file', 'from-a-file', ''] });
    expect(inventory.servers[0]).toMatchObject({
      command: 'run •••• •••• •••• ""',
      warnings: [expect.stringContaining('GONE')],
    });
  });

  test.each([
    ['no file', undefined],
    ['a tool that asks', '{ // mine\n  "permission": { "s_a": "ask", },\n}'],
    ['one effect for all', '{"permission": "ask"}'],
    ['a later wildcard', '{"permission": {"s_a": "ask", "*": "allow"}}'],
    ['rules for single arguments', '{"permission": {"s_a": {"*": "ask", /* safe */ "x*": "allow"}}}'],
    ["the agent's own allow", '{"agent": {"build": {"permission": {"s_*": "allow"}}}}'],
  ])('with %s, off takes effect and on gives the bytes back', async (_name, project) => {
    const bench = await open(program, {}, project);
    const before = scratch.snapshot();
    await bench.apply([off('s', 'a')]);
    expect(await bench.denied()).toEqual(['s_a']);
    expect(scratch.read(PROJECT)?.match(/mine|safe/)?.[0]).toBe(project?.match(/mine|safe/)?.[0]);
    await bench.apply([on('s', 'a')]);
    expect(scratch.snapshot()).toEqual(before);
  });

  test('off everywhere and on here asks, since an allow would override the asks of teammates', async () => {
    const bench = await open(program, { permission: { s_a: 'ask' } });
    await bench.apply([off('s', 'a'), off('s', 'b')], 'user');
    const everywhereOff = scratch.snapshot();
    await bench.apply([on('s', 'a'), on('s', 'b')], 'project');
    expect(json(PROJECT).permission).toEqual({ s_a: 'ask', s_b: 'ask' });
    await bench.apply([off('s', 'a'), off('s', 'b')], 'project');
    expect(scratch.snapshot()).toEqual(everywhereOff);
  });

  test.each([[{ permission: { s_a: 'deny' } }], [{ tools: { s_a: false } }], [{ permission: { 's_*': 'deny' } }]])(
    'a tool that a person denied with %j comes back asking',
    async (project) => {
      const bench = await open(program, {}, project);
      const others = (await bench.denied()).filter((name) => name !== 's_a');
      await bench.apply([on('s', 'a')]);
      expect(await bench.tool('s', 'a')).toMatchObject({ enabled: true, autonomy: 'asks' });
      expect(await bench.denied()).toEqual(others);
    },
  );

  test("switching a user's server off here copies no secret to the team's file", async () => {
    const bench = await open(program);
    const before = scratch.snapshot();
    await bench.apply([serverOff('s')], 'project');
    expect((await bench.inventory()).servers[0]).toMatchObject({ enabled: false, starts: false });
    expect(scratch.read(PROJECT)).not.toContain('hunter2');
    await bench.apply([serverOn('s')], 'project');
    expect(scratch.snapshot()).toEqual(before);
  });

  test.each([{ type: 'Local' }, { timeout: '5000' }])(
    'an entry with %j is no server, and Tare says why',
    async (wrong) => {
      const bench = await open(program, {}, { mcp: { t: local('t', { enabled: true, ...wrong }) } });
      expect(await bench.inventory()).toMatchObject({
        servers: [{ name: 's' }],
        problems: [{ message: expect.stringContaining(`"${Object.keys(wrong)}"`) }],
      });
    },
  );

  test("the rules in the agent's Markdown file count, and Tare does not write to it", async () => {
    const header = 'description: Builds: fast\npermission:\n  s_a: deny\n\n  s_b: allow\nmode: primary';
    const file = scratch.write('project/.opencode/agents/build.md', `---\n${header}\n---\ntools: none\n`);
    const bench = await open(program, { permission: { s_b: 'deny' } });
    expect(await bench.denied()).toEqual(['s_a']);
    const { refusals } = await bench.apply([on('s', 'a')], 'project', ['edit']);
    expect(refusals).toMatchObject([{ rule: { file }, message: expect.stringContaining('by hand') }]);
  });

  test('an exception with patterns avoids a key that takes none', async () => {
    const agent = { build: { permission: { 'web*': 'deny' } } };
    const bench = await open(
      program,
      { agent },
      { permission: { 'web*': { 'x*': 'deny' } } },
      {
        variables: { OPENCODE_ENABLE_EXA: '1' },
      },
    );
    expect((await bench.apply([on(null, 'websearch')], 'project')).refusals).toEqual([]);
    expect(json(PROJECT).agent.build.permission).toEqual({ 'websearc?': { '*': 'ask', 'x*': 'deny' } });
    expect((await bench.inventory()).problems).toEqual([]);
  });

  test("without the journal, switching on still leaves a person's denies for single arguments in force", async () => {
    const bench = await open(program, {}, { permission: { edit: { '*.env': 'deny' } } });
    const before = scratch.snapshot();
    await bench.apply([off(null, 'edit')]);
    fs.rmSync(bench.engine.journal.file);
    await bench.apply([on(null, 'edit')]);
    expect(scratch.snapshot()).toEqual(before);
  });

  test('edit takes write along, and the review says so', async () => {
    const { sideEffects } = await (await open(program)).apply([off(null, 'edit')]);
    expect(sideEffects).toEqual([off(null, 'write')]);
  });

  test('a managed rule is named', async () => {
    const file = scratch.write('system/opencode/opencode.json', { permission: { 's_*': 'deny' } });
    const { refusals } = await (await open(program)).apply([on('s', 'a')]);
    expect(refusals).toMatchObject([{ rule: { file }, offers: [] }]);
  });

  test('the model sets the window and the wrapper', async () => {
    const provider = { own: { npm: '@ai-sdk/anthropic', models: { 'x/y': { limit: { context: 64_000 } } } } };
    const { inventory, details } = await (await open(program, { model: 'own/x/y', provider })).load();
    expect(inventory.model).toMatchObject({ id: 'own/x/y', window: 64_000, known: false });
    expect(details.get('["s","a"]')?.json).toContain('"input_schema"');
  });
});

test('release 2 adds to a native list of permissions, which release 1 refuses to start with', async () => {
  const project = { permissions: [{ action: '*', resource: '*', effect: 'ask' }] };
  await (await open('opencode-2', {}, project)).apply([off('s', 'a')]);
  expect(json(PROJECT).permissions[1]).toEqual({ action: 's_a', resource: '*', effect: 'deny' });
  const { problems } = await (await open('opencode-1')).inventory();
  expect(problems).toMatchObject([{ kind: 'broken', file: path.join(scratch.root, PROJECT) }]);
});

test("release 2 drops an agent's whole block for one wrong rule", async () => {
  const bench = await open('opencode-2', {
    agent: { build: { permission: { s_a: 'deny', websearch: { '*': 'ask' } } } },
  });
  expect(await bench.denied()).toEqual([]);
  expect((await bench.inventory()).problems).toMatchObject([{ message: expect.stringContaining('"websearch"') }]);
});

test('switching on never gives release 1 patterns that it would not start with', async () => {
  const project = { permission: { '*': { 'x*': 'deny' } }, agent: { build: { tools: { webfetch: false } } } };
  const bench = await open('opencode-1', {}, project);
  await bench.apply([on(null, 'webfetch')], 'project');
  expect(await bench.tool(null, 'webfetch')).toMatchObject({ enabled: true, autonomy: 'asks' });
  expect((await bench.inventory()).problems).toEqual([]);
});

test('in release 2, a server that is switched on again loses its deny and the exceptions made since', async () => {
  const bench = await open('opencode-2');
  const before = scratch.snapshot();
  for (const changes of [[serverOff('s')], [on('s', 'a')], [serverOn('s'), on('s', 'b')]]) await bench.apply(changes);
  expect(scratch.snapshot()).toEqual(before);
});
