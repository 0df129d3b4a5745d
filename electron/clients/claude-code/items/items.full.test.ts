import fs from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { markdown, memoryFile, prose, writeEveryKind, writeManySkills } from '../../../../e2e/support/claude-items.ts';
import { makeScratch, type Scratch } from '../../../../e2e/support/scratch.ts';
import { Workbench } from '../../../../e2e/support/workbench.ts';
import { itemChange } from '../../../../shared/changes/item.ts';
import { weighSaved } from '../../../../shared/changes/selection.ts';
import { figuresOfItem, weighItems } from '../../../../shared/totals/items.ts';

let scratch: Scratch;
let bench: Workbench;

beforeEach(() => {
  scratch = makeScratch();
  bench = new Workbench(scratch, 'claude-code', { session: 'headless' });
  return scratch.remove;
});

const at = (file) => path.join(scratch.root, file);
const turn = (enabled) => (kind, name) =>
  itemChange({ kind, name: kind === 'instructions' ? at(name) : name }, enabled);
const [off, on] = [turn(false), turn(true)];
const settingsIn = (file) => JSON.parse(scratch.read(file) ?? 'null');
const refusalOf = async (...args: Parameters<Workbench['apply']>) => (await bench.apply(...args)).refusals[0]?.message;

async function itemsOf(kind, of = bench) {
  const own = (await of.inventory()).items.filter((item) => item.kind === kind && (item.source || kind === 'other'));
  return Object.fromEntries(own.map((item) => [item.name.replace(`${scratch.root}/`, ''), item]));
}
const sentOf = async (kind, of = bench) =>
  Object.entries(await itemsOf(kind, of)).flatMap(([name, { upfront }]) => (upfront ? [name] : []));
const offIn = async (of = bench) => (await of.inventory()).items.filter(({ enabled }) => !enabled).map(({ id }) => id);

test('finds every kind, with what is off or loads later', async () => {
  writeEveryKind(scratch);
  expect(await sentOf('instructions')).toEqual([
    'system/claude-code/CLAUDE.md',
    'home/.claude/CLAUDE.md',
    'home/habits.md',
    'home/.claude/rules/tone.md',
    'project/CLAUDE.md',
    'project/docs/style.md',
    'project/.claude/rules/team/tests.md',
    memoryFile(scratch),
  ]);
  expect(await itemsOf('instructions')).toMatchObject({
    'system/claude-code/CLAUDE.md': { fixed: expect.stringContaining('managed') },
    'project/docs/style.md': { parent: `instructions:${at('project/CLAUDE.md')}` },
    'project/.claude/rules/api.md': { enabled: true, upfront: 0, later: 'when a matching file is read' },
  });
  expect(await sentOf('skill')).toEqual(['notes', 'release', 'db:reset', 'kit:ship', 'kit:lint', 'kit:more']);
  expect(await itemsOf('skill')).toMatchObject({
    notes: { source: { scope: 'user' } },
    manual: { upfront: 0, later: 'when you type /manual' },
    'kit:lint': { parent: 'plugin:kit@shop', fixed: expect.stringContaining('Switch off the plugin kit@shop') },
    'spare:idle': { enabled: false, upfront: 0, tokens: expect.any(Number) },
  });
  expect((await sentOf('subagent')).sort()).toEqual(['kit:helper', 'planner', 'reviewer']);
  expect(await sentOf('other')).toEqual(['auto-memory', 'git-status', 'output-style']);
  expect(await offIn()).toEqual(['skill:spare:idle', 'plugin:spare@shop']);
  expect((await bench.inventory()).itemNotes.skill).toMatch(/^The listing takes 2\d% of the 30,000 characters/);
});

