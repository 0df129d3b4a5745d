import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { makeScratch, type Scratch } from '../../../e2e/support/scratch.ts';
import { off, on, Workbench } from '../../../e2e/support/workbench.ts';
import type { Change } from '../../../shared/changes/change.ts';

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
  scratch.write('home/.claude.json', { mcpServers: { s: { command: 's' } } });
  scratch.write('home/.config/opencode/opencode.json', { mcp: { s: { type: 'local', command: ['s'] } } });
});
afterEach(() => scratch.remove());

const TOOLS = ['ping', 'get_a', 'delete_b'];
const autonomy = (name: string, wanted: 'runs' | 'asks'): Change => ({
  kind: 'autonomy',
  server: 's',
  name,
  autonomy: wanted,
});
const newTools = (enabled: boolean): Change => ({ kind: 'new-tools', name: 's', enabled });
const statesOf = async (bench: Workbench) =>
  (await bench.inventory()).tools
    .filter(({ server }) => server === 's')
    .map((tool) => (tool.enabled ? tool.autonomy : 'off'));

describe.each(['claude-code', 'opencode-1', 'opencode-2'] as const)('%s', (program) => {
  const isClaude = program === 'claude-code';
  const open = () => new Workbench(scratch, program).listed(TOOLS);

  test('Runs and Asks go both ways, loosening needs a yes, and the bytes come back', async () => {
    const [bench, before] = [await open(), scratch.snapshot()];
    const [first, second] = isClaude ? (['runs', 'asks'] as const) : (['asks', 'runs'] as const);
    for (const wanted of [first, second]) {
      const changes = ['ping', 'get_a'].map((name) => autonomy(name, wanted));
      const { refusals } = await bench.apply(changes);
      expect(refusals.map(({ message }) => message)).toEqual(
        wanted === 'runs' ? [expect.stringMatching(/get_a \(its row is guessed\) and \S*ping\./)] : [],
      );
      await bench.apply(changes, undefined, ['loosen']);
      expect(await statesOf(bench)).toEqual([wanted, wanted, second]);
    }
    expect(scratch.snapshot()).toEqual(before);
  });

  test('a tool that is off gets no autonomy, unless the same draft switches it on', async () => {
    const bench = await open();
    await bench.apply([off('s', 'ping')]);
    expect((await bench.apply([autonomy('ping', 'asks')])).refusals[0]?.message).toContain('Switch it on first');
    await bench.apply([autonomy('ping', 'runs'), on('s', 'ping')], undefined, ['loosen']);
    expect((await statesOf(bench))[0]).toBe('runs');
  });

  test('with new tools off, an update brings none in unnoticed, and the present ones stay as they are', async () => {
    scratch.write('project/opencode.json', { permission: { s_get_a: 'ask' } });
    const bench = await open();
    await bench.apply([off('s', 'delete_b')]);
    const [bytes, states] = [scratch.snapshot(), await statesOf(bench)];
    expect((await bench.apply([newTools(false)])).refusals).toEqual([]);
    await bench.listed([...TOOLS, 'fresh']);
    expect(await statesOf(bench)).toEqual([...states, isClaude ? 'asks' : 'off']);
    expect((await bench.inventory()).servers).toMatchObject([{ newTools: 'off', arrived: isClaude ? ['fresh'] : [] }]);

    await bench.apply([on('s', 'fresh')]);
    expect((await bench.inventory()).servers).toMatchObject([{ newTools: 'off', arrived: [] }]);
    expect((await bench.apply([newTools(true)])).refusals).toEqual([]);
    expect([scratch.snapshot(), (await bench.inventory()).servers[0]?.newTools]).toEqual([bytes, 'on']);
  });

  test('a tool that goes off in the same draft stays off when new tools are let in again', async () => {
    const bench = await open();
    await bench.apply([newTools(false), off('s', 'ping')]);
    await bench.apply([off('s', 'get_a')]);
    await bench.apply([newTools(true)]);
    expect(await statesOf(bench)).toEqual(['off', 'off', isClaude ? 'asks' : 'runs']);
  });
});

test.each([
  ['claude-code', 'tool-search', false],
  ['claude-code', 'always-load:s', true],
  ['opencode-2', 'codemode:s', false],
] as const)('%s: %s moves through the review, with the figure that it gives', async (program, name, enabled) => {
  const [bench, before] = [await new Workbench(scratch, program).listed(TOOLS), scratch.snapshot()];
  const review = await bench.apply([{ kind: 'loading', name, enabled }]);
  expect(review.after.mcpUpfront).toBe(review.after.mcpLoaded);
  expect(review.after.mcpUpfront).toBeGreaterThan(review.before.mcpUpfront);
  await bench.apply([{ kind: 'loading', name, enabled: !enabled }]);
  expect(scratch.snapshot()).toEqual(before);
});

test("Asks keeps a person's deny of single commands", async () => {
  scratch.write('project/opencode.json', { permission: { bash: { '*': 'allow', 'rm *': 'deny' } } });
  await new Workbench(scratch, 'opencode-1').apply([
    { kind: 'autonomy', server: null, name: 'bash', autonomy: 'asks' },
  ]);
  expect(JSON.parse(scratch.read('project/opencode.json') ?? '')).toEqual({
    permission: { bash: { '*': 'ask', 'rm *': 'deny' } },
  });
});
