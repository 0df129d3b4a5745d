import { expect, test } from 'vitest';
import { collectTools } from './tool-pages.ts';

test('a list that never ends is cut off, with a warning', async () => {
  const { tools, warnings } = await collectTools(async (cursor = '0') => ({
    tools: [{ name: cursor }],
    nextCursor: String(Number(cursor) + 1),
  }));
  expect(tools).toHaveLength(1000);
  expect(warnings).toEqual(['The list may be incomplete: Tare stopped after 1000 pages.']);
});

test.each([
  [null, []],
  ['', []],
  [2, [expect.stringContaining('not a string')]],
])('the cursor %j ends the list', async (nextCursor, warnings) => {
  const page = { tools: [{ name: 'a' }], nextCursor };
  expect(await collectTools(async () => page)).toEqual({ tools: page.tools, warnings });
});

test('the first of two tools with one name counts, and entries without a name are left out', async () => {
  const first = { name: '__proto__', description: 'first' };
  expect(await collectTools(async () => ({ tools: [first, null, 'b', { name: '' }, { name: '__proto__' }] }))).toEqual({
    tools: [first],
    warnings: ['Left out 3 tools with no name.', 'Listed more than once, so only the first counts: __proto__'],
  });
});
