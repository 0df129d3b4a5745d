// Advice and Fit on the whole request.
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { advise, jointAdvice } from '../electron/features/budget/advise.ts';
import { trialsOn } from '../electron/features/budget/trials.ts';
import { NO_PREFERENCES } from '../shared/budget/budget.ts';
import { DAY_MS } from '../shared/budget/usage.ts';
import { emptyDraft } from '../shared/changes/draft.ts';
import { weighSaved } from '../shared/changes/selection.ts';
import { markdown, prose, writeEveryKind, writeManySkills } from './support/claude-items.ts';
import { type Call, claudeHistory } from './support/histories.ts';
import { newPerson, type Person } from './support/people.ts';
import { plainTool } from './support/workbench.ts';

const wordy = (name: string) => ({ ...plainTool(name), description: `Does ${name}.\n\n${prose(name, 40)}` });

const USED: Call[] = [
  'Bash',
  'WebFetch',
  ['Skill', { skill: 'release' }],
  ['Agent', { subagent_type: 'planner' }],
  ['mcp__docs__search', {}, 'word '.repeat(20_000)],
];

/** Every kind, a plugin with a hook and two servers, all a month old. */
async function heavyUser({ skills = 0, settings = {}, calls = USED as Call[] | null } = {}): Promise<Person> {
  const me = newPerson('claude-code');
  const { scratch } = me;
  onTestFinished(() => scratch.remove());
  writeEveryKind(scratch, { enabledPlugins: { 'kit@shop': true, 'spare@shop': true }, ...settings });
  writeManySkills(scratch, skills);
  const hooks = { PostToolUse: [{ hooks: [{ type: 'command', command: 'format' }] }] };
  scratch.write('shop/spare/hooks/hooks.json', { hooks });
  scratch.write('shop/spare/agents/tidy.md', markdown(`name: tidy\ndescription: ${prose('TIDY', 10)}`));
  scratch.write('project/CLAUDE.md', `# Ours\n\n## Style\n${prose('A', 60)}\n\n## Testing\n${prose('B', 140)}\n`);
  scratch.write('project/.claude/agents/big.md', markdown(`name: big\ndescription: ${prose('BIG', 40)}`));
  scratch.write('home/.claude.json', { mcpServers: { docs: { command: 'docs' }, idle: { command: 'idle' } } });
  const then = new Date(Date.now() - 30 * DAY_MS);
  for (const file of fs.readdirSync(scratch.root, { recursive: true, encoding: 'utf8' }))
    fs.utimesSync(path.join(scratch.root, file), then, then);
  await me.bench.listed(['search', 'get', 'put'].map(wordy));
  if (calls) claudeHistory(scratch, calls);
  return me;
}

async function undrafted({ bench }: Person) {
  const priced = await bench.load();
  return [bench.engine, priced, emptyDraft(priced.inventory)] as const;
}
const requestOf = async ({ bench }: Person) => weighSaved(await bench.inventory()).totals.request;
const adviceFor = async (me: Person) => advise(...(await undrafted(me)), { total: 'request' });
const keep = ({ bench }: Person, ...ids: string[]) =>
  bench.engine.settings.update((settings) => ({
    ...settings,
    preferences: { [bench.target.project]: { ...NO_PREFERENCES, keep: ids } },
  }));

test('advice takes only what is unused, in few pieces, and each saving is what Apply gives', async () => {
  const me = await heavyUser({ skills: 150 });
  await keep(me, 'skill:s100');
  const advice = await adviceFor(me);
  const piece = (id: string) => advice.find((one) => one.id === id);
  const names = advice.flatMap(({ changes }) => changes.map(({ name }) => name));
  expect(names).toEqual(expect.arrayContaining(['s101', 'big', 'kit@shop', 'Workflow', 'idle']));
  const needed = ['release', 'planner', 's100', 'workflow-authoring', 'kit:helper', 'Agent', 'WebFetch', 'Read'];
  expect(names.filter((name) => needed.includes(name))).toEqual([]);
  expect(advice.length).toBeLessThan(12);
  expect(piece('unused plugin:spare@shop')).toMatchObject({ isUnsure: true, detail: expect.stringContaining('hooks') });
  expect(piece('cap docs')).toMatchObject({ saves: 0, changes: [{ settings: { maxResult: 4000 } }] });
  expect(piece('cap docs').savesLater).toBeGreaterThan(10_000);
  const file = advice.find(({ sections }) => sections);
  expect(file).toMatchObject({ changes: [], saves: 0, file: path.join(me.scratch.project, 'CLAUDE.md') });
  expect(file.sections.map(({ title }) => title)).toEqual(['Testing', 'Style', 'Ours']);

  const before = await requestOf(me);
  await me.bench.apply(piece('unused skills').changes);
  expect(await requestOf(me)).toBe(before - piece('unused skills').saves);
});

test('with no history nothing is called unused, and a built-in stays while it carries what is kept', async () => {
  const me = await heavyUser({ calls: null });
  expect((await adviceFor(me)).filter(({ changes, isUnsure }) => changes.length > 0 && !isUnsure)).toEqual([]);
  claudeHistory(me.scratch, ['Bash']);
  const takesAgent = async () =>
    (await adviceFor(me)).some(({ changes }) => changes.some(({ name }) => name === 'Agent'));
  expect(await takesAgent()).toBe(true);

  // The subagents leave with Agent, so those two pieces overlap.
  const [advice, before] = [await adviceFor(me), await requestOf(me)];
  const joint = await jointAdvice(await trialsOn(...(await undrafted(me)), {}), advice);
  expect(joint.saves).toBeLessThan(advice.reduce((sum, { saves, isUnsure }) => sum + (isUnsure ? 0 : saves), 0));
  await me.bench.apply(joint.changes);
  expect(await requestOf(me)).toBe(before - joint.saves);
  await me.bench.undo();

  await keep(me, 'subagent:big');
  expect(await takesAgent()).toBe(false);
});
