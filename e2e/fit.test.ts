import { expect, onTestFinished, test, vi } from 'vitest';
import { advise } from '../electron/features/budget/advise.ts';
import { type FitOptions, fitDraft } from '../electron/features/budget/fit.ts';
import { DAY_MS } from '../shared/budget/usage.ts';
import { type Change, serverOf } from '../shared/changes/change.ts';
import { weighSaved } from '../shared/changes/selection.ts';
import { claudeHistory } from './support/histories.ts';
import { newPerson, type Person } from './support/people.ts';
import { tare } from './support/scratch.ts';
import { flagsFor, PROGRAMS, type Program, plainTool, serverOff } from './support/workbench.ts';

const wordy = (name: string, words: number) => ({
  ...plainTool(name),
  description: `${name} ${'word '.repeat(words)}`,
});
const TOOLS = [wordy('heavy', 400), wordy('medium', 200), wordy('light', 10)];
const add = (name: string, scope = 'user'): Change => ({
  kind: 'entry',
  action: 'add',
  name,
  scope,
  spec: { transport: 'stdio', command: `${name}-server`, args: [], env: [] },
});

function person(program: Program): Person {
  const made = newPerson(program);
  onTestFinished(() => made.scratch.remove());
  return made;
}

/** Claude Code with servers that were there before Tare was. */
async function claudeWith(names: string[], { search = true, tools = TOOLS } = {}): Promise<Person> {
  const me = person('claude-code');
  const mcpServers = Object.fromEntries(names.map((name) => [name, { command: `${name}-server` }]));
  me.scratch.write('home/.claude.json', { mcpServers });
  if (!search) me.scratch.write('project/.claude/settings.local.json', { env: { ENABLE_TOOL_SEARCH: 'false' } });
  await me.bench.listed(tools);
  return me;
}

async function withDraft({ bench }: Person, changes: Change[] = []) {
  const priced = await bench.load();
  const draft = { changes, scope: priced.inventory.scopes[0].scope, byDefault: true, consents: [] };
  return [bench.engine, priced, draft] as const;
}
const upfront = async ({ bench }: Person) => weighSaved(await bench.inventory()).totals.upfront;
const fitTo = async (me: Person, limit: number, options: Partial<FitOptions> = {}, draft: Change[] = []) =>
  fitDraft(...(await withDraft(me, draft)), { limit, total: 'upfront', ...options });
const changesOf = ({ proposals }) => proposals.map(({ change }) => change);
const titles = async (me: Person) => (await advise(...(await withDraft(me)))).map(({ title }) => title);

test.each(Object.keys(PROGRAMS) as Program[])(
  '%s: the nearest fit leaves what an agent works with',
  async (program) => {
    const me = person(program);
    await me.bench.apply([add('s')]);
    await me.bench.listed(TOOLS);
    const nearest = await fitTo(me, 0, { builtins: true });
    expect(nearest).toMatchObject({ met: false, proposals: [] });

    const working = async () => {
      const inventory = await me.bench.inventory();
      const names =
        /^(bash|shell|exec|execute|exec_command|run_\w+_command|read|read_file|edit|write|write_file|(search_)?replace|(apply_)?patch|grep(_search)?|glob|search_tool|use_tool)$/i;
      return inventory.tools.filter((tool) => names.test(tool.name) && weighSaved(inventory).figures(tool).sent);
    };
    const before = await working();
    const met = await fitTo(me, nearest.after, { builtins: true });
    await me.bench.apply(changesOf(met), undefined, ['edit']);
    expect(await upfront(me)).toBe(met.after);
    expect(met.proposals.reduce((sum, { saves }) => sum + saves, 0)).toBe(met.before - nearest.after);
    expect(before.length).toBeGreaterThan(1);
    expect((await working()).map(({ name }) => name)).toEqual(expect.arrayContaining(before.map(({ name }) => name)));
    expect((await me.bench.inventory()).tools.filter(({ loader, enabled }) => loader && !enabled)).toEqual([]);
  },
);

test('the next advice, and Fit, count what is left once tool search is drafted', async () => {
  const me = await claudeWith(['used', 'idle'], { search: false });
  claudeHistory(me.scratch, ['mcp__used__light']);
  const first = await advise(...(await withDraft(me)));
  const search = first.find(({ title }) => title === 'Turn on tool search');
  const second = await advise(...(await withDraft(me, search.changes)));
  const [eager, deferred] = [first, second].map((all) => all.find(({ id }) => id === 'idle idle'));
  expect(deferred.saves).toBeLessThan(eager.saves / 10);

  const before = await upfront(me);
  expect(await fitTo(me, before - search.saves, {}, search.changes)).toMatchObject({ met: true, proposals: [] });
  await me.bench.apply([...search.changes, ...deferred.changes]);
  expect(await upfront(me)).toBe(before - search.saves - deferred.saves);
});

