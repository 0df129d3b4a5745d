import { expect, test } from 'vitest';
import { WINDOW_QUESTION } from './questions.ts';

test.each([
  ['128000', 128_000],
  ['128,000', 128_000],
  ['32 K', 32_000],
  ['1.5m', 1_500_000],
])('a window of %s', (answer, window) => {
  expect(WINDOW_QUESTION.read(answer)).toEqual({ window });
});

test.each(['', '0', '-5', 'lots', '1e9', '9'.repeat(30)])('"%s" is no size', (answer) => {
  expect(WINDOW_QUESTION.read(answer)).toBeNull();
});
