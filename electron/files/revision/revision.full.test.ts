import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { commitAll, git } from '../../../e2e/support/git.ts';
import { makeScratch, type Scratch } from '../../../e2e/support/scratch.ts';
import { ConfigFiles } from '../config-files.ts';
import { Git } from './git.ts';
import { Revision } from './revision.ts';

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
});
afterEach(() => scratch.remove());

const at = (name: string): string => path.join(scratch.project, name);
const put = (name: string, contents: string | Uint8Array): string => scratch.write(at(name), contents);
const remove = (name: string): void => fs.rmSync(at(name), { recursive: true });
const link = (name: string, target: string): void => fs.symlinkSync(target, at(name));

function open(name: string, root = scratch.project) {
  const own = new Git(root, scratch.environment);
  const revision = new Revision(own, own.commitOf(name));
  const files = new ConfigFiles().on(revision);
  return { revision, files, text: (file: string) => files.text(path.resolve(root, file)).text };
}

/** All that a reader can learn of a folder. */
function walk(files: ConfigFiles, folder: string): object[] {
  return files
    .list(folder)
    .filter((name) => name !== '.git')
    .flatMap((name) => {
      const file = path.join(folder, name);
      const { text, encoding, unreadable } = files.text(file);
      const found = { file, text, encoding, unreadable, real: files.realPathOf(file), exists: files.exists(file) };
      const size = text === null ? null : files.sizeOf(file);
      const kind = { isPlain: files.isPlainFile(file), isFolder: files.exists(file + path.sep) };
      return [{ ...found, ...kind, size }, ...walk(files, file)];
    });
}

test('a revision reads as the work tree did when it was checked out', () => {
  for (const name of [
    'same.md',
    'edited.md',
    'gone/deep/a.md',
    'to-link/a.md',
    'to-folder',
    'to-file/a',
    'a-b',
    'a/b',
    'a0',
  ])
    put(name, `old ${name}`);
  for (const name of ['ü "q"\t\n.md', '😀/x.md', '\uFF21/x.md', 'unstaged.md', 'deleted.md', '-dash']) put(name, name);
  put('wide.json', Buffer.from('\uFEFF{"a":1}', 'utf16le'));
  put('empty.md', '');
  scratch.write('home/outside.md', 'outside');
  link('moved-link', 'edited.md');
  link('gone-link', 'gone/deep');
  link('out', '../home/outside.md');
  link('nowhere', 'came.md');
  const base = commitAll(scratch);
  const before = walk(new ConfigFiles(), scratch.project);

  for (const name of ['gone', 'to-link', 'to-folder', 'to-file', 'moved-link', 'gone-link', '😀']) remove(name);
  for (const name of [
    'edited.md',
    'came.md',
    'new/a.md',
    'new/b.md',
    'to-folder/a',
    'to-file',
    'wide.json',
    'empty.md',
  ])
    put(name, 'new');
  put('ü "q"\t\n.md', 'new');
  link('to-link', 'new');
  link('moved-link', 'same.md');
  commitAll(scratch);
  put('unstaged.md', 'not staged');
  remove('deleted.md');
  put('intended.md', 'new');
  git(scratch, 'add', '--intent-to-add', 'intended.md');

  const { files, text } = open(base);
  expect(walk(files, scratch.project)).toEqual(before);
  expect(['to-link/b.md', 'new/a.md', 'to-folder/a'].map(text)).toEqual([null, null, null]);
  expect(files.exists(at('new'))).toBe(false);
});

test('what git does not track is the same on both sides, also in a folder that came later', () => {
  put('.gitignore', '*.local.json\n');
  put('later-ignored.md', 'tracked');
  const base = commitAll(scratch);
  put('.claude/settings.json', '{}');
  put('.claude/settings.local.json', 'mine');
  commitAll(scratch);
  git(scratch, 'rm', '--cached', 'later-ignored.md');
  put('later-ignored.md', 'untracked');
  put('notes/draft.md', 'draft');
  const { files, text } = open(base);
  expect(files.list(at('.claude'))).toEqual(['settings.local.json']);
  expect(['.claude/settings.local.json', 'notes/draft.md', 'later-ignored.md'].map(text)).toEqual([
    'mine',
    'draft',
    'tracked',
  ]);
});