test('a server that has just come is not unused, and goes after one that is', async () => {
  const me = await claudeWith(['used', 'idle'], { search: false });
  claudeHistory(me.scratch, ['mcp__used__heavy', 'mcp__used__medium', 'mcp__used__light']);
  await me.bench.apply([add('fresh')]);
  await me.bench.listed(TOOLS);
  const neverCalled = async () => (await titles(me)).filter((title) => title.endsWith('never called'));
  expect(await neverCalled()).toEqual(['idle was never called']);
  const { proposals } = await fitTo(me, (await upfront(me)) - 1000);
  const reasons = proposals.map(({ change, reason }) => `${serverOf(change)}: ${reason}`);
  expect([...new Set(reasons)]).toEqual(['idle: never called in 10 days', 'fresh: use unknown, as it is new']);

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 12 * DAY_MS });
  onTestFinished(() => void vi.useRealTimers());
  claudeHistory(me.scratch, ['mcp__used__heavy'], 'later');
  expect((await neverCalled()).sort()).toEqual(['fresh was never called', 'idle was never called']);
});

test('where the rules are listed in the request, a server goes whole, and no deferred tool by itself', async () => {
  const me = await claudeWith(['used', 'idle', 'rare']);
  claudeHistory(me.scratch, ['mcp__used__heavy', 'mcp__used__medium', 'mcp__rare__light']);
  expect(await titles(me)).toEqual(['idle was never called']);
  const { totals } = weighSaved(await me.bench.inventory());
  for (const total of ['upfront', 'mcpUpfront', 'loaded'] as const)
    expect(changesOf(await fitTo(me, totals[total] - 1, { total })), total).toEqual([serverOff('idle')]);
  const [{ saves }] = await advise(...(await withDraft(me)));
  expect(changesOf(await fitTo(me, totals.upfront - saves - 1))).toEqual([serverOff('idle'), serverOff('rare')]);
});

test('Fit goes on where the true figure falls short', async () => {
  const me = await claudeWith(['a', 'b'], { search: false });
  // A budget that sees 300 tokens more once anything is off, which no arithmetic on the inventory could foresee.
  const toll = { label: 'Toll', server: null, tokens: 300, when: { kind: 'all', of: [] } };
  const measure = async ({ inventory }) =>
    inventory.tools.every(({ enabled }) => enabled) ? inventory : { ...inventory, pieces: [...inventory.pieces, toll] };
  const limit = (await upfront(me)) - 400;
  const found = await fitTo(me, limit, { measure });
  await me.bench.apply(changesOf(found));
  expect(found).toMatchObject({ met: true, after: weighSaved(await measure(await me.bench.load())).totals.upfront });
  expect(found.after).toBeLessThanOrEqual(limit);
});

// A list in the team's file would replace the person's own, so with one of those only the server can go.
test.each([
  ['disabled_tools = ["delete_entities"]', null],
  ['', 'heavy'],
])("under a team's budget, with '%s' in the person's own file, no tool comes on", async (own, proposed) => {
  const me = person('codex');
  const entry = '[mcp_servers.s]\ncommand = "s-server"\n';
  const personal = `${me.scratch.read('home/.codex/config.toml')}${entry}${own}\n`;
  me.scratch.write('home/.codex/config.toml', personal);
  me.scratch.write('project/.codex/config.toml', entry);
  await me.bench.listed([...TOOLS, plainTool('delete_entities')]);
  const run = async (...args: string[]) => {
    const { status, stdout } = await tare(me.scratch, [...args, ...flagsFor('codex'), '--json']);
    return { status, ...JSON.parse(stdout) };
  };
  me.scratch.write('project/.tare.json', { budget: 1, total: 'mcpLoaded', scopes: ['project'] });
  const budget = (await run('check')).used - 300;
  me.scratch.write('project/.tare.json', { budget, total: 'mcpLoaded', scopes: ['project'] });

  const fitted = await run('fit', '--apply', '--override-teammates');
  expect(fitted).toMatchObject({ status: 0, written: true, proposals: [{ tool: proposed }] });
  expect(await me.bench.tool('s', 'delete_entities')).toMatchObject({ enabled: !own });
  expect(await run('check')).toMatchObject({ status: 0, used: fitted.fit.after });
});
