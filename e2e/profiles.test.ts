// A profile, and a subagent that is exported from it, do what their card and their review say.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { load } from 'js-yaml';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { stillWanted, withTools } from '../renderer/state/changes.ts';
import { makeScratch, type Scratch, tare } from './support/scratch.ts';
import { flagsFor, off, type Program, serverOff, Workbench } from './support/workbench.ts';

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
  scratch.write('home/.claude.json', { mcpServers: { notes: { command: 'notes' } } });
});
afterEach(() => scratch.remove());

const run = (args: string[], program: Program = 'claude-code') =>
  tare(scratch, [...args, ...flagsFor(program), '--counter=chars:4']);
const deniedForUser = () => JSON.parse(scratch.read('home/.claude/settings.json') ?? '').permissions.deny.toSorted();

test('the review names every checkout that a change reaches', async () => {
  const [one, other] = ['one', 'other'].map((name) => path.join(scratch.root, name));
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], {
      cwd: scratch.project,
      env: { ...scratch.env, PATH: process.env.PATH },
      stdio: 'ignore',
    });
  git('init');
  git('commit', '--allow-empty', '-m', 'Start');
  for (const folder of [one, other]) git('worktree', 'add', folder);
  const [main, tree] = [scratch.project, one].map((project) => new Workbench(scratch, 'claude-code', { project }));
  const reach = async (bench: Workbench, change) =>
    (await bench.apply([change])).notes.filter((note) => note.startsWith('This also holds'));

  expect(await reach(tree, off('notes', 'a'))).toEqual([]);
  expect(await reach(main, off('notes', 'b'))).toEqual([expect.stringContaining(`${one} and ${other},`)]);
  expect(await reach(tree, serverOff('notes'))).toEqual([expect.stringContaining(`${scratch.project} and ${other},`)]);
  expect((await main.inventory()).servers).toMatchObject([{ starts: false }]);
});

test('"All off" for all my projects also takes the tool that is off in this one', async () => {
  const bench = await new Workbench(scratch, 'claude-code').listed(['a', 'b']);
  await bench.apply([off('notes', 'a')]);
  const inventory = await bench.inventory();
  const tools = inventory.tools.filter(({ server }) => server === 'notes');
  const draft = stillWanted(
    inventory,
    withTools(inventory, [], tools, () => false),
  );
  // With the one real change taken back, nothing is left.
  expect(
    stillWanted(
      inventory,
      withTools(inventory, draft, tools.slice(1), () => true),
    ),
  ).toEqual([]);
  await bench.apply(draft, 'user');
  expect(deniedForUser()).toEqual(['mcp__notes__a', 'mcp__notes__b']);
});

test('so does a profile that is in use here', async () => {
  await (await new Workbench(scratch, 'claude-code').listed(['a', 'b'])).apply([off('notes', 'a')]);
  await run(['profile', 'save', 'core']);
  await run(['profile', 'use', 'core', '--scope=user']);
  expect(deniedForUser()).toEqual(['mcp__notes__a']);
});

test('a profile that was saved before connecting has every tool on that was on', async () => {
  const bench = new Workbench(scratch, 'claude-code');
  await bench.apply([off('notes', 'a')]);
  await run(['profile', 'save', 'early']);
  await (await bench.listed(['a', 'b', 'c'])).apply([off('notes', 'b')]);
  expect(JSON.parse((await run(['profile', 'list', '--json'])).stdout).profiles).toMatchObject([
    { tools: 2, active: false },
  ]);
  await run(['profile', 'use', 'early']);
  expect(await bench.denied()).toEqual(['mcp__notes__a']);

  await run(['profile', 'export', 'early']);
  expect(scratch.read('project/.claude/agents/early.md')).toContain('tools: mcp__notes__b, mcp__notes__c\n');
  expect((await run(['profile', 'save', 'early'])).stderr).toContain('early.md stays as it was exported');
});

test("a subagent's file is sound YAML whatever the names, and is named when its profile changes", async () => {
  scratch.write('home/.config/opencode/opencode.json', { mcp: { s: { type: 'local', command: ['s'] } } });
  await new Workbench(scratch, 'opencode-1').listed(['files.read', 'files_read']);
  await new Workbench(scratch, 'claude-code').listed(['a']);
  const headOf = (file: string) => load(scratch.read(file)?.split('---')[1] ?? '');
  for (const program of ['claude-code', 'opencode-1'] as const) {
    await run(['profile', 'save', '2024'], program);
    await run(['profile', 'export', '2024'], program);
  }
  expect(headOf('project/.claude/agents/2024.md')).toMatchObject({ name: '2024', tools: 'mcp__notes__a' });
  expect(Object.entries(headOf('project/.opencode/agents/2024.md').permission)).toEqual([
    ['*', 'deny'],
    ['s_files_read', 'ask'],
  ]);
  const { stderr } = await run(['profile', 'delete', '2024']);
  for (const folder of ['.claude', '.opencode']) expect(stderr).toContain(path.join(folder, 'agents', '2024.md'));
});

const SKILL = '---\ndescription: Does a thing\n---\nSteps';
const positions = async (project?: string) => {
  const { items } = await new Workbench(scratch, 'claude-code', { project }).inventory();
  return items.filter(({ enabled }) => !enabled).map(({ name }) => path.basename(name));
};

test("a profile holds items, in a teammate's checkout too, and an earlier one leaves them alone", async () => {
  for (const root of ['project', 'other']) {
    scratch.write(`${root}/.claude/rules/style.md`, 'Be brief.');
    scratch.write(`${root}/.claude/skills/deploy/SKILL.md`, SKILL);
  }
  scratch.write('home/.claude/skills/diary/SKILL.md', SKILL);
  await run(['profile', 'save', 'full']);
  await run(['off', '--skill', 'deploy', 'diary', '--file', '.claude/rules/style.md']);
  expect((await run(['profile', 'save', 'lean', '--scope=project'])).stderr).toContain('diary');
  const team = JSON.parse(scratch.read('project/.tare.json') ?? '');
  expect(team.profiles.lean.items['claude-code'].off).toEqual(['instructions:.claude/rules/style.md', 'skill:deploy']);

  scratch.write('project/.tare.json', { profiles: { ...team.profiles, earlier: { servers: [] } } });
  await run(['profile', 'use', 'earlier']);
  expect((await positions()).toSorted()).toEqual(['deploy', 'diary', 'style.md']);
  await run(['profile', 'use', 'full']);
  expect(await positions()).toEqual([]);

  const other = path.join(scratch.root, 'other');
  scratch.write('other/.tare.json', team);
  await run(['profile', 'use', 'lean', '--project', other]);
  expect(await positions(other)).toEqual(['style.md', 'deploy']);
});

test("a team's profile switches no plugin on", async () => {
  scratch.write('home/.claude/skills/kit/.claude-plugin/plugin.json', { name: 'kit' });
  await run(['off', '--plugin', 'kit']);
  const items = { 'claude-code': { on: ['plugin:kit@skills-dir'] } };
  scratch.write('project/.tare.json', { profiles: { ours: { servers: [], items } } });
  expect((await run(['profile', 'use', 'ours'])).stderr).toContain('stays off');
  expect(await positions()).toEqual(['kit@skills-dir']);
});
