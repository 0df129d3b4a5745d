import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { makeScratch } from '../../e2e/support/scratch.ts';
import { editablePath } from './editable.ts';

test('a link to a config is followed, and an executable one is refused', () => {
  const scratch = makeScratch();
  onTestFinished(() => scratch.remove());
  const [real, link] = [scratch.write('dotfiles/codex.toml', ''), `${scratch.home}/config.toml`];
  fs.symlinkSync(real, link);
  expect(editablePath(link)).toBe(real);
  fs.chmodSync(real, 0o755);
  expect(() => editablePath(link)).toThrow(`${link} leads to ${real}, which is marked as executable`);
});
