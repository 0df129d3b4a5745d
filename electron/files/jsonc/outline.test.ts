import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LARGE, lazyValueOf, outlineOf } from './outline.ts';

const padding = JSON.stringify('x'.repeat(LARGE));
const text = `{"a": {"pad": ${padding}, "__proto__": [1, {"b": "}"}], "c": null}, "d": [true, ${padding}], "a2": "\\\\"}\n`;

test('a large file gives the values that JSON.parse gives', () => {
  const outline = outlineOf(text);
  expect(outline && JSON.stringify(lazyValueOf(outline.root)) === JSON.stringify(JSON.parse(text))).toBe(true);
  expect(outline?.toString() === text).toBe(true);
});

test('a large file is taken as strict only where JSON.parse agrees', () => {
  const offsets = [...text.matchAll(/[^x]/g)].map(({ index }) => index);
  const parses = (candidate: string) => {
    try {
      return Boolean(JSON.parse(candidate));
    } catch {
      return false;
    }
  };
  fc.assert(
    fc.property(
      fc.constantFrom(...offsets),
      fc.nat(1),
      fc.constantFrom('', ',', ':', '}', ']', '"', '1', '/**/', ' '),
      (at, cut, put) => {
        const damaged = text.slice(0, at) + put + text.slice(at + cut);
        expect(outlineOf(damaged) !== undefined).toBe(parses(damaged));
      },
    ),
    { seed: 4, numRuns: 300 },
  );
});
