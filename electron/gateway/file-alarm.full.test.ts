import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ConfigFiles } from '../files/config-files.ts';
import { afterFileEvents, FileAlarm } from './file-alarm.ts';

type At = (file: string) => string;

function watched() {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'tare-alarm-'));
  onTestFinished(() => fs.rmSync(root, { recursive: true }));
  const at: At = (file) => path.join(root, file);
  for (const folder of ['a/b', 'agents', 'dotfiles/one', 'dotfiles/two']) fs.mkdirSync(at(folder), { recursive: true });
  for (const file of ['a/b/rules', 'dotfiles/one/rules', 'dotfiles/two/rules']) fs.writeFileSync(at(file), '');
  fs.symlinkSync('one', at('dotfiles/current'));
  fs.symlinkSync('dotfiles/current/rules', at('linked'));
  fs.symlinkSync('dotfiles/later', at('dangling'));
  fs.linkSync(at('a/b/rules'), at('hard'));
  const files = new ConfigFiles();
  for (const file of ['a/b/rules', 'linked', 'dangling', 'no/such/rules']) files.text(at(file));
  files.list(at('agents'));
  const alarm = new FileAlarm(process.platform);
  const hasChanged = () => new Promise((resolve) => afterFileEvents(() => resolve(alarm.hasChanged(files))));
  return { at, files, hasChanged };
}

test.each<[string, (at: At) => void]>([
  ['a write in place', (at) => fs.writeFileSync(at('a/b/rules'), 'deny')],
  ['a write through a hard link', (at) => fs.writeFileSync(at('hard'), 'deny')],
  ['a file moved over it', (at) => fs.renameSync(at('dotfiles/two/rules'), at('a/b/rules'))],
  ['a folder above it moved away', (at) => fs.renameSync(at('a'), at('gone'))],
  ['a file in new folders', (at) => fs.cpSync(at('a/b'), at('no/such'), { recursive: true })],
  ['a new file in a listed folder', (at) => fs.writeFileSync(at('agents/new'), '')],
  ["a write to a link's target", (at) => fs.writeFileSync(at('dotfiles/one/rules'), 'deny')],
  ['a target that appears', (at) => fs.writeFileSync(at('dotfiles/later'), '')],
  [
    'a link on the way that is turned',
    (at) => {
      fs.symlinkSync('two', at('dotfiles/next'));
      fs.renameSync(at('dotfiles/next'), at('dotfiles/current'));
    },
  ],
])('it hears at once of %s', async (_change, change) => {
  const { at, hasChanged } = watched();
  expect(await hasChanged()).toBe(false);
  change(at);
  expect([await hasChanged(), await hasChanged()]).toEqual([true, true]);
});

test('it covers a file that is read later, and one in a folder that was made meanwhile', async () => {
  for (const file of ['later', 'no/such/rules']) {
    const { at, files, hasChanged } = watched();
    await hasChanged();
    files.text(at(file));
    fs.mkdirSync(path.dirname(at(file)), { recursive: true });
    expect(await hasChanged()).toBe(false);
    fs.writeFileSync(at(file), 'deny');
    expect(await hasChanged()).toBe(true);
  }
});

test.runIf(process.platform === 'linux')('it looks at no file while only their neighbours change', async () => {
  const { at, hasChanged } = watched();
  await hasChanged();
  const looks = vi.spyOn(fs, 'statSync');
  onTestFinished(() => looks.mockRestore());
  fs.writeFileSync(at('a/b/other'), '');
  expect([await hasChanged(), looks.mock.calls]).toEqual([false, []]);
});

test('where the system has no watch to give, it looks at the files', async () => {
  const watch = vi.spyOn(fs, 'watch').mockImplementation(() => {
    throw new Error('ENOSPC');
  });
  onTestFinished(() => watch.mockRestore());
  const { at, hasChanged } = watched();
  expect(await hasChanged()).toBe(false);
  fs.writeFileSync(at('a/b/rules'), 'deny');
  expect(await hasChanged()).toBe(true);
});
