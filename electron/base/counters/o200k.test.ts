import fs from 'node:fs';
import fc from 'fast-check';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { loadO200k, readVocabulary } from './o200k.ts';
import { packRanks, Ranks } from './ranks.ts';

const count = loadO200k();
const expected = (text: string) => countTokens(text, { disallowedSpecial: new Set() });
const file = readVocabulary();
const lines = file.trimEnd().split('\n');
const tokens = lines.map((line) => Buffer.from(line.split(' ')[0] ?? '', 'base64'));

test('every token is found at the rank that the vocabulary states', () => {
  const ranks = new Ranks(packRanks(file));
  expect(tokens.length).toBe(199_998);
  expect(tokens.filter((token, at) => !lines[at]?.endsWith(` ${ranks.of(token, 0, token.length)}`))).toEqual([]);
});

test("counts are gpt-tokenizer's, for real and for awkward texts", () => {
  const real = ['README.md', 'package-lock.json', 'node_modules/gpt-tokenizer/data/TestPlans.txt'];
  const texts = [
    ...real.flatMap((name) => fs.readFileSync(name, 'utf8').split('\n\n')),
    ...['', '<|endoftext|>', '\ufeffusing', "WE'LL they'ſ", '👩‍👩‍👧 \r\n\r\n  x', '\u{10940}a'],
    ...['a', ' ', 'ab', '=', '語', '\ud800'].flatMap((unit) => [2, 3, 8, 65, 5000].map((n) => unit.repeat(n))),
  ];
  expect(texts.map(count)).toEqual(texts.map(expected));
});

test("counts are gpt-tokenizer's, for any run of tokens and characters", () => {
  const token = fc.nat(tokens.length - 1).map((rank) => String(tokens[rank]).trim());
  const unit = fc.oneof(token, token, fc.string({ unit: 'binary' }), fc.string(), fc.constant('\udc00'));
  const sameCount = fc.property(fc.string({ unit, maxLength: 40 }), (text) => count(text) === expected(text));
  fc.assert(sameCount, { numRuns: 2000, seed: 1 });
});