test("a team's reading has only the project's items, at figures that no path moves", async () => {
  writeEveryKind(scratch);
  const { site, readAt } = await bench.load();
  const { items = [] } = readAt({ ...site, scopes: ['project'] });
  const all = items.flatMap((provider) => provider.list({ model: null, window: null }).items);
  expect(new Set(all.flatMap(({ source }) => source?.scope ?? []))).toEqual(new Set(['project']));
  expect(JSON.stringify(all.map(({ text }) => text))).not.toContain(scratch.root);
});

test.each(['local', 'user', 'project'] as const)(
  'off, on and undo give back the bytes in the %s scope',
  async (scope) => {
    writeEveryKind(scratch, { skillOverrides: { release: 'name-only' } });
    const switches = [
      ['instructions', 'project/docs/style.md'],
      ['skill', 'release'],
      ['skill', 'loop'],
      ['subagent', 'kit:helper'],
      ['subagent', 'Plan'],
      ['plugin', 'kit@shop'],
      ...['auto-memory', 'git-status', 'output-style'].map((name) => ['other', name]),
    ];
    const [saved, wasOff] = [scratch.snapshot(), await offIn()];
    for (const [kind, name] of switches) {
      const review = await bench.apply([off(kind, name)], scope);
      expect(review.refusals, name).toEqual([]);
      expect(review.saving, name).toBeGreaterThan(0);
      const moved = (await bench.inventory()).items.filter(({ id, enabled }) => !enabled && !wasOff.includes(id));
      const id = `${kind}:${off(kind, name).name}`;
      expect(moved.filter(({ parent }) => parent !== id)).toMatchObject([{ id }]);
      expect(await bench.apply([on(kind, name)], scope), name).toMatchObject({
        refusals: [],
        saving: -(review.saving ?? 0),
      });
      expect(scratch.snapshot(), name).toEqual(saved);
    }
    await bench.apply(
      switches.map(([kind, name]) => off(kind, name)),
      scope,
    );
    await bench.undo();
    expect(scratch.snapshot()).toEqual(saved);
  },
);

test('a saving is what the request loses: a tool grows, a file comes in, a listing refills', async () => {
  writeEveryKind(scratch);
  const hidden = await bench.apply([off('skill', 'workflow-authoring')]);
  expect(hidden.saving).toBeLessThan(-4000);
  expect(hidden.causes.join()).toContain('Workflow');
  expect(settingsIn('project/.claude/settings.local.json').skillOverrides).toEqual({
    'workflow-authoring': 'user-invocable-only',
  });
  expect((await bench.apply([off('instructions', 'project/CLAUDE.md')])).causes.join()).toContain(
    'AGENTS.md into the request',
  );
  writeManySkills(scratch, 130);
  expect((await bench.inventory()).itemNotes.skill).toContain('over its 30,000 characters');
  const refilled = await bench.apply(['s100', 's101', 's102', 's103'].map((name) => off('skill', name)));
  expect(refilled.saving).toBeLessThan(80);
  expect(refilled.causes.join()).toContain('more room');
});

test("a teammate who pulls the project's switches has the same items off, and keeps their own", async () => {
  writeEveryKind(scratch);
  const changes = [
    off('instructions', 'project/.claude/rules/team/tests.md'),
    off('skill', 'release'),
    off('subagent', 'reviewer'),
  ];
  expect((await bench.apply(changes, 'project')).refusals).toEqual([]);
  expect(scratch.read('project/.claude/settings.json')).not.toContain(scratch.root);
  for (const file of ['project/CLAUDE.md', 'home/.claude/rules/tone.md'])
    expect(await refusalOf([off('instructions', file)], 'project')).toContain('Choose the local scope');
  fs.cpSync(scratch.project, at('clone'), { recursive: true });
  expect(await offIn(new Workbench(scratch, 'claude-code', { project: at('clone') }))).toEqual([
    `instructions:${at('clone/.claude/rules/team/tests.md')}`,
    'skill:release',
    'skill:spare:idle',
    'subagent:reviewer',
    'plugin:spare@shop',
  ]);
});

