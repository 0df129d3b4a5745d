import { describe, expect, onTestFinished, test } from 'vitest';
import { makeScratch } from '../../../e2e/support/scratch.ts';
import { off, on, Workbench } from '../../../e2e/support/workbench.ts';
import { proposeFit } from '../../../shared/budget/fit.ts';
import { selectionOf, weighSaved } from '../../../shared/changes/selection.ts';
import { growthFrom } from '../../../shared/totals/growth.ts';
import { weigh } from '../../../shared/totals/totals.ts';

const LOCAL = 'project/.claude/settings.local.json';
const TOOLS = ['find', 'read', 'erase'];

async function open(settings = {}, session = 'interactive') {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  scratch.write('home/.claude.json', { mcpServers: { docs: { command: 'docs' } } });
  scratch.write('home/.claude/settings.json', settings);
  const bench = await new Workbench(scratch, 'claude-code', { session, counter: 'o200k' }).listed(TOOLS);
  return { scratch, bench, inventory: await bench.inventory() };
}

describe('deny rules', () => {
  const deny = ['mcp__gone__tool'];

  test.each([
    [true, 'interactive', {}],
    [true, 'headless', { permissions: { deny, defaultMode: 'auto' } }],
    [true, 'interactive', { permissions: { deny, defaultMode: 'plan' } }],
    [false, 'headless', {}],
    [false, 'interactive', { permissions: { deny, defaultMode: 'acceptEdits' } }],
    [false, 'interactive', { disableAutoMode: 'disable' }],
    [false, 'interactive', { model: 'claude-haiku-4-5' }],
    [false, 'interactive', { permissions: { deny: ['WebFetch', 'broken('] } }],
  ])('are listed (%s) in a %s session with %j', async (isListed, session, settings) => {
    const { inventory } = await open({ permissions: { deny }, ...settings }, session);
    expect(weighSaved(inventory).denyList > 0).toBe(isListed);
  });

  test('cost at the switch what the review then shows, and the review says what would save', async () => {
    const { bench, inventory } = await open();
    const saved = weighSaved(inventory);
    const growth = growthFrom(inventory, selectionOf(inventory), saved, [])(await bench.tool('docs', 'find'));
    const { before, after, causes } = await bench.apply([off('docs', 'find')]);

    expect(growth).toBeGreaterThan(150);
    expect(after.upfront - before.upfront).toBe(growth);
    expect(weigh(inventory, selectionOf(inventory, [off('docs', 'find')])).totals).toEqual(after);
    expect(causes).toEqual([expect.stringMatching(/lists every deny rule.*all of docs instead.*saves/)]);
    const denied = await bench.inventory();
    expect(weigh(denied, selectionOf(denied, [on('docs', 'find')])).totals).toEqual(before);
  });

  test('are never proposed by Fit where they cost more than their tool', async () => {
    const { inventory } = await open();
    const limit = weighSaved(inventory).totals.mcpUpfront - 1;
    const request = { limit, total: 'mcpUpfront', usage: null, keep: new Set(), builtins: false } as const;
    const { proposals } = proposeFit(inventory, selectionOf(inventory), request);
    expect(proposals.map(({ change }) => change)).toEqual([{ kind: 'server', name: 'docs', enabled: false }]);
  });

  test('are one for the server only where its new tools are off too, and come back as they went', async () => {
    const { scratch, bench } = await open();
    const rules = () => JSON.parse(scratch.read(LOCAL)).permissions.deny;
    const all = (change) => TOOLS.map((name) => change('docs', name));
    await bench.apply(all(off));
    expect(rules()).toHaveLength(3);
    await bench.apply(all(on));

    await bench.apply([{ kind: 'new-tools', name: 'docs', enabled: false }]);
    const untouched = scratch.snapshot();
    await bench.apply(all(off));
    expect(rules()).toEqual(['mcp__docs']);
    await bench.apply([on('docs', 'find')]);
    expect(rules()).toEqual(['mcp__docs__read', 'mcp__docs__erase']);
    await bench.apply(all(on).slice(1));
    expect(scratch.snapshot()).toEqual(untouched);
  });
});

test.each([
  [{ model: 'fable' }, 400_000, 'claude'],
  [{ model: 'best' }, 400_000, 'claude'],
  [{ model: 'claude-fable-5[1m]' }, 400_000, 'claude'],
  [{ autoCompactEnabled: false }, 1_000_000, 'claude'],
  [{ model: 'claude-opus-4-6' }, 200_000, 'claude-legacy'],
  [{ model: 'claude-opus-4-6[1m]' }, 1_000_000, 'claude-legacy'],
  [{ env: { CLAUDE_CODE_DISABLE_1M_CONTEXT: '1' } }, 200_000, 'claude'],
  [{ env: { ANTHROPIC_DEFAULT_MODEL: 'claude-haiku-4-5' } }, 200_000, 'claude-legacy'],
  [{ model: 'local', env: { CLAUDE_CODE_MAX_CONTEXT_TOKENS: '64000' } }, 64_000, 'o200k'],
])('with %j, the window is %i and the counter %s', async (settings, window, counter) => {
  const { bench } = await open(settings);
  const { inventory } = await bench.engine.load({ ...bench.target, counter: undefined });
  expect([inventory.model.window, inventory.counter.id]).toEqual([window, counter]);
});

test('a setting that Tare cannot price is named', async () => {
  const { inventory } = await open({ advisorModel: 'opus', env: { CLAUDE_CODE_SIMPLE: '1' } });
  expect(inventory.problems.map(({ message }) => message.split(' ')[0])).toEqual([
    'CLAUDE_CODE_SIMPLE',
    'advisorModel',
  ]);
});
