import fs from 'node:fs';
import path from 'node:path';
import { stringify } from 'smol-toml';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { markdown } from '../../../../e2e/support/claude-items.ts';
import { makeScratch, type Scratch } from '../../../../e2e/support/scratch.ts';
import { Workbench } from '../../../../e2e/support/workbench.ts';
import { itemChange } from '../../../../shared/changes/item.ts';

const [USER, TEAM] = ['home/.codex/config.toml', 'project/.codex/config.toml'];
const SKILLS = 'project/.agents/skills';
const KIT = 'home/.codex/plugins/cache/shop/kit/local';
const BUNDLED = ['imagegen', 'openai-docs', 'skill-creator', 'skill-installer'];

let scratch: Scratch;
let bench: Workbench;
beforeEach(() => {
  scratch = makeScratch();
  bench = new Workbench(scratch, 'codex');
});
afterEach(() => scratch.remove());

const skill = (name, description = `Does ${name}.`) => markdown(`name: ${name}\ndescription: ${description}`);
const write = (files) => Object.entries(files).map(([file, contents]) => scratch.write(file, contents));
const trust = (level = 'trusted') => stringify({ projects: { [scratch.project]: { trust_level: level } } });
const configure = (config, level?) => scratch.write(USER, `${stringify(config)}\n${trust(level)}`);
const set = (kind, name, enabled) => itemChange({ kind, name }, enabled);
const short = (name) => name.replace(`${scratch.root}/`, '');

const itemsOf = async (kind) => (await bench.inventory()).items.filter((item) => item.kind === kind);
const ownSkills = async () => (await itemsOf('skill')).filter(({ source }) => source);
const offIds = async () => (await bench.inventory()).items.filter(({ enabled }) => !enabled).map(({ id }) => id);
const problemFiles = async () => (await bench.inventory()).problems.map(({ file }) => short(file)).sort();
const refusalOf = async (change, scope?) => (await bench.apply([change], scope)).refusals[0]?.message;

async function applied(changes, scope?) {
  const review = await bench.apply(changes, scope);
  expect(review.refusals).toEqual([]);
  return review;
}

function installKit() {
  write({
    [`${KIT}/.codex-plugin/plugin.json`]: { name: 'kit' },
    [`${KIT}/skills/pack/SKILL.md`]: skill('pack'),
    [`${KIT}/hooks/hooks.json`]: {},
    [`${KIT}/.mcp.json`]: { mcpServers: { shelf: { command: 'shelf' } } },
  });
}

describe('instruction files', () => {
  const figures = async () => (await itemsOf('instructions')).map((one) => [short(one.name), one.upfront, one.reduced]);

  test('one a folder, from the root down, and the nearest loses first', async () => {
    write({
      'home/.codex/AGENTS.override.md': ' \n',
      'home/.codex/AGENTS.md': 'u'.repeat(399),
      'AGENTS.md': 'above the root',
      'project/AGENTS.override.md': 'r'.repeat(79),
      'project/AGENTS.md': 'hidden',
      'project/a/AGENTS.override.md': '',
      'project/a/AGENTS.md': 'hidden',
      'project/a/b/TEAM.md': 't'.repeat(400),
      'project/a/b/c/AGENTS.md': 'lost',
    });
    configure({ project_doc_fallback_filenames: ['TEAM.md'], project_doc_max_bytes: 118 });
    bench = new Workbench(scratch, 'codex', { project: path.join(scratch.project, 'a/b/c') });
    expect(await figures()).toEqual([
      ['home/.codex/AGENTS.md', 100, undefined],
      ['project/AGENTS.override.md', 20, undefined],
      ['project/a/b/TEAM.md', 10, 'cut short'],
      ['project/a/b/c/AGENTS.md', 0, 'no room'],
    ]);
    const file = path.join(scratch.project, 'a/b/TEAM.md');
    expect(await refusalOf(set('instructions', file, false))).toContain('An empty AGENTS.override.md beside it');
  });

  test('a folder that is marked untrusted loses its instructions, roles and config, and keeps its skills', async () => {
    write({
      'project/AGENTS.md': 'abc',
      'project/.codex/skills/a/SKILL.md': skill('a'),
      'project/.codex/agents/r.toml': stringify({ name: 'r', description: 'R.', developer_instructions: 'R.' }),
      [TEAM]: 'model_instructions_file = "~/secret"\nproject_doc_fallback_filenames = ["../home/secret"]',
      'home/secret': 'secret',
    });
    expect(await figures()).toEqual([['project/AGENTS.md', 1, undefined]]);
    configure({}, 'untrusted');
    expect(await figures()).toEqual([['project/AGENTS.md', 0, 'untrusted folder']]);
    expect((await ownSkills()).map(({ name }) => name)).toEqual(['a']);
    expect([...(await itemsOf('subagent')), ...(await itemsOf('other'))]).toEqual([]);
  });
});

