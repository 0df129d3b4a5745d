import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inventoryOf, usageOf } from '../../e2e/support/inventories.ts';
import { selectionOf } from '../changes/selection.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { weigh } from '../totals/totals.ts';
import { proposeFit } from './fit.ts';
import type { FitRequest } from './fit-units.ts';

const fitted = (inventory: Inventory, request: Partial<FitRequest>) =>
  proposeFit(inventory, selectionOf(inventory), {
    limit: 0,
    total: 'upfront',
    usage: null,
    keep: new Set(),
    builtins: false,
    ...request,
  });
const namesOf = (inventory: Inventory, request: Partial<FitRequest>) =>
  fitted(inventory, request).proposals.map(({ change }) => change.name);

const inventory = inventoryOf(
  { a: { idle: 100, rare: 400, busy: 900, small: 50 }, b: { one: 200, two: 200 } },
  { b: 300 },
);
const usage = usageOf({ a_rare: 2, a_busy: 50, a_small: 1 });

test.each([
  [3150, []],
  [3000, ['one']],
  [2500, ['b']],
  [2350, ['b', 'idle']],
  [2320, ['b', 'idle', 'small']],
  [2000, ['b', 'idle', 'rare']],
])('to reach %i, never-called tools go first, then the fewest calls', (limit, names) => {
  expect(namesOf(inventory, { limit, usage })).toEqual(names);
});

test('kept tools and built-ins stay, and the nearest total is given', () => {
  const fit = fitted(inventory, { usage, keep: new Set(['["b","one"]']) });
  expect(fit).toMatchObject({ met: false, before: 3150, after: 1500 });
  expect(namesOf(inventory, { usage, keep: new Set(['["b","one"]']) })).toEqual([
    'two',
    'idle',
    'rare',
    'small',
    'busy',
  ]);
  expect(fitted(inventory, { usage, builtins: true })).toMatchObject({ met: true, after: 0 });
});

test('with no history, use is unknown and the heaviest go', () => {
  expect(fitted(inventory, { limit: 2500 }).proposals).toEqual([
    {
      change: { kind: 'tool', server: 'a', name: 'busy', enabled: false },
      saves: 900,
      calls: null,
      reason: expect.stringContaining('use unknown'),
    },
  ]);
});

test("other projects' calls protect a tool, and never make one count as unused here", () => {
  const { proposals } = fitted(inventory, { limit: 2800, usage: { ...usage, here: null } });
  expect(proposals).toMatchObject([{ change: { kind: 'server', name: 'b' }, calls: null }]);
});

test('a proposal gives the total that it says, and takes no called tool while the uncalled are enough', () => {
  const tools = fc.dictionary(fc.constantFrom(...'pqrstu'), fc.integer({ min: 1, max: 900 }), { minKeys: 1 });
  const calls = fc.dictionary(fc.constantFrom('a_p', 'a_q', 'b_p', 'b_r', 'b_s'), fc.integer({ min: 1, max: 30 }));
  fc.assert(
    fc.property(tools, tools, calls, fc.nat(5000), (a, b, called, limit) => {
      const generated = inventoryOf({ a, b }, { a: 120 });
      const { proposals, before, after, met } = fitted(generated, { limit: 1000 + limit, usage: usageOf(called) });
      const changes = proposals.map(({ change }) => change);
      expect(weigh(generated, selectionOf(generated, changes)).totals.upfront).toBe(after);
      expect(proposals.reduce((sum, { saves }) => sum + saves, 0)).toBe(before - after);
      expect(met).toBe(true);
      const idle = generated.tools.reduce(
        (sum, tool) => sum + (tool.server && !called[tool.wireName] ? (tool.tokens ?? 0) : 0),
        0,
      );
      if (before - idle <= 1000 + limit) expect(proposals.filter((proposal) => proposal.calls !== 0)).toEqual([]);
    }),
    { seed: 5, numRuns: 500 },
  );
});
