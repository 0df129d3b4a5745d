// `tare check --base` and its Markdown, on real repositories.
import fs from 'node:fs';
import path from 'node:path';
import { marked } from 'marked';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { commitAll, git } from './support/git.ts';
import { makeScratch, REPOSITORY, type Scratch, tare } from './support/scratch.ts';
import { plainTool } from './support/workbench.ts';

const SERVER = path.join(REPOSITORY, 'e2e/support/file-server.js');
const SETTINGS = { enableAllProjectMcpServers: true };
const WORDY = { ...plainTool('get'), description: 'word '.repeat(200) };
const TEAM = { budget: 90_000, total: 'request', counter: 'chars:4' };

interface Change {
  kind: string;
  server: string | null;
  name: string;
  change: string;
  tokens: number | null;
}

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
  put('.claude/settings.json', SETTINGS);
  put('.tare.json', { ...TEAM, client: 'claude-code', scopes: ['project'] });
});
afterEach(() => scratch.remove());

const put = (file: string, contents: string | object) => scratch.write(`project/${file}`, contents);
const skill = (name: string, description: string, folder = '.claude/skills') =>
  put(`${folder}/${name}/SKILL.md`, `---\nname: ${name}\ndescription: ${description}\n---\nThe body.\n`);
const entry = (name: string, ...tools: object[]) => ({
  command: process.execPath,
  args: [SERVER, scratch.write(`${name}.json`, { tools })],
});
const serve = (mcpServers: object) => put('.mcp.json', { mcpServers });
const save = async () => expect((await tare(scratch, ['check', '--connect', '--trust', '--save'])).stderr).toBe('');
const forget = () => fs.rmSync(path.join(scratch.root, 'tare'), { recursive: true, force: true });
const named = (changes: Change[]) =>
  changes.map(
    ({ kind, server, name, change }) => `${change} ${kind} ${server ? `${server}/` : ''}${path.basename(name)}`,
  );

async function check(...args: string[]) {
  const { status, stdout, stderr } = await tare(scratch, ['check', '--json', ...args]);
  return { status, stderr, ...JSON.parse(stdout) };
}

test("it lists what came, went and changed, from each side's own snapshot, and the changes add up", async () => {
  serve({
    notes: entry('notes', plainTool('get'), plainTool('put'), plainTool('drop')),
    old: entry('old', plainTool('a')),
  });
  put('CLAUDE.md', 'One rule.\n');
  for (const name of ['kept', 'gone']) skill(name, 'Does a thing.');
  await save();
  const before = await check();
  const base = commitAll(scratch);

  serve({ notes: entry('notes', WORDY, plainTool('put'), plainTool('list')), came: entry('came', plainTool('b')) });
  put('.claude/settings.json', { ...SETTINGS, permissions: { deny: ['mcp__notes__put'] } });
  put('CLAUDE.md', 'One rule.\n'.repeat(41));
  put('.claude/agents/critic.md', '---\nname: critic\ndescription: Finds fault.\n---\nBe harsh.\n');
  fs.rmSync(path.join(scratch.project, '.claude/skills/gone'), { recursive: true });
  await save();
  commitAll(scratch);
  const here = await check('--base', base);
  forget();
  const files = scratch.snapshot();
  const fresh = await check('--base', base);

  expect(scratch.snapshot()).toEqual(files);
  expect(fresh).toMatchObject({ status: 0, base: { commit: base, totals: before.totals }, teamChanges: [] });
  expect(here.changes).toEqual(fresh.changes);
  expect(named(fresh.changes).sort()).toEqual([
    'added server came',
    'added subagent critic',
    'added tool came/b',
    'added tool notes/list',
    'changed instructions CLAUDE.md',
    'changed other list of rules',
    'changed server notes',
    'changed tool notes/get',
    'off tool notes/put',
    'removed server old',
    'removed skill gone',
    'removed tool notes/drop',
    'removed tool old/a',
  ]);
  const rules = { name: path.join(scratch.project, 'CLAUDE.md'), tokens: 100 };
  expect(fresh.changes).toContainEqual(expect.objectContaining(rules));
  const tops: Change[] = fresh.changes.filter(({ server }: Change) => server === null);
  expect(tops.reduce((sum, { tokens }) => sum + (tokens ?? Number.NaN), 0)).toBe(fresh.base.growth);
  expect(fresh.base.growth).toBe(fresh.used - before.used);
  const { stdout } = await tare(scratch, ['check', '--base', 'HEAD^']);
  expect(stdout).toMatch(/^Within budget.*since HEAD\^ \(\w{7}\).*tool +notes\/get +changed +0 +\+2\d\d\n/s);
});

