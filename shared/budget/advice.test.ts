import { expect, test } from 'vitest';
import { inventoryOf, usageOf } from '../../e2e/support/inventories.ts';
import { selectionOf } from '../changes/selection.ts';
import { type AdviceInput, adviceFor } from './advice.ts';
import { breakEvenOf } from './break-even.ts';
import { parseBudget } from './budget.ts';

const inventory = inventoryOf(
  { github: { list_issues: 300, fork: 100 }, hub: { hub_issue_list: 200, ping: 10 } },
  { hub: 50 },
);
const advice = (input: Partial<AdviceInput>) =>
  adviceFor({
    inventory,
    selection: selectionOf(inventory),
    total: 'upfront',
    usage: null,
    keep: new Set(),
    loading: [],
    ...input,
  }).map(({ title, saves }) => [title, saves]);

test('no server is called unused without a history, and of two alike tools the one that is called stays', () => {
  expect(advice({})).toEqual([['hub repeats 1 tool of github', 200]]);
  expect(advice({ usage: usageOf({ hub_hub_issue_list: 3 }).here })).toEqual([
    ['github was never called', 400],
    ['github repeats 1 tool of hub', 300],
  ]);
  expect(
    advice({ usage: usageOf({ hub_hub_issue_list: 3 }).here, keep: new Set(['["github","list_issues"]']) }),
  ).toEqual([]);
});

test('loading on demand costs more for a few tools, and turns where it says', () => {
  const at = (tools: number, other = 2000) =>
    breakEvenOf({ tools, definition: 300, line: 40, other, loader: 100, requestsPerQuestion: 4, loadsPerQuestion: 1 });
  expect(at(4)).toMatchObject({ eager: 4 * 3200, onDemand: 5 * 2260 + 4 * 600 });
  for (const other of [2000, 8000]) {
    const turn = at(1, other).turnsAt ?? 0;
    expect([turn - 1, turn].map((tools) => at(tools, other).onDemand < at(tools, other).eager)).toEqual([false, true]);
  }
  expect(breakEvenOf({ ...at(4), line: 300 }).turnsAt).toBeNull();
});

test.each([
  ['16000', 16_000, 'tokens'],
  ['16,000', 16_000, 'tokens'],
  ['1.5k', 1500, 'tokens'],
  ['12.5 %', 12.5, 'percent'],
])('the budget %s is read', (text, amount, unit) => expect(parseBudget(text)).toEqual({ amount, unit }));

test.each(['', 'lots', '-5', '16.000', '150%', '1e3'])('"%s" is no budget', (text) =>
  expect(parseBudget(text)).toBeNull(),
);