test('bad input counts as in Codex, or is named', async () => {
  write({
    [`${SKILLS}/crlf/SKILL.md`]: skill('crlf').replaceAll('\n', '\r\n'),
    [`${SKILLS}/folded/SKILL.md`]: skill('folded', '>\n  <b>One</b>\n  two'),
    [`${SKILLS}/node_modules/x/SKILL.md`]: skill('installed'),
    [`${SKILLS}/marked/SKILL.md`]: `\uFEFF${skill('marked')}`,
    [`${SKILLS}/broken/SKILL.md`]: skill('broken', '"open\n- ['),
    [`${SKILLS}/long/SKILL.md`]: skill('n'.repeat(65)),
    [`${SKILLS}/linked/real.md`]: skill('linked'),
    'home/.codex/agents/torn.toml': 'name = ',
  });
  const [binary, ...huge] = write({
    [`${SKILLS}/binary/SKILL.md`]: '',
    [`${SKILLS}/huge/SKILL.md`]: '',
    'project/AGENTS.md': '',
  });
  fs.writeFileSync(binary, Buffer.from([0, 0xff, 0xc0, 7]));
  for (const file of huge) fs.truncateSync(file, 100 * 1024 * 1024);
  const links = { loop: '.', self: 'self', dangling: 'nowhere', 'linked/SKILL.md': 'real.md' };
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, path.join(scratch.root, SKILLS, name));

  expect((await ownSkills()).map(({ name, summary, upfront }) => [name, summary, upfront !== null])).toEqual([
    ['crlf', 'Does crlf.', true],
    ['folded', '<b>One</b> two', true],
    ['huge', '', false],
    ['installed', 'Does installed.', true],
  ]);
  expect(await itemsOf('instructions')).toMatchObject([{ upfront: null }]);
  expect(await problemFiles()).toEqual([
    'home/.codex/agents/torn.toml',
    ...['binary', 'broken', 'huge', 'long', 'marked'].map((name) => `${SKILLS}/${name}/SKILL.md`),
    'project/AGENTS.md',
  ]);
});

test('a prompt file that is missing stops Codex, and memories of another version are unknown', async () => {
  configure({ model_instructions_file: 'gone.md', features: { memories: true }, memories: { version: 'v2' } });
  expect((await itemsOf('other')).map(({ upfront }) => upfront)).toEqual([null, null]);
  expect((await bench.inventory()).problems).toMatchObject([{ kind: 'broken', message: /gone\.md/ }]);
});

test('roles grow spawn_agent, and a nearer one takes the place of its namesake', async () => {
  const spawn = async () => (await bench.tool(null, 'collaboration__spawn_agent')).tokens;
  const before = await spawn();
  configure({ agents: { enabled: true, worker: { description: 'Mine.' }, named: { config_file: 'agents/n.toml' } } });
  write({
    'home/.codex/agents/n.toml': 'description = "Named."',
    'project/.codex/agents/w.toml': stringify({ name: 'worker', description: 'Ours.', developer_instructions: 'W.' }),
  });
  const roles = await itemsOf('subagent');
  expect(roles.map(({ name, summary }) => `${name}: ${summary}`)).toEqual([
    'worker: Ours.',
    'named: Named.',
    'default: Comes with Codex',
    'explorer: Comes with Codex',
  ]);
  expect((await spawn()) - before).toBeGreaterThan(roles.reduce((sum, { inTool }) => sum + inTool.tokens, 0));
  expect(await refusalOf(set('subagent', 'worker', false))).toContain('no setting for one role');
});

