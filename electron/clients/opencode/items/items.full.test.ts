import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { makeScratch, type Scratch } from '../../../../e2e/support/scratch.ts';
import { off, on, Workbench } from '../../../../e2e/support/workbench.ts';
import { itemChange } from '../../../../shared/changes/item.ts';

const GLOBAL = 'home/.config/opencode';
const [USER, PROJECT] = [`${GLOBAL}/opencode.json`, 'project/opencode.json'];
const BOTH = ['opencode-1', 'opencode-2'] as const;

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
});
afterEach(() => scratch.remove());

const skill = (name) => `---\nname: ${name}\ndescription: Does ${name}.\n---\nThe body.\n`;
const SUBAGENT = '---\ndescription: Reviews.\nmode: subagent\n---\nReview.\n';
const write = (files) => Object.entries(files).map(([file, contents]) => scratch.write(file, contents));
const set = (kind, name, enabled) => itemChange({ kind, name }, enabled);
const short = (name) => name.replace(`${scratch.root}/`, '');

async function itemsOf(bench, kind) {
  return (await bench.inventory()).items.filter((item) => item.kind === kind);
}
const namesOf = async (bench, kind) => (await itemsOf(bench, kind)).map(({ name }) => short(name));
const offIn = async (bench) => (await bench.inventory()).items.filter(({ enabled }) => !enabled).map(({ id }) => id);

async function applied(bench, changes, scope?, consents?) {
  const review = await bench.apply(changes, scope, consents);
  expect(review.refusals).toEqual([]);
  return review;
}

describe('instruction files', () => {
  const CLAUDE = { 'home/.claude/CLAUDE.md': 'a', 'project/CLAUDE.md': 'b', 'project/CONTEXT.md': 'c' };
  test.each([
    ['opencode-1', CLAUDE, {}, ['home/.claude/CLAUDE.md', 'project/CLAUDE.md']],
    ['opencode-1', CLAUDE, { OPENCODE_DISABLE_CLAUDE_CODE: '1' }, ['project/CONTEXT.md']],
    ['opencode-1', CLAUDE, { OPENCODE_DISABLE_PROJECT_CONFIG: '1' }, ['home/.claude/CLAUDE.md']],
    [
      'opencode-1',
      { ...CLAUDE, 'project/AGENTS.md': '', [`${GLOBAL}/AGENTS.md`]: 'd', 'AGENTS.md': 'above the root' },
      {},
      [`${GLOBAL}/AGENTS.md`, 'project/AGENTS.md'],
    ],
    ['opencode-2', { ...CLAUDE, 'project/AGENTS.md': 'd' }, {}, ['project/AGENTS.md']],
  ])('%s finds those of %j under %j', async (program, files, variables, names) => {
    write(files);
    expect(await namesOf(new Workbench(scratch, program, { variables }), 'instructions')).toEqual(names);
  });

  test('release 2 goes up to the home folder', async () => {
    write({ 'home/AGENTS.md': 'a', 'home/code/AGENTS.md': 'b', 'home/code/app/.git/HEAD': '' });
    const project = path.join(scratch.home, 'code/app');
    const items = await itemsOf(new Workbench(scratch, 'opencode-2', { project }), 'instructions');
    expect(items.map(({ name, source }) => [short(name), source.scope])).toEqual([
      ['home/code/AGENTS.md', 'user'],
      ['home/AGENTS.md', 'user'],
    ]);
  });

  test.each(BOTH)('%s adds up `instructions`, and a URL is unknown', async (program) => {
    const url = 'https://example.invalid/a?key={env:KEY}';
    write({
      [USER]: { instructions: ['{env:WHERE}/x.md', url] },
      [PROJECT]: { instructions: ['docs/**/*.{md,txt}', 'missing.md', 'docs'] },
      'project/rules/x.md': 'x',
      'project/docs/a/b.txt': 'b',
      'project/docs/c.rst': 'c',
    });
    for (const name of ['up', 'round']) fs.symlinkSync('..', path.join(scratch.project, 'docs/a', name));
    const bench = new Workbench(scratch, program, { variables: { WHERE: 'rules', KEY: 'hunter2hunter2' } });
    const items = await itemsOf(bench, 'instructions');
    expect(items.map(({ name, tokens }) => [short(name), tokens !== null])).toEqual([
      ['project/rules/x.md', true],
      [url, false],
      ['project/docs/a/b.txt', true],
    ]);
    const { refusals } = await bench.apply([set('instructions', items[0].name, false)]);
    expect(refusals[0].message).toContain('out of "instructions" in');
  });
});

