import { expect, test } from 'vitest';
import type { BudgetCheck } from '../../../shared/budget/check.ts';
import { compare, type Sight } from './guard-findings.ts';
import { lineOf } from './guard-line.ts';
import type { Part } from './guard-parts.ts';
import type { GuardRecord } from './guard-record.ts';

type Sizes = Record<string, number | null>;

const partOf = ([name, upfront]: [string, number | null]): Part => ({
  id: name,
  label: name,
  kind: name === 'client' ? 'client' : name === 'connector' ? 'item' : 'server',
  size: upfront === null ? null : { upfront, loaded: upfront },
  needsSession: name === 'connector',
});

/** Each call is a session's start, in a project whose client takes 10,000 tokens. */
function sessions(limit?: number) {
  let record: GuardRecord | undefined;
  return (sizes: Sizes, more: Partial<Sight> = {}) => {
    const parts = Object.entries({ client: 10_000, ...sizes }).map(partOf);
    const used = parts.reduce((sum, { size }) => sum + (size?.upfront ?? 0), 0);
    const budget = { amount: limit, unit: 'tokens', total: 'request' };
    const check = { owner: 'personal', budget, used, limit, verdict: limit && used > limit ? 'over' : 'under' };
    const budgets = limit ? [{ check: check as BudgetCheck, parts: () => parts }] : [];
    const outcome = compare({ basis: 'o200k', parts, budgets, hasSession: true, isBroken: false, ...more }, record);
    record = outcome.record;
    return lineOf(outcome.findings, parts, 'codex')?.replace(/ See: .*/, '');
  };
}

test('small steps add up to a tenth, counted from the last line or the smallest request since', () => {
  const start = sessions();
  expect([start({}), start({ a: 600 }), start({ a: 600, b: 399 })]).toEqual([undefined, undefined, undefined]);
  expect(start({ a: 600, b: 400 })).toBe(
    'Tare: the request here grew from ~10.0 K to ~11.0 K tokens. A added ~600 and b added ~400.',
  );
  expect([start({ a: 600, b: 1400 }), start({})]).toEqual([undefined, undefined]);
  expect(start({ c: 1000 })).toContain('C added ~1.0 K');
});

test('going over budget is told once, and again only after the project was really within it', () => {
  const start = sessions(10_500);
  expect(start({ a: 400 })).toBeUndefined();
  expect(start({ a: 400, b: 200 })).toBe(
    'Tare: over your budget, with ~10.6 K of 10.5 K tokens for the whole request. B added ~200.',
  );
  expect(start({ a: null, b: 200 })).toBe('Tare: a is new or changed, and its size is unknown.');
  expect([start({ a: 400, b: 200 }), start({}, { isBroken: true }), start({ a: 400, b: 200 }), start({})]).toEqual(
    Array(4).fill(undefined),
  );
  expect(start({ a: 600 })).toContain('over your budget');
  expect(sessions(10_500)({ a: 900, b: 50 })).toContain('The heaviest addition is a, at ~900.');
  expect(sessions(9000)({ a: 900 })).toContain('The client alone sends more than that.');
});

test('a first figure, a mended config and another counter are no growth', () => {
  const start = sessions();
  const all = { old: 5000, connector: 4000 };
  expect([
    start({ old: null }, { hasSession: false }),
    start(all),
    start({}, { isBroken: true }),
    start(all),
    start({ ...all, client: 20_000 }, { basis: 'claude' }),
  ]).toEqual(Array(5).fill(undefined));
});
