// What is said of a draft beforehand is what a fresh reading finds after Apply.
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { draftWith, figuresOf } from '../electron/engine/write/figure.ts';
import { loadingChoices } from '../electron/engine/write/loading-choices.ts';
import { compareClients } from '../electron/features/compare/compare.ts';
import { slimOffers } from '../electron/features/slim/advice.ts';
import { previewSlim } from '../electron/features/slim/preview.ts';
import { breakEvenFor } from '../shared/budget/break-even.ts';
import type { Change } from '../shared/changes/change.ts';
import { emptyDraft } from '../shared/changes/draft.ts';
import { weighSaved } from '../shared/changes/selection.ts';
import { NO_SLIM, type SlimMode } from '../shared/inventory/slim-settings.ts';
import { configure } from './clients/configure.ts';
import { add, draftFor, drafts, rules, settleIn } from './support/drafts.ts';
import { newPerson } from './support/people.ts';
import { tare } from './support/scratch.ts';
import { flagsFor, off, PROGRAMS, type Program, serverOff, Workbench } from './support/workbench.ts';

const RUNS = Number(process.env.FIGURE_RUNS ?? 8);

const slim = (name: string, mode: SlimMode): Change => ({ kind: 'slim', name, settings: { ...NO_SLIM, mode } });
const totalsOf = async (bench: Workbench) => weighSaved(await bench.inventory()).totals;

const story = fc.record({
  mine: rules,
  team: rules,
  mode: fc.constantFrom<SlimMode>('off', 'brief', 'group', 'search'),
  drafts: fc.array(fc.tuple(drafts, fc.option(fc.nat(), { freq: 2 })), { minLength: 3, maxLength: 3 }),
  scope: fc.constantFrom(undefined, undefined, 'project', 'user'),
});

test.each(Object.keys(PROGRAMS) as Program[])("%s: the review's figure is the figure after Apply", async (program) => {
  let moved = 0;
  const property = fc.asyncProperty(story, async (given) => {
    const me = newPerson(program);
    try {
      await settleIn(me, given);
      await me.bench.apply([slim('shared', given.mode)]);
      for (const [changes, builtin] of given.drafts) {
        const inventory = await me.bench.inventory();
        const own = inventory.tools.filter(({ server, fixed }) => server === null && !fixed);
        const tool = builtin === null ? undefined : own[builtin % own.length];
        const draft = draftFor(inventory, [...changes, ...(tool ? [off(null, tool.name)] : [])]);
        const review = await me.bench.apply(draft, given.scope, ['edit', 'split', 'loosen', 'override']);
        if (review.refusals.length > 0) continue;
        expect(review.after).toEqual(await totalsOf(new Workbench(me.scratch, program)));
        moved += Number(review.after.upfront !== review.before.upfront);
      }
    } finally {
      me.scratch.remove();
    }
  });
  await fc.assert(property, { seed: 14, numRuns: RUNS, endOnFailure: true });
  expect(moved).toBeGreaterThan(RUNS / 2);
});

const NAMES = ['issue', 'user', 'page'].flatMap((noun) => ['get', 'list', 'search'].map((verb) => `${verb}_${noun}`));
const toolsNamed = (names: string[]) =>
  names.map((name) => ({
    name,
    description: `Does ${name}. ${'More words. '.repeat(150)}`,
    inputSchema: { type: 'object' },
  }));

/** A home with these servers, each listed with nine long tools. */
async function home(program: Program, servers = ['one', 'two']) {
  const { scratch, bench } = newPerson(program);
  onTestFinished(scratch.remove);
  await bench.apply(servers.map((name) => add(name, 'user')));
  await bench.listed(toolsNamed(NAMES));
  const run = async (command: string) =>
    (await tare(scratch, [...command.split(' '), ...flagsFor(program), '--counter=chars:4'])).stdout;
  const save = (profile) => scratch.write('project/.tare.json', { profiles: { mine: profile } });
  return { scratch, bench, run, save };
}

test('a profile that stops grouping lists what it will take, and one sentence says why', async () => {
  const { bench, run, save } = await home('opencode-1');
  await bench.apply([slim('one', 'group'), slim('two', 'group')]);
  save({ newTools: 'off', servers: ['one', 'two'].map((name) => ({ name, on: NAMES })) });
  const [listed] = JSON.parse(await run('profile list --json')).profiles;
  const used = JSON.parse(await run('profile use mine --json'));
  expect([listed.totals, used.after]).toEqual([await totalsOf(bench), await totalsOf(bench)]);
  expect(used.causes).toEqual([expect.stringMatching(/^Grouping stops for 18 tools of one and two: keeping new/)]);
  expect(used.notes.join()).not.toContain('grow');
});

