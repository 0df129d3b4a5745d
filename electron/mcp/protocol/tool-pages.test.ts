import { expect, test } from 'vitest';
import { collectTools } from './tool-pages.ts';

const endless = (toolsOn: (page: number) => unknown[], pages = Infinity) =>
  collectTools(async (cursor = '0') => {
    const page = Number(cursor);
    return { tools: toolsOn(page), nextCursor: page + 1 < pages ? String(page + 1) : undefined };
  });

test('ever new cursors with no new tool end the list, with a warning', async () => {
  const { tools, warnings } = await endless((page) => (page === 99 ? [{ name: 'late' }] : []));
  expect(tools).toEqual([{ name: 'late' }]);
  expect(warnings).toEqual(['The list may be incomplete: the server gave 100 pages in a row with no new tool.']);
});

test('20,000 tools are listed, even one to a page, and one more is refused', async () => {
  const one = (page: number) => [{ name: `t${page}` }];
  expect(await endless(one, 20_000)).toMatchObject({ tools: { length: 20_000 }, warnings: [] });
  await expect(endless(one, 20_001)).rejects.toMatchObject({ code: 'too-many-tools' });
});

test('64 MB counts bytes, over all pages', async () => {
  const description = 'é'.repeat(2 ** 19);
  const megabyte = (page: number) => [{ name: `t${page}`, description }];
  expect((await endless(megabyte, 63)).tools.length).toBe(63);
  await expect(endless(megabyte, 64)).rejects.toMatchObject({ code: 'too-large' });
});

test('a tool may be nested 200 deep, and no deeper', async () => {
  const nested = (depth: number) => [{ name: 'a', x: JSON.parse('['.repeat(depth - 1) + ']'.repeat(depth - 1)) }];
  expect((await endless(() => nested(200), 1)).tools).toHaveLength(1);
  await expect(endless(() => nested(201), 1)).rejects.toThrow('Its tool "a" is nested more than 200 levels deep');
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

test('an empty cursor is followed, and ends the list only where the server has nothing behind it', async () => {
  const [a, b] = [{ name: 'a' }, { name: 'b' }];
  const behind = (answer: () => unknown) =>
    collectTools(async (cursor) => (cursor === undefined ? { tools: [a], nextCursor: '' } : answer()));
  const failing = (code: unknown) => () => Promise.reject(Object.assign(new Error('no'), { code }));
  expect(await behind(() => ({ tools: [b] }))).toEqual({
    tools: [a, b],
    warnings: [],
    firstPage: 1,
    beforeEmptyCursor: 1,
  });
  expect(await behind(() => ({ tools: [], nextCursor: '' }))).toEqual({ tools: [a], warnings: [] });
  expect(await behind(failing(-32602))).toEqual({ tools: [a], warnings: [] });
  await expect(behind(failing('exited'))).rejects.toThrow('no');
});