test("a worktree has its own instructions, and its main checkout's local switches", async () => {
  writeEveryKind(scratch);
  await bench.apply([off('subagent', 'reviewer')]);
  const tree = 'project/.claude/worktrees/one';
  scratch.write(`${tree}/.git`, `gitdir: ${at('project/.git/worktrees/one')}\n`);
  scratch.write('project/.git/worktrees/one/commondir', '../..\n');
  scratch.write('project/.git/worktrees/one/gitdir', `${at(`${tree}/.git`)}\n`);
  scratch.write(`${tree}/CLAUDE.md`, 'Its own.');
  const there = new Workbench(scratch, 'claude-code', { project: at(tree) });
  expect((await sentOf('instructions', there)).slice(4)).toEqual([`${tree}/CLAUDE.md`, memoryFile(scratch)]);
  expect(await offIn(there)).toContain('subagent:reviewer');
  const saved = scratch.snapshot();
  expect((await there.apply([off('skill', 'notes')])).refusals).toEqual([]);
  expect(await offIn()).not.toContain('skill:notes');
  await there.apply([on('skill', 'notes')]);
  expect(Object.keys(scratch.snapshot()).filter((file) => !(file in saved) && !file.includes('.git/'))).toEqual([]);
});

test("a person's own rules are overridden or split only as far as asked", async () => {
  writeEveryKind(scratch, {
    claudeMdExcludes: ['**/rules/**'],
    disableBundledSkills: true,
    permissions: { deny: ['Task(planner)'] },
  });
  scratch.write('project/.claude/settings.json', { skillOverrides: { release: 'on' } });
  scratch.write('system/claude-code/managed-settings.json', { skillOverrides: { notes: 'on' } });
  scratch.write('shop/spare/.claude-plugin/plugin.json', { name: 'spare', dependencies: ['kit'] });
  const rule = on('instructions', 'home/.claude/rules/tone.md');
  expect((await bench.apply([rule], 'user')).refusals[0]?.offers).toMatchObject([{ consents: ['split'] }]);
  await bench.apply([rule], 'user', ['split']);
  expect((await sentOf('instructions')).filter((file) => file.includes('rules'))).toEqual([
    'home/.claude/rules/tone.md',
  ]);
  for (const [change, scope] of [
    [on('subagent', 'planner'), 'local'],
    [off('skill', 'release'), 'user'],
  ] as const) {
    expect((await bench.apply([change], scope)).refusals[0]?.offers).toMatchObject([{ consents: ['edit'] }]);
    expect((await bench.apply([change], scope, ['edit'])).refusals).toEqual([]);
  }
  expect(await refusalOf([off('skill', 'notes')])).toContain('managed-settings.json decides it');
  expect(await refusalOf([on('skill', 'loop')])).toContain('disableBundledSkills');
  expect(await refusalOf([on('skill', 'spare:idle')])).toContain('Switch that on first');
  expect((await bench.apply([on('plugin', 'spare@shop')])).saving).toBeLessThan(0);
  expect(await refusalOf([off('plugin', 'kit@shop')])).toContain('spare@shop cannot load without it');
});

test('front matter counts the same however it is saved', async () => {
  const plain = markdown('description: One two');
  const forms = {
    a: plain,
    b: plain.replaceAll('\n', '\r\n'),
    c: `\uFEFF${plain}`,
    d: markdown('description: >-\n  One\n  two'),
    e: markdown('description: |\n  One\n  two'),
    f: markdown('description: [broken\n  x: : y', '# One two\nThree'),
    g: plain.replaceAll('---', '--- '),
    h: markdown('description: One two\nargument-hint: [file] [line]'),
    i: markdown('description: None\ndescription: One two # and a comment'),
  };
  for (const [name, text] of Object.entries(forms)) scratch.write(`home/.claude/skills/${name}/SKILL.md`, text);
  const { declared } = await bench.load();
  for (const name of Object.keys(forms)) expect(declared.get(`skill:${name}`)?.text).toBe(`- ${name}: One two\n`);
});

