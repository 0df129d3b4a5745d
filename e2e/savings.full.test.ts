// Advice, Fit, check and list on the whole request.
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, onTestFinished, test } from 'vitest';
import { advise, jointAdvice } from '../electron/features/budget/advise.ts';
import { fitDraft } from '../electron/features/budget/fit.ts';
import { trialsOn } from '../electron/features/budget/trials.ts';
import { slimOffers } from '../electron/features/slim/advice.ts';
import { NO_PREFERENCES } from '../shared/budget/budget.ts';
import { DAY_MS } from '../shared/budget/usage.ts';
import { emptyDraft } from '../shared/changes/draft.ts';
import { weighSaved } from '../shared/changes/selection.ts';
import { markdown, prose, writeEveryKind, writeManySkills } from './support/claude-items.ts';
import { type Call, claudeHistory } from './support/histories.ts';
import { newPerson, type Person } from './support/people.ts';
import { inShell, tare } from './support/scratch.ts';
import { flagsFor, plainTool, Workbench } from './support/workbench.ts';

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
const fitTo = async (me: Person, limit: number) => {
  const [engine, priced, draft] = await undrafted(me);
  const slim = async () => (await slimOffers(engine, priced, draft)).offers;
  return fitDraft(engine, priced, draft, { limit, total: 'request', slim });
};
const takenBy = ({ proposals }) => proposals.map(({ change }) => `${change.item ?? change.kind} ${change.name}`);
const FLAGS = [...flagsFor('claude-code'), '--counter=chars:4'];
const run = ({ scratch }: Person, line: string) => tare(scratch, [...line.split(' '), ...FLAGS]);
async function json(me: Person, line: string) {
  const { status, stdout } = await run(me, `${line} --json`);
  return { status, ...JSON.parse(stdout) };
}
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

test('Fit takes the unused of every kind through a full listing, then built-ins, then Slim, and no file', async () => {
  const me = await heavyUser({ skills: 150, settings: { env: { ENABLE_TOOL_SEARCH: 'false' } } });
  await keep(me, 'skill:s100');
  const before = await requestOf(me);
  const small = await fitTo(me, before - 1500);
  expect(takenBy(small)).toContain('server idle');
  expect(takenBy(small).filter((name) => /^(skill|slim|tool [A-Z])/.test(name))).toEqual([]);

  const large = await fitTo(me, before - 8000);
  expect(takenBy(large)).toContain('skill s101');
  expect(takenBy(large).filter((name) => /^(slim|tool [A-Z])/.test(name))).toEqual([]);
  await me.bench.apply(large.proposals.map(({ change }) => change));
  expect(await requestOf(me)).toBe(large.after);
  expect(large.proposals.reduce((sum, { saves }) => sum + saves, 0)).toBe(before - large.after);
  expect(before - large.after).toBeLessThan(8500);

  const nearest = await fitTo(me, 0);
  expect(nearest).toMatchObject({ met: false, notes: [expect.stringContaining('Fit drops no instruction file')] });
  const all = takenBy(await fitTo(me, nearest.after));
  expect(all).toContain('tool Workflow');
  expect(all.filter((name) => /^instructions|^other|s100$|(Read|WebFetch)$/.test(name))).toEqual([]);
});

test('Fit slims an unused server that is kept', async () => {
  const me = await heavyUser({ settings: { env: { ENABLE_TOOL_SEARCH: 'false' } } });
  const { fit } = await json(me, 'fit --request --budget 1 --keep idle');
  const { proposals } = await json(me, `fit --request --budget ${fit.after} --keep idle`);
  expect(proposals).toContainEqual(expect.objectContaining({ kind: 'slim', server: 'idle' }));
});

test("with no history of its own, a client goes by another's", async () => {
  const me = await heavyUser();
  const mcp = Object.fromEntries(['docs', 'idle', 'only'].map((name) => [name, { type: 'local', command: [name] }]));
  me.scratch.write('project/opencode.json', { mcp });
  const other = { ...me, bench: await new Workbench(me.scratch, 'opencode-1').listed(['search', 'get'].map(wordy)) };
  const { mcpUpfront } = weighSaved(await other.bench.inventory()).totals;
  const fit = await fitDraft(...(await undrafted(other)), { limit: Math.ceil(mcpUpfront / 5), total: 'mcpUpfront' });
  expect(fit.evidence).toContain('that of Claude Code stands in');
  expect(new Set(fit.proposals.map(({ change, reason }) => `${change.server ?? change.name}: ${reason}`))).toEqual(
    new Set([
      'docs: never called in 10 days',
      'idle: never called in 10 days',
      'only: use unknown, as that history does not cover it',
    ]),
  );
});