test.each(BOTH)('%s counts bad input as the client does, or names it', async (program) => {
  const top = 'project/.opencode/skills';
  write({
    [`${top}/crlf/SKILL.md`]: `\uFEFF${skill('crlf').replaceAll('\n', '\r\n')}`,
    [`${top}/folded/SKILL.md`]: '---\nname: folded\ndescription: >\n  One\n  line\n---\n',
    [`${top}/broken/SKILL.md`]: '---\nname: "broken\n- [\n---\n',
    [`${top}/binary/SKILL.md`]: new Uint8Array([0, 255, 254, 0, 1]),
    [`${top}/huge/SKILL.md`]: '',
    [`${top}/node_modules/installed/SKILL.md`]: skill('installed'),
    'project/.opencode/agents/torn.md': '---\nmode: subagent\ndescription: "torn\n- [\n---\n',
    'project/AGENTS.md': '',
  });
  for (const file of [`${top}/huge/SKILL.md`, 'project/AGENTS.md']) fs.truncateSync(path.join(scratch.root, file), 1e8);
  for (const [name, target] of Object.entries({ loop: '.', self: 'self', dangling: 'nowhere' }))
    for (const folder of ['skills', 'agents'])
      fs.symlinkSync(target, path.join(scratch.project, '.opencode', folder, name));

  const { items, problems } = await new Workbench(scratch, program).inventory();
  const own = items.filter(({ source }) => source);
  expect(own.filter(({ upfront }) => upfront > 0).map(({ name, summary }) => [name, summary])).toEqual([
    ['crlf', 'Does crlf.'],
    ['folded', 'One line'],
    ...(program === 'opencode-1' ? [['installed', 'Does installed.']] : []),
  ]);
  expect(own.filter(({ upfront }) => upfront === null).map(({ name }) => short(name))).toEqual([
    'project/AGENTS.md',
    'huge',
  ]);
  expect(problems.map(({ file }) => short(file))).toEqual(
    expect.arrayContaining(['project/.opencode/agents/torn.md', 'project/AGENTS.md', `${top}/huge/SKILL.md`]),
  );
});

test("a team's budget sees only the project's items", async () => {
  write({
    [`${GLOBAL}/AGENTS.md`]: 'a',
    [`${GLOBAL}/agents/mine.md`]: SUBAGENT,
    [`${GLOBAL}/plugins/mine.js`]: '',
    'home/.claude/skills/mine/SKILL.md': skill('mine'),
    'project/.claude/skills/ours/SKILL.md': skill('ours'),
    [PROJECT]: { instructions: ['~/.config/opencode/AGENTS.md'] },
  });
  for (const program of BOTH) {
    const { site, readAt } = await new Workbench(scratch, program).load();
    const { items } = readAt({ ...site, scopes: ['project'] });
    const declared = items.flatMap((provider) => provider.list({ model: null, window: null }).items);
    expect(declared.filter(({ source }) => source).map(({ name }) => name)).toEqual(['ours']);
  }
});

test.each(BOTH)("%s has the prompt of the model's family, or else the agent's own", async (program) => {
  const promptWith = async (config) => {
    write({ [PROJECT]: config });
    return (await new Workbench(scratch, program).inventory()).systemPrompt;
  };
  const families = [];
  for (const model of ['x/mock', 'x/claude-5', 'x/gpt-5', 'x/kimi-2']) families.push(await promptWith({ model }));
  expect(new Set(families).size).toBe(4);
  write({ 'project/.opencode/agents/lead.md': '---\nmode: primary\n---\nLead the work.\n' });
  const own = await promptWith({ model: 'x/claude-5', default_agent: 'lead' });
  expect(own).toBeLessThan(Math.min(...families));
  expect(await promptWith({ model: 'x/gpt-5', default_agent: 'lead' })).toBe(own);
  expect(await itemsOf(new Workbench(scratch, program), 'other')).toMatchObject([
    { name: 'prompt of lead', tokens: 4 },
  ]);
});

