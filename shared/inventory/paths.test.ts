import { expect, test } from 'vitest';
import { baseName, shortPath } from './paths.ts';

test.each([
  ['/home/a/shop/.mcp.json', '/home/a', '/home/a/shop', '.mcp.json'],
  ['/home/a/shop2/.mcp.json', '/home/a', '/home/a/shop', '~/shop2/.mcp.json'],
  ['/home/ab/.claude.json', '/home/a', '/home/a/shop', '/home/ab/.claude.json'],
  ['/home/a/.claude.json', '/home/a', '/home/a', '~/.claude.json'],
  ['/home/a/.claude.json', '/home/a', '/home', '~/.claude.json'],
  ['C:\\Users\\a\\.claude.json', 'C:\\Users\\a', 'D:\\shop', '~\\.claude.json'],
  ['OPENCODE_PERMISSION', '/home/a', '/home/a/shop', 'OPENCODE_PERMISSION'],
])('%s, with home %s and project %s, reads %s', (file, home, project, shown) => {
  expect(shortPath(file, home, project)).toBe(shown);
});

test("a name's direction marks are spelled out", () => {
  expect(baseName('/tmp/a\u202eb/')).toBe('a\\u202eb');
});
