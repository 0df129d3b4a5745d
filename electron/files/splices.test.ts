import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffOf } from './diff.ts';
import { splicesBetween, unsplice } from './splices.ts';

const large = Array.from({ length: 20_000 }, (_, index) => `"line ${index}",`).join('\n');

test('the old text can be rebuilt from the new one', () => {
  const edit = fc.tuple(fc.nat(large.length), fc.nat(30), fc.string());
  fc.assert(
    fc.property(fc.array(edit, { maxLength: 4 }), (edits) => {
      const after = edits.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), large);
      expect(unsplice(after, splicesBetween(large, after)) === large).toBe(true);
    }),
    { seed: 3, numRuns: 200 },
  );
});

test('edits far apart are kept, and shown, as small spans', () => {
  const after = large.replace('"line 5",', '"five",\n"5",').replace('"line 19000",\n', '');
  const splices = splicesBetween(large, after);
  expect(JSON.stringify(splices).length).toBeLessThan(200);
  expect(diffOf(large, splices, (text) => text).match(/^[-+@].*/gm)).toEqual([
    '@@ -3,7 +3,8 @@',
    '-"line 5",',
    '+"five",',
    '+"5",',
    '@@ -18998,7 +18999,6 @@',
    '-"line 19000",',
  ]);
});