describe.each(BOTH)('the switches of %s', (program) => {
  const launcher = program === 'opencode-1' ? 'task' : 'subagent';
  const ITEMS = [
    ['skill', 'notes'],
    ['subagent', 'review'],
    ['subagent', 'explore'],
  ];
  const all = (enabled) => ITEMS.map(([kind, name]) => set(kind, name, enabled));
  const IDS = ['skill:notes', 'subagent:explore', 'subagent:review'];
  let bench: Workbench;
  beforeEach(() => {
    write({
      'project/.opencode/skills/notes/SKILL.md': skill('notes'),
      'project/.opencode/skills/other/SKILL.md': skill('other'),
      'project/.opencode/agents/review.md': SUBAGENT,
    });
    bench = new Workbench(scratch, program);
  });
  const autonomies = async () => [
    (await bench.tool(null, 'skill')).autonomy,
    (await bench.tool(null, launcher)).autonomy,
  ];
  const ASKING = { permission: { skill: 'ask', task: 'ask' } };

  test.each([
    ['project', {}],
    ['user', {}],
    ['project', { [USER]: ASKING }],
    ['user', { [USER]: ASKING }],
    ['user', { [PROJECT]: { permission: { bash: 'ask' } }, [USER]: { permission: 'ask' } }],
    ['project', { [PROJECT]: '{\n  // Careful.\n  "permission": { "skill": "ask", "task": "ask" }\n}\n' }],
    ['project', { [PROJECT]: { permission: { skill: { '*': 'ask', notes: 'allow' } } } }],
    ['project', { [PROJECT]: { agent: { build: { permission: { skill: 'allow', task: 'allow' } } } } }],
  ])('in the %s scope over %j, they move nothing else and give the bytes back', async (scope, files) => {
    write(files);
    const [saved, was, { tokens }] = [scratch.snapshot(), await autonomies(), await bench.tool(null, launcher)];
    const { saving } = await applied(bench, all(false), scope);
    expect(saving).toBeGreaterThan(150);
    expect((await offIn(bench)).sort()).toEqual(IDS);
    expect(await autonomies()).toEqual(was);
    expect((await bench.tool(null, launcher)).tokens).toBeLessThan(tokens - 100);
    await applied(bench, all(true), scope);
    expect(scratch.snapshot()).toEqual(saved);
  });

  test("a teammate who pulls the file keeps their own rules, and gets none of this person's", async () => {
    write({ [USER]: { permission: { skill: { private: 'deny' }, task: { private: 'ask' } } } });
    expect((await applied(bench, all(false))).scope).toBe('project');
    expect(scratch.read(PROJECT)).not.toContain('private');

    write({ [USER]: ASKING });
    expect([(await offIn(bench)).sort(), await autonomies()]).toEqual([IDS, ['asks', 'asks']]);
    // They may use the other release.
    expect((await new Workbench(scratch, 'opencode-1').tool(null, 'skill')).autonomy).toBe('asks');

    write({ [USER]: { permission: { skill: 'deny', task: 'deny' } } });
    expect(await offIn(bench)).toEqual(expect.arrayContaining(['skill:other', 'subagent:general']));
    expect((await bench.tool(null, launcher)).enabled).toBe(false);
  });

  test("a person's deny comes back asking, also from under a wildcard", async () => {
    write({ [USER]: { permission: { skill: { 'n*': 'deny' }, task: { review: 'deny', explore: 'deny' } } } });
    const saved = scratch.snapshot();
    expect((await bench.apply(all(true))).refusals).not.toEqual([]);
    await applied(bench, all(true), 'user');
    expect(JSON.parse(scratch.read(USER)).permission).toEqual({
      skill: { 'n*': 'deny', notes: 'ask' },
      task: { review: 'ask', explore: 'ask' },
    });
    await applied(bench, all(false), 'user');
    expect(scratch.snapshot()).toEqual(saved);
  });

  test('the list goes with its built-in, and one switch does not undo the other', async () => {
    const saved = scratch.snapshot();
    await applied(bench, [set('subagent', 'review', false)], 'user');
    await applied(bench, [off(null, launcher)], 'user');
    expect(await offIn(bench)).toHaveLength(3);
    expect((await bench.apply([set('subagent', 'review', true)], 'user')).refusals[0].message).toContain(
      'Switch that on first',
    );
    await applied(bench, [on(null, launcher)], 'user');
    expect(await offIn(bench)).toEqual(['subagent:review']);
    await applied(bench, [set('subagent', 'review', true)], 'user');
    expect(scratch.snapshot()).toEqual(saved);
  });

  test('a name that is a pattern has no switch', async () => {
    write({ 'project/.opencode/skills/n*/SKILL.md': skill('n*') });
    expect((await bench.apply([set('skill', 'n*', false)])).refusals[0].message).toContain('Rename it');
  });
});

