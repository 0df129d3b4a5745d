import { calcPrice } from '@pydantic/genai-prices';
import { expect, test } from 'vitest';
import TABLE from '../electron/base/counters/model-table.json' with { type: 'json' };
import { knownModel } from '../electron/base/counters/models.ts';
import manifest from '../package.json' with { type: 'json' };
import { NO_PREFERENCES, questionCost } from '../shared/budget/budget.ts';
import { makersOf } from './model-table.ts';

test('the table is that of the pinned data set: after an update, run `npm run models`', () => {
  expect(TABLE.version).toBe(manifest.devDependencies['@pydantic/genai-prices']);
  expect(TABLE.makers).toEqual(makersOf(TABLE.released));
});

test.each([
  ['claude-sonnet-4-6', 'us.anthropic.claude-sonnet-4-6-v1:0'],
  ['claude-haiku-5-5', 'claude-haiku-5-5[1m]'],
  ['gpt-5.4', 'openrouter/openai/GPT-5.4#high'],
  ['gemini-3.8-flash', 'google/gemini-3.8-flash'],
  ['grok-4.3', 'grok-4.3'],
])("%s, written %s, costs what the data set's own code says, by size and by day", (name, written) => {
  for (const timestamp of [new Date(TABLE.released), new Date('2027-02-01')]) {
    for (const input_tokens of [20_000, 300_000]) {
      const price = knownModel(written, timestamp.getTime())?.price ?? null;
      const { uncached, cached } = questionCost(input_tokens, 1, NO_PREFERENCES, price);
      const theirs = (cache_read_tokens: number) =>
        calcPrice({ input_tokens, cache_read_tokens }, name, { timestamp })?.total_price ?? Number.NaN;
      expect(uncached).toBeCloseTo(theirs(0), 8);
      expect(cached).toBeCloseTo(theirs(input_tokens), 8);
    }
  }
});

test.each([
  ['anthropic/claude-opus-4-6', 1_000_000],
  ['claude-haiku-4-5-20251001', 200_000],
  ['gpt-5.4', 1_050_000],
  ['gpt-5.4-mini', 400_000],
  ['gpt-5.2-chat-latest', 128_000],
  ['gpt-6.3-astra', 1_050_000],
  ['grok-4.3', 1_000_000],
  ['gemini-2.5-pro', 1_048_576],
  ['local/small', undefined],
])('the window of %s is %s', (id, window) => expect(knownModel(id)?.window).toBe(window));

test("a typed price wins, and an unknown one is neither zero nor a neighbour's", () => {
  const costOf = (id: string, typed = {}) =>
    questionCost(500_000, 2, { ...NO_PREFERENCES, ...typed }, knownModel(id)?.price ?? null);
  expect(costOf('claude-opus-5-6')).toMatchObject({ isListed: true, uncached: 4, cached: 0.2 });
  expect(costOf('claude-opus-5-6', { price: 0 })).toMatchObject({ isListed: false, uncached: 0, cached: null });
  expect(costOf('gpt-5-pro')).toMatchObject({ uncached: 15, cached: null });
  for (const id of ['claude-opus-5-9', 'gpt-6.3-astra', 'ollama/gpt-oss-20b', 'local/small'])
    expect(costOf(id)).toMatchObject({ isListed: false, uncached: null, cached: null });
});