test('a request that does not fit a local model of 32 K is said not to, and Fit slims before it drops', async () => {
  const me = await heavyUser({ calls: null, settings: { model: 'local', env: { ENABLE_TOOL_SEARCH: 'false' } } });
  await me.bench.listed(Array.from({ length: 13 }, (_, at) => wordy(`tool${at}`)));
  const listed = await json(me, 'list --window 32K');
  expect(listed.totals.upfront).toBeLessThan(32_000);
  expect(listed.left).toBeLessThan(0);
  expect(listed.left).toBe(32_000 - listed.totals.request);
  expect(listed.items.find(({ name }) => name === 'release').laterTokens).toBe(3);
  expect((await run(me, 'list --window 32K')).stdout).toContain('It does not fit');
  const lines = parse((await run(me, 'list --window 32K --format csv')).stdout, { columns: true });
  const sum = lines.reduce((total, { enabled, request }) => total + (enabled === 'true' ? Number(request) : 0), 0);
  expect(sum).toBe(listed.totals.request);

  const over = await run(me, 'check --request --budget 90% --window 32K');
  expect(over).toMatchObject({ status: 1, stdout: expect.stringMatching(/instruction file +CLAUDE\.md/) });
  expect(over.stdout).toContain('tare fit --budget 90% --request');
  const { fit, proposals } = await json(me, 'fit --request --budget 90% --window 32K --keep kit');
  expect(fit.after).toBeLessThanOrEqual(28_800);
  expect(proposals).toMatchObject(['docs', 'idle'].map((server) => ({ kind: 'slim', server, tool: null })));
});

test("advise --apply writes its joint figure, and a team's budget counts only the project's items", async () => {
  const me = await heavyUser({ skills: 600 });
  const short = await inShell(me.scratch, `script -qec "stty cols 100; $*" /dev/null`, ['list', ...FLAGS]);
  expect(short.stdout.split('\n').length).toBeLessThan(70);
  expect(short.stdout.split('\n')[2]).toContain('The whole request takes');

  const saved = await json(me, 'check --request --budget 90% --save');
  expect(saved.leftOutItems).toContainEqual({ kind: 'skill', count: expect.any(Number), tokens: expect.any(Number) });
  expect(JSON.parse(me.scratch.read('project/.tare.json'))).toMatchObject({ total: 'request' });
  expect(saved.heaviest.filter(({ name }) => /^s\d|kit/.test(name))).toEqual([]);

  const applied = await json(me, 'advise --apply');
  expect(applied).toMatchObject({ status: 0, written: true, saving: applied.saves });
  expect(applied.after.request).toBe(await requestOf(me));
  expect(applied.advice.filter(({ taken, unsure }) => taken && unsure)).toEqual([]);
});

test('of a client that cannot be run, no JSON has a request and nothing says what is left', async () => {
  const me = await heavyUser();
  me.scratch.write('home/.cursor/mcp.json', { mcpServers: { docs: { command: 'docs' } } });
  await new Workbench(me.scratch, 'cursor').listed([wordy('search')]);
  const cursor = (line: string) => tare(me.scratch, [...line.split(' '), '--client=cursor', '--window=32K']);
  for (const line of ['list', 'advise', 'check --budget 9K', 'slim', 'slim docs', 'slim docs --mode trim --dry-run'])
    expect(
      new Set(
        (await cursor(`${line} --json`)).stdout.match(/"(request|left)": \w+/g)?.map((pair) => pair.split(' ')[1]),
      ),
      line,
    ).toEqual(new Set(['null']));
  const { stdout } = await cursor('list');
  expect(stdout).toContain('Only the tools are counted');
  expect(stdout).not.toContain('to work in');
  expect(await cursor('check --request --budget 9K')).toMatchObject({
    status: 3,
    stdout: expect.stringContaining('Only the tools'),
  });
});