test.each(['opencode-1', 'claude-code'] as const)(
  '%s: an export shows what the request loses and gains',
  async (program) => {
    const { bench, run, save } = await home(program);
    await bench.apply([slim('one', 'group')]);
    save({ servers: ['one', 'two'].map((name) => ({ name, on: NAMES })) });
    const said = await run('profile export mine --take-out --dry-run');
    expect(said).toMatch(/(?:Saves|Adds) .* a request: .* → /);
    const before = await totalsOf(bench);
    const review = await bench.apply([{ kind: 'agent', name: 'mine', takeOut: false }]);
    const after = await totalsOf(bench);
    expect(review).toMatchObject({ refusals: [], saving: before.request - after.request, after });
  },
);

test("Slim saves nothing where it wakes a plugin's copy", async () => {
  const { scratch, bench } = await home('claude-code');
  await bench.apply([{ kind: 'loading', name: 'tool-search', enabled: false }]);
  const mcpServers = { copy: { command: 'one-server' } };
  scratch.write('home/.claude/skills/twin/.claude-plugin/plugin.json', { name: 'twin', mcpServers });
  const priced = await bench.load();
  expect((await slimOffers(bench.engine, priced)).offers).toMatchObject([{ server: 'two' }]);
  const { choices, recommended } = await previewSlim(bench.engine, priced, 'one', NO_SLIM);
  expect(recommended).toBeNull();
  const woken = /^A plugin's copy, plugin:twin:copy, is then loaded .*gave way to one/;
  const review = await bench.apply([slim('one', 'brief')]);
  expect(review).toMatchObject({ saving: null, causes: [expect.stringMatching(woken)] });
  expect(choices.find(({ mode }) => mode === 'brief')).toMatchObject({ saving: null, totals: await totalsOf(bench) });

  await bench.listed(toolsNamed(NAMES));
  await bench.undo();
  const again = await bench.load();
  expect((await slimOffers(bench.engine, again)).offers).toMatchObject([{ server: 'two' }]);
  expect((await bench.apply([slim('one', 'brief')])).saving).toBeLessThan(0);
});

test('a change to what has no figures is unknown', async () => {
  const { scratch, bench, run } = await home('claude-code');
  configure(scratch, 'claude-code', { servers: { one: ['one-server'], cold: ['cold'] } });
  for (const command of ['off cold', 'off cold some_tool'])
    expect(await run(`${command} --dry-run`)).toContain('The cost of 1 change is unknown');
  expect(await bench.apply([serverOff('cold'), serverOff('one')])).toMatchObject({
    saving: expect.any(Number),
    caveat: 'Leaves out 1 change whose cost is unknown.',
  });
});

test('the end of tool search is put down to ToolSearch', async () => {
  const { causes } = await (await home('claude-code')).bench.apply([off(null, 'ToolSearch')]);
  expect(causes).toEqual(['With ToolSearch off, tool search ends: every tool is then sent whole.']);
});

test.each(['claude-code', 'codex', 'opencode-2'] as const)(
  '%s: loading choices, read together, equal a reading of each on top of the draft',
  async (program) => {
    const { bench } = await home(program, ['a', 'b', 'c', 'd', 'e']);
    await bench.apply([slim('b', 'group')]);
    const priced = await bench.load();
    const draft = draftWith(emptyDraft(priced.inventory), [off('a', 'get_user'), serverOff('e')]);
    const choices = await loadingChoices(bench.engine, priced, draft);
    const flips = choices.map(({ option }): Change[] => [
      { kind: 'loading', name: option.id, enabled: !option.enabled },
    ]);
    expect(choices.flatMap(({ option }) => option.server ?? [])).toEqual(['a', 'b', 'c', 'd']);
    expect(await figuresOf(bench.engine, priced, draft, flips)).toMatchObject(
      choices.map(({ before, after }) => ({ before, after })),
    );
  },
);

test('the open client is compared as it is set up', async () => {
  const { bench } = await home('opencode-1');
  await bench.apply([slim('one', 'group')]);
  const comparisons = await compareClients(bench.engine, await bench.load());
  expect(comparisons.find(({ title }) => title === 'OpenCode 1')?.totals).toEqual(await totalsOf(bench));
});

test('loading on demand is held to the catalog that is really sent', async () => {
  const { bench } = await home('opencode-2');
  await bench.listed(toolsNamed(Array.from({ length: 70 }, (_, at) => `get_item_${at}`)));
  const inventory = await bench.inventory();
  const weighing = weighSaved(inventory);
  const { request } = weighing.totals;
  const { onDemand = 0, definition = 0 } = breakEvenFor(inventory, weighing, 3, null) ?? {};
  expect(onDemand / (4 * request + 3 * 2 * definition)).toBeCloseTo(1, 1);
});
