import { expect, test } from 'vitest';
import { formatList, formatShort, formatTokens, plainText } from './format.ts';

test('figures are shortened, and unknown is never zero', () => {
  expect([420, 4760, 26_840, 128_000, 1_000_000].map(formatShort)).toEqual(['420', '4.8 K', '26.8 K', '128 K', '1 M']);
  expect([null, 0].map(formatTokens)).toEqual(['tokens unknown', '~0 tokens']);
});

test('a long list says how much it leaves out', () => {
  expect(formatList(['a', 'b', 'c'])).toBe('a, b and c');
  expect(formatList([...'abcdef'])).toBe('a, b, c and 3 more');
});

test('terminal escapes and direction marks are spelled out', () => {
  expect(plainText('\u001b[2Jé\u202eevil\u009b\r\n')).toBe('\\u001b[2Jé\\u202eevil\\u009b\n');
});
