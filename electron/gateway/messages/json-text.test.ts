import fc from 'fast-check';
import { expect, test } from 'vitest';
import { textOfPart, withTextAt } from './json-text.ts';

const INNER = '{"n": 12345678901234567890}';

test('arguments keep their text, as an object or inside a string', () => {
  const text = `{"a\\u0072gs":{}, "action":"x}", "args" : ${INNER} }`;
  const whole = JSON.parse(text);
  expect(textOfPart(whole.args, whole, text)).toBe(INNER);
  const quoted = { action: 'x', args: INNER.replace(' ', '\n') };
  expect(textOfPart(JSON.parse(INNER), quoted, JSON.stringify(quoted))).toBe(INNER);
  expect(textOfPart({}, { action: 'x' }, '{"action":"x"}')).toBe('{}');
});

test('setting one member changes no other, and keeps every digit of a long number', () => {
  const property = fc.property(fc.dictionary(fc.string(), fc.jsonValue()), fc.bigInt(), (object, number) => {
    const text = withTextAt(JSON.stringify(object, null, 1), ['deep', 'n'], String(number));
    expect({ ...JSON.parse(text), deep: 0 }).toEqual({ ...JSON.parse(JSON.stringify(object)), deep: 0 });
    expect(text).toContain(`"n":${number}}`);
  });
  fc.assert(property, { seed: 6, numRuns: 200 });
});