describe('code', () => {
  beforeEach(() => {
    write({
      [PROJECT]: { plugin: ['@acme/kit@1.2.0'] },
      'project/.opencode/plugins/ours.ts': "export default { id: 'ours', setup() {} };",
      'project/.opencode/tools/deploy.ts': '',
      [`${GLOBAL}/plugins/mine.js`]: '',
    });
  });
  const NAMES = ['mine.js', 'ours.ts', '@acme/kit'];

  test('in release 1 it is unknown, and only a file of tools has a switch', async () => {
    const [bench, saved] = [new Workbench(scratch, 'opencode-1'), scratch.snapshot()];
    const unknown = (await bench.inventory()).items.filter(({ upfront }) => upfront === null);
    expect(unknown.filter(({ fixed }) => fixed).map(({ name }) => name)).toEqual(NAMES);
    expect(await offIn(new Workbench(scratch, 'opencode-1', { variables: { OPENCODE_PURE: '1' } }))).toHaveLength(3);

    expect((await applied(bench, [set('other', 'tool file deploy', false)])).saving).toBeNull();
    expect(await offIn(bench)).toEqual(['other:tool file deploy']);
    await applied(bench, [set('other', 'tool file deploy', true)]);
    expect(scratch.snapshot()).toEqual(saved);

    write({ [USER]: { mcp: { deploy: { type: 'local', command: ['run'] } } } });
    expect((await bench.apply([set('other', 'tool file deploy', false)])).refusals[0].message).toContain('Rename it');
  });

  test("in release 2 a policy stops a plugin, and the team's file gets no path of this machine", async () => {
    const [bench, saved] = [new Workbench(scratch, 'opencode-2'), scratch.snapshot()];
    const plugins = (enabled) => NAMES.map((name) => set('plugin', name, enabled));
    expect((await bench.apply(plugins(false), 'project')).refusals[0].message).toContain('Use the user scope');
    expect((await applied(bench, plugins(false))).saving).toBeNull();
    expect(await offIn(bench)).toHaveLength(3);
    const resources = JSON.parse(scratch.read(PROJECT)).policies.map(({ resource }) => resource);
    expect(resources).toEqual(['*/.opencode/plugins/ours.ts', '@acme/kit']);
    await applied(bench, plugins(true));
    expect(scratch.snapshot()).toEqual(saved);
  });

  test("release 2's own plugins and policies take items away", async () => {
    write({
      [USER]: {
        plugins: ['-ours', '-opencode.config.instruction', '-opencode.config.compatibility'],
        policies: [{ action: 'skill.use', resource: 'report', effect: 'deny' }],
      },
      'project/AGENTS.md': 'a',
      'project/.claude/skills/borrowed/SKILL.md': skill('borrowed'),
    });
    const bench = new Workbench(scratch, 'opencode-2');
    const stay = ['instructions:project/AGENTS.md', 'skill:borrowed'];
    expect((await offIn(bench)).map(short)).toEqual([stay[0], 'skill:report', stay[1], 'plugin:ours.ts']);
    await applied(bench, [set('skill', 'report', true), set('plugin', 'ours.ts', true)], 'user');
    expect((await offIn(bench)).map(short)).toEqual(stay);
  });
});
