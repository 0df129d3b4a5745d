import { expect, test } from 'vitest';
import { inventoryOf, usageOf } from '../../e2e/support/inventories.ts';
import { suggestionsFor } from './advice.ts';
import { breakEvenOf } from './break-even.ts';
import { parseBudget } from './budget.ts';
import type { AdviceInput } from './suggestion.ts';

const inventory = inventoryOf(
  { github: { list_issues: 300, fork: 100 }, hub: { hub_issue_list: 200, ping: 10 } },
  { hub: 50 },
);
const NO_HISTORY = { here: null, everywhere: null, warnings: [] };
const advice = (input: Partial<AdviceInput>) =>
  suggestionsFor({ inventory, usage: NO_HISTORY, keep: new Set(), slim: [], ...input }).map(({ title, changes }) => [
    title,
    ...changes.map(({ name }) => name),
  ]);

test('no server is called unused without a history, and of two alike tools the one that is called stays', () => {
  const usage = usageOf({ hub_hub_issue_list: 3 });
  expect(advice({})).toEqual([['hub repeats 1 tool of github', 'hub_issue_list']]);
  expect(advice({ usage })).toEqual([
    ['github was never called', 'github'],
    ['github repeats 1 tool of hub', 'list_issues'],
  ]);
  expect(advice({ usage, keep: new Set(['["github","list_issues"]']) })).toEqual([]);
  expect(advice({ usage: { ...usage, here: null } })).toEqual([['github repeats 1 tool of hub', 'list_issues']]);
});

test('a copy that is called stays, though its server is called less', () => {
  const tools = { list_issues: 300, fork: 100, ping: 10 };
  const usage = usageOf({ one_fork: 5, one_ping: 5, two_list_issues: 9 });
  expect(advice({ inventory: inventoryOf({ one: tools, two: tools }), usage })).toEqual([
    ['two repeats 3 tools of one', 'fork', 'ping'],
  ]);
});

test.each([
  ['one day', { coveredDays: 1, questionsByDay: [200] }],
  ['one day, long ago', { questionsByDay: [0, 0, 0, 0, 0, 0, 0, 0, 0, 200] }],
  ['a handful of questions', { questionsByDay: [1, 1, 1, 1, 1] }],
  ['a history from before the server came', { newcomers: [['github_fork', 2]] }],
])('%s is no evidence that a server is unused', (_, history) => {
  const usage = usageOf({ hub_ping: 3 });
  const titles = advice({ usage: { ...usage, here: { ...usage.here, ...history } } }).map(([title]) => title);
  expect(titles).toEqual(['github repeats 1 tool of hub']);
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