test('each client gets the totals that it had, through links, from a subfolder of a worktree', async () => {
  const clients = Object.fromEntries(['claude-code', 'opencode', 'codex', 'gemini', 'grok'].map((id) => [id, {}]));
  put('.tare.json', { ...TEAM, clients });
  for (const file of ['AGENTS.md', 'app/AGENTS.md', 'app/GEMINI.md']) put(file, `The rules of ${file}.\n`);
  skill('shared', 'Does a thing.', 'app/.agents/skills');
  fs.mkdirSync(path.join(scratch.project, 'app/.claude'));
  fs.symlinkSync('AGENTS.md', path.join(scratch.project, 'app/CLAUDE.md'));
  fs.symlinkSync('../.agents/skills', path.join(scratch.project, 'app/.claude/skills'));
  commitAll(scratch);
  const tree = { project: path.join(scratch.root, 'tree'), env: scratch.env };
  git(scratch, 'worktree', 'add', tree.project);
  scratch.write('tree/app/.claude/settings.local.json', SETTINGS);
  const there = ['--project', path.join(tree.project, 'app')];
  const before = await check('--base', 'HEAD', ...there);
  expect(before.clients.map(({ changes }: { changes: Change[] }) => changes)).toEqual([[], [], [], [], []]);

  fs.rmSync(path.join(tree.project, 'app/CLAUDE.md'));
  for (const file of ['CLAUDE.md', 'AGENTS.md', 'GEMINI.md', 'more.ts'])
    scratch.write(`tree/app/${file}`, 'Rule. '.repeat(50));
  fs.rmSync(path.join(tree.project, 'app/.agents'), { recursive: true });
  git(tree, 'add', '--update');
  git(tree, 'add', 'app/more.ts');
  const after = await check('--base', 'HEAD', ...there);
  for (const [at, { client, totals }] of before.clients.entries()) {
    expect(after.clients[at].base.totals, client).toEqual(totals);
    expect(named(after.clients[at].changes).join(), client).toMatch(/changed instructions/);
  }
  expect(named(after.clients[0].changes)).toEqual(['changed instructions CLAUDE.md', 'removed skill shared']);
});

test('a server with no figures on one side is unknown, and one of the revision is never started', async () => {
  const ran = path.join(scratch.root, 'ran');
  serve({ gone: { command: 'touch', args: [ran] }, own: { command: process.execPath, args: [SERVER, 'tools.json'] } });
  put('tools.json', { tools: [plainTool('get')] });
  const base = commitAll(scratch);
  serve({ own: { command: process.execPath, args: [SERVER, 'tools.json'] } });
  put('tools.json', { tools: [WORDY] });
  const connected = await check('--base', base, '--connect', '--trust');
  expect(connected).toMatchObject({
    status: 0,
    base: { growth: null, unmeasured: ['gone', 'own'], totals: { unknown: 2, mcpLoaded: 0 } },
  });
  expect(connected.changes).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ name: 'gone', change: 'removed', tokens: null }),
      expect.objectContaining({ name: 'own', change: 'changed', tokens: null }),
    ]),
  );
  expect(fs.existsSync(ran)).toBe(false);
  forget();
  const { status, stdout } = await tare(scratch, ['check', '--base', base]);
  expect([status, stdout]).toEqual([3, expect.stringMatching(/an unknown change.*would not show, for own\./s)]);
});

test("figures from before an edit to the server's own file are not said to be unchanged", async () => {
  serve({ own: { command: process.execPath, args: [SERVER, 'tools.json'] } });
  put('tools.json', { tools: [plainTool('get')] });
  await save();
  const base = commitAll(scratch);
  // Not through the scratch, which dates its files back.
  fs.writeFileSync(path.join(scratch.project, 'tools.json'), JSON.stringify({ tools: [WORDY] }));
  expect((await check('--base', base)).base).toMatchObject({ growth: null, outdated: ['own'] });
  forget();
  expect((await tare(scratch, ['check', '--base', base])).stdout).toMatch(/an unknown change.*Renew them\s+for own\./s);
  await save();
  const { growth } = (await check('--base', base)).base;
  expect(growth).not.toBeNull();
  forget();
  expect((await check('--base', base)).base.growth).toBe(growth);
});

