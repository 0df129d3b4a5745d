import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { makeScratch } from '../../e2e/support/scratch.ts';
import { ConfigFiles, realPathOf } from './config-files.ts';
import { writeObstacle } from './planned-file.ts';

function scratchForTest() {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  return scratch;
}

test('a scan finds planned files and their folders, and not those that a plan deletes', () => {
  const scratch = scratchForTest();
  for (const name of ['kept.md', 'gone.md', 'deep/gone.md']) scratch.write(`agents/${name}`, 'text');
  fs.symlinkSync(path.join(scratch.root, 'agents'), path.join(scratch.root, 'link'), 'junction');
  const at = (name: string) => path.join(scratch.root, 'link', name);
  const texts = { 'added.md': '', 'kept.md': 'new', 'new/a/b.md': 'b', 'gone.md': null, 'deep/gone.md': null };
  const planned = Object.entries(texts).map(([name, text]) => ({ realPath: realPathOf(at(name)), text }));

  const files = new ConfigFiles().again(planned);
  expect(['', 'new', 'new/a', 'deep', 'ne'].map((name) => files.list(at(name)))).toEqual([
    ['added.md', 'deep', 'kept.md', 'new'],
    ['a'],
    ['b.md'],
    [],
    [],
  ]);
  const asked = ['added.md', 'new', 'new/a', 'deep', 'gone.md', 'ne'];
  expect(asked.filter((name) => files.exists(at(name)))).toEqual(['added.md', 'new', 'new/a', 'deep']);
  expect(files.again(planned, () => false).list(at(''))).toEqual(['added.md', 'kept.md', 'new']);
});

test.each([
  ['U+FFFD itself', '61efbfbd', 'a\uFFFD', false],
  ['two marks', 'efbbbfefbbbf61', '\uFEFFa', false],
  ['UTF-16BE', 'feff0061', 'a', false],
  ['Latin-1', '61e9', 'a\uFFFD', true],
  ['Latin-1 after a mark', 'efbbbf61e9', 'a\uFFFD', true],
  ['UTF-16LE that is cut short', 'fffe610062', 'a\uFFFD', true],
])('a file with %s is read, and written only if no byte would be lost', (_, hex, text, isRefused) => {
  const [file, files] = [scratchForTest().write('notes.md', Buffer.from(hex, 'hex')), new ConfigFiles()];
  expect(files.text(file).text).toBe(text);
  expect(writeObstacle(file, files)).toEqual(isRefused ? expect.stringContaining('Save it as UTF-8') : undefined);
});
