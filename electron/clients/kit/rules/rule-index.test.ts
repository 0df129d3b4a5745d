import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchesGlob } from './names.ts';
import { globIndex } from './rule-index.ts';

const textOf = (...characters: string[]) => fc.string({ unit: fc.constantFrom(...characters), maxLength: 4 });

test('the index finds the rules that trying each one would, in the same order', () => {
  const patterns = fc.array(textOf('a', '_', '?', '*'), { maxLength: 30, size: 'max' });
  fc.assert(
    fc.property(patterns, textOf('a', '_', '*'), (written, name) => {
      const rules = [...written.entries()];
      const found = globIndex(rules, ([, pattern]) => pattern)(name);
      expect(found).toEqual(rules.filter(([, pattern]) => matchesGlob(pattern, name, true)));
    }),
    { numRuns: 500, seed: 1 },
  );
});