test('links that lead in a circle, and a link from outside into the checkout', () => {
  put('skills/a.md', 'old');
  link('one', 'two');
  link('two', 'one');
  link('deeper', 'deeper/deeper');
  const base = commitAll(scratch);
  put('skills/a.md', 'new');
  fs.symlinkSync(at('skills'), path.join(scratch.home, 'skills'));
  expect(['one', 'deeper', '../home/skills/a.md'].map(open(base).text)).toEqual([null, null, 'old']);
});

test('line ends are those that a checkout would have, and a commit that changes them is a change', () => {
  put('.gitattributes', 'turned-*.md text eol=crlf\n');
  for (const name of ['turned-same.md', 'turned-edited.md']) put(name, 'a\r\nb\r\n');
  put('converted.md', 'a\nb\n');
  const base = commitAll(scratch);
  put('turned-edited.md', 'c\r\n');
  put('converted.md', 'a\r\nb\r\n');
  commitAll(scratch);
  const { text } = open(base);
  expect(['turned-same.md', 'turned-edited.md', 'converted.md'].map(text)).toEqual([
    'a\r\nb\r\n',
    'a\r\nb\r\n',
    'a\nb\n',
  ]);
});

test('no filter, textconv, monitor or hook runs, nothing is written, and a filtered file that changed is unread', () => {
  const ran = path.join(scratch.root, 'ran');
  const program = scratch.write('program', `#!/bin/sh\ntouch "${ran}"\ntr a-z n-za-m\n`);
  fs.chmodSync(program, 0o755);
  for (const key of ['filter.x.clean', 'filter.x.smudge', 'diff.x.textconv']) git(scratch, 'config', key, program);
  put('.gitattributes', '*.md filter=x diff=x\n');
  for (const name of ['same.md', 'edited.md']) put(name, 'plain');
  const base = commitAll(scratch);
  put('edited.md', 'other');
  commitAll(scratch);
  for (const key of ['core.fsmonitor', 'diff.external']) git(scratch, 'config', key, program);
  for (const hook of ['post-index-change', 'reference-transaction'])
    fs.cpSync(program, at(`.git/hooks/${hook}`), { recursive: true });
  put('same.md', 'plain');
  fs.rmSync(ran);
  const before = scratch.snapshot();

  const { revision, text } = open(base);
  expect(['same.md', 'edited.md'].map(text)).toEqual(['plain', null]);
  expect([...revision.unread]).toEqual([[at('edited.md'), expect.stringContaining('filter')]]);
  expect(scratch.snapshot()).toEqual(before);
});

test('a submodule is read where it has not moved, missing where it came later, and unread otherwise', () => {
  const inner = (name: string) => ({ project: at(name), env: scratch.env });
  const publish = (name: string, text: string): void => {
    put(`${name}/a.md`, text);
    git(inner(name), 'init');
    commitAll(inner(name));
  };
  publish('kept', 'kept');
  publish('moved', 'old');
  const base = commitAll(scratch);
  publish('moved', 'new');
  publish('later', 'later');
  commitAll(scratch);
  const { revision, text } = open(base);
  expect(['kept/a.md', 'later/a.md'].map(text)).toEqual(['kept', null]);
  expect(revision.unread.size).toBe(0);
  text('moved/a.md');
  expect([...revision.unread.keys()]).toEqual([at('moved')]);
});

test('what a sparse checkout leaves out is missing on both sides', () => {
  put('in/a.md', 'in');
  put('out/a.md', 'out');
  commitAll(scratch);
  git(scratch, 'sparse-checkout', 'set', 'in');
  const { files, text } = open('HEAD');
  expect([files.list(scratch.project), text('out/a.md')]).toEqual([['.git', 'in'], null]);
});

test('a partial clone fetches nothing, and says what to do', () => {
  put('a.md', 'old');
  const base = commitAll(scratch);
  put('a.md', 'new');
  commitAll(scratch);
  git(scratch, 'config', 'uploadpack.allowFilter', 'true');
  const clone = { project: path.join(scratch.root, 'clone'), env: scratch.env };
  git(scratch, 'clone', '--filter=blob:none', `file://${scratch.project}`, clone.project);
  expect(() => open(base, clone.project).text('a.md')).toThrow(/partial clone.*git fetch --refetch --no-filter/);
  git(clone, 'fetch', '--refetch', '--no-filter', '--no-auto-gc');
  expect(open(base, clone.project).text('a.md')).toBe('old');
});