describe('switches', () => {
  test.each([
    ['no config', null],
    ['comments and CRLF', '# mine\r\nmodel = "gpt-5.5" # why\r\n'],
    ['a table of its own', '[skills]\nmax_context_tokens = 900\n\n[tui]\nanimations = false'],
    ['entries', '# old\n[[skills.config]]\nname = "gone"\nenabled = false\n\n[tui]\nanimations = false\n'],
    ['an inline list that has it on', 'skills.config = [ { name = "a", enabled = true } ]\n'],
  ])('skills go off and on in a file with %s', async (_, text) => {
    write({ [`${SKILLS}/a/SKILL.md`]: skill('a'), ...(text && { [USER]: text }) });
    await applied([set('skill', 'a', false), set('skill', 'imagegen', false)]);
    expect(await offIds()).toEqual(['skill:imagegen', 'skill:a']);
    await applied([set('skill', 'a', true)]);
    expect(await offIds()).toEqual(['skill:imagegen']);
    await applied([set('skill', 'imagegen', true)]);
    expect(scratch.read(USER)).toBe(text);
  });

  test("a skill's switch goes to the user's file and says so, and a project's entry does nothing", async () => {
    write({ [`${SKILLS}/a/SKILL.md`]: skill('a'), [TEAM]: '[[skills.config]]\nname = "a"\nenabled = false\n' });
    configure({});
    expect(await offIds()).toEqual([]);
    expect(await refusalOf(set('skill', 'a', false), 'project')).toContain('Choose the user scope');
    const review = await applied([set('skill', 'a', false)]);
    expect(review.files.map((file) => short(file.path))).toEqual([USER]);
    expect(JSON.stringify(review)).toContain('holds in all your projects');
  });

  test('an entry with a path holds for one copy, and on takes it out', async () => {
    write({ [`${SKILLS}/a/SKILL.md`]: skill('a'), 'home/.agents/skills/a/SKILL.md': skill('a') });
    const [{ upfront: both }] = await ownSkills();
    const entries = ['~/.agents/skills/a/SKILL.md', `../../${SKILLS}/a/SKILL.md`].map((path) => ({
      path,
      enabled: false,
    }));
    configure({ skills: { config: entries.slice(1) } });
    expect((await ownSkills())[0].upfront).toBeCloseTo(both / 2, -0.5);
    configure({ skills: { config: entries, bundled: { enabled: false } } });
    expect(await offIds()).toEqual([...BUNDLED, 'a'].map((name) => `skill:${name}`));
    expect(await refusalOf(set('skill', 'imagegen', true))).toContain('skills.bundled.enabled = false');
    await applied([set('skill', 'a', true)]);
    expect((await ownSkills())[0].upfront).toBe(both);
  });

  test("the team's file holds a plugin, memories and developer_instructions off for a teammate too", async () => {
    installKit();
    write({ 'home/.codex/memories/memory_summary.md': 'v1' });
    const config = { developer_instructions: 'Mine.', features: { memories: true }, plugins: { 'kit@shop': {} } };
    configure(config);
    const before = scratch.read(USER);
    expect((await bench.inventory()).servers).toMatchObject([{ name: 'shelf', parent: 'plugin:kit@shop' }]);
    expect(await itemsOf('plugin')).toMatchObject([{ unrecorded: ['hooks'] }]);
    expect(await refusalOf(set('other', 'developer_instructions', false), 'user')).toContain(
      'Choose the project scope',
    );

    const all = (enabled) => [
      set('plugin', 'kit@shop', enabled),
      set('other', 'developer_instructions', enabled),
      set('other', 'memories', enabled),
    ];
    const off = ['skill:kit:pack', 'plugin:kit@shop', 'other:developer_instructions', 'other:memories'];
    await applied(all(false));
    expect(await offIds()).toEqual(off);
    expect(scratch.read(TEAM)).not.toContain(scratch.root);
    expect(await refusalOf(set('skill', 'kit:pack', true))).toContain('Switch that on first');

    configure({ ...config, developer_instructions: 'Theirs.', plugins: { 'kit@shop': { enabled: true } } });
    expect(await offIds()).toEqual(off);
    configure({});
    fs.rmSync(path.join(scratch.root, KIT), { recursive: true });
    expect([await offIds(), await problemFiles()]).toEqual([[], []]);

    installKit();
    configure(config);
    await applied(all(true));
    expect([scratch.read(USER), scratch.read(TEAM)]).toEqual([before, null]);
  });

  test("a person's text is never overwritten, and no plugin comes on while all are off", async () => {
    installKit();
    configure({ features: { plugins: false }, plugins: { 'kit@shop': {} } });
    write({ [TEAM]: 'developer_instructions = "Ours."' });
    expect(await refusalOf(set('other', 'developer_instructions', false))).toContain('Taking it out of');
    expect(await refusalOf(set('plugin', 'kit@shop', true))).toContain('features.plugins = false');
  });
});