test('cycles, links, packages and huge files neither hang nor show what the client would not read', async () => {
  scratch.write(
    'project/CLAUDE.md',
    '@a.md @out.md @../secret.md @~/secret.md @loop.md @gone.md @huge.md @docs @pic.png',
  );
  scratch.write('project/a.md', `@CLAUDE.md @a.md ${'<!-- ``` '.repeat(30_000)}`);
  for (const file of ['secret.md', 'home/secret.md', 'project/pic.png', 'project/docs/x.md'])
    scratch.write(file, prose('SECRET'));
  scratch.write('project/.claude/rules/bytes.md', Uint8Array.of(65, 0, 255, 66));
  scratch.write('project/.claude/skills/one/SKILL.md', markdown('description: <b>\u001b[31m</b>'));
  scratch.write('project/.claude/skills/node_modules/x/SKILL.md', markdown('description: A package'));
  scratch.write('project/.claude/commands/node_modules/x/README.md', 'A package');
  for (const file of ['project/huge.md', 'project/.claude/skills/huge/SKILL.md'])
    fs.truncateSync(scratch.write(file, ''), 100 * 2 ** 20);
  const links = {
    'out.md': '../secret.md',
    'loop.md': 'loop.md',
    'gone.md': 'nowhere',
    '.claude/rules/out.md': '../../../secret.md',
    '.claude/rules/back': '.',
    '.claude/commands/back': '.',
    '.claude/skills/loop': 'loop',
  };
  for (const [link, target] of Object.entries(links)) fs.symlinkSync(target, at(`project/${link}`));

  expect(await sentOf('instructions')).toEqual(['project/CLAUDE.md', 'project/a.md', 'project/.claude/rules/bytes.md']);
  expect(await itemsOf('skill')).toEqual({ huge: expect.objectContaining({ upfront: null }), one: expect.anything() });
  const { inventory, declared } = await bench.load();
  expect(JSON.stringify([...declared.values()])).not.toContain('SECRET');
  expect(
    inventory.problems.map(({ file, message }) => [
      path.relative(scratch.project, file),
      /2 MB|ELOOP/.exec(message)?.[0],
    ]),
  ).toEqual([
    ['loop.md', 'ELOOP'],
    ['huge.md', '2 MB'],
    ['.claude/skills/huge/SKILL.md', '2 MB'],
    ['.claude/skills/loop/SKILL.md', 'ELOOP'],
  ]);
  scratch.write('home/.claude.json', {
    projects: { [scratch.project]: { hasClaudeMdExternalIncludesApproved: true } },
  });
  expect(await sentOf('instructions')).toContain('home/secret.md');
});

test('three dashes end front matter anywhere, and a plugin that is off has no figure without its servers', async () => {
  writeEveryKind(scratch);
  scratch.write(
    'home/.claude/skills/cut/SKILL.md',
    markdown('description: Mid --- dle\ndisable-model-invocation: true'),
  );
  scratch.write('home/.claude/commands/quoted.md', markdown('description: "Quoted --- two"'));
  scratch.write('home/.claude/agents/cut.md', markdown('name: cut\ndescription: Agent --- two\ntools: Read'));
  scratch.write('shop/spare/.mcp.json', { docs: { command: 'docs' } });
  const { inventory, declared } = await bench.load();
  expect(['skill:cut', 'skill:quoted', 'subagent:cut'].map((id) => declared.get(id)?.text)).toEqual([
    '- cut: Mid\n',
    '- quoted: two"\n',
    '- cut: Agent (Tools: All tools)\n',
  ]);
  const spare = (await itemsOf('plugin'))['spare@shop'];
  expect(figuresOfItem(inventory, weighSaved(inventory), spare)).toEqual({ enabled: false, tokens: null, upfront: 0 });
  expect(weighItems(inventory, new Map([[spare.id, true]])).unknown).toBe(weighItems(inventory).unknown + 1);
});