test('a raised budget, a dropped client, and a profile that is loosened or dropped are seen', async () => {
  const profiles = (...off: string[]) => ({
    lean: { overlay: true, servers: [], builtinsOff: { 'claude-code': off } },
  });
  const team = { ...TEAM, client: 'claude-code', profile: 'lean' };
  put('.tare.json', { ...team, clients: { codex: { budget: '10%' } }, profiles: profiles('WebFetch', 'WebSearch') });
  commitAll(scratch);
  put('.tare.json', { ...team, budget: 95_000, profiles: profiles('WebFetch') });
  expect((await check('--base', 'HEAD')).teamChanges).toEqual(
    expect.arrayContaining([
      { client: null, key: 'clients', before: 'codex', after: null },
      { client: null, key: 'profile.builtinsOff.claude-code', before: 'WebSearch', after: null },
      { client: 'claude-code', key: 'budget', before: '90,000', after: '95,000' },
      { client: 'codex', key: 'budget', before: '10%', after: null },
    ]),
  );
  const drifted = await tare(scratch, ['check', '--format', 'markdown']);
  expect([drifted.status, drifted.stdout]).toEqual([
    1,
    expect.stringMatching(/Drift from the profile `lean`.*WebFetch/s),
  ]);
  put('.tare.json', { ...team, profile: undefined });
  const { stdout } = await tare(scratch, ['check', '--base', 'HEAD', '--format', 'markdown']);
  expect(stdout).toContain('| all | `profile` | `lean` | none |');
});

test('a pull request that mends a broken file passes, and what was broken or is untracked is told', async () => {
  const sound = scratch.read('project/.tare.json') ?? '';
  for (const file of ['.tare.json', '.mcp.json']) put(file, '{ "half": ');
  commitAll(scratch);
  put('.tare.json', sound);
  serve({});
  skill('draft', 'Not added yet.');
  const problems = [expect.stringContaining('.tare.json:1:'), expect.stringContaining('.mcp.json:1:')];
  expect(await check('--base', 'HEAD')).toMatchObject({
    status: 0,
    changes: [],
    teamChanges: null,
    base: { problems, untracked: ['.claude/skills/draft/SKILL.md'] },
  });
});

test("others' text stays text in the Markdown, and a long list fits a comment", async () => {
  const hostile = '<img src=x> | [a](http://b.example) @c `d` **e**\n# f';
  commitAll(scratch);
  git(scratch, 'branch', '<b>@team');
  const tools = Array.from({ length: 1000 }, (_, at) => plainTool(`tool_${at}`));
  serve({ [hostile]: entry('one', plainTool(hostile)), many: entry('many', ...tools) });
  put(`.claude/rules/${hostile.replaceAll('/', '')}.md`, 'A rule. '.repeat(2000));
  put('.tare.json', { ...TEAM, client: 'claude-code', budget: 1, model: hostile });
  git(scratch, 'add', '--all');
  const { status, stdout } = await tare(scratch, [
    'check',
    '--base=<b>@team',
    '--format=markdown',
    '--connect',
    '--trust',
  ]);
  expect([status, stdout.length < 65_536]).toEqual([1, true]);
  expect(stdout).toMatch(/… and \d+ more/);
  const html = String(marked.parse(stdout));
  expect(html).toContain('<code>&lt;img src=x&gt;');
  expect(html.replace(/<code>.*?<\/code>/g, '')).not.toMatch(/img|example|@|<b>|<a|<h1/);
});

test('bad input gets exit 2 and the next step', async () => {
  commitAll(scratch);
  commitAll(scratch);
  const refusal = async (args: string[], env = {}) => {
    const { status, stdout, stderr } = await tare(scratch, ['check', ...args], env);
    expect([status, stdout]).toEqual([2, '']);
    return stderr;
  };
  for (const name of ['nowhere', 'HEAD:.tare.json', 'HEAD^..HEAD', '^HEAD'])
    expect(await refusal(['--base', name])).toMatch(/has no commit .*git fetch/);
  for (const name of ['', '--output=file']) expect(await refusal([`--base=${name}`])).toContain('Give a branch');
  expect(await refusal(['--base=HEAD', '--save'])).toContain('either --save or --base');
  expect(await refusal(['--base=HEAD'], { PATH: scratch.home })).toMatch(/git, which is not on the PATH\. Install/);
  expect(await refusal(['--base=HEAD', '--project', scratch.home])).toContain('is in no git repository');
  git(scratch, 'clone', '--depth=1', `file://${scratch.project}`, '../shallow');
  expect(await refusal(['--base=HEAD^', '--project=../shallow'])).toMatch(/shallow.*git fetch --unshallow/);
  expect(await check('--base=HEAD', '--project=../shallow')).toMatchObject({ status: 0, changes: [] });
  expect(await check('--format=markdown')).toMatchObject({ status: 2, errorCode: 'usage' });
});
