import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { makeScratch } from '../../../e2e/support/scratch.ts';
import { leadsNowhere, writeStartScript } from './start-script.ts';

function launcherFor(folder: string) {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const [runtime, script] = [scratch.write(`${folder}/node.exe`, ''), scratch.write(`${folder}/dist/cli.cjs`, '')];
  const file = path.join(scratch.root, 'José', 'bin', 'tare.cmd');
  writeStartScript(file, 'A test.', { runtime, root: path.dirname(runtime), isElectron: false, appImage: null });
  return { file, runtime, script, text: fs.readFileSync(file, 'utf8') };
}

test.each([
  ['plain', /^[ -~\r\n]*$/],
  ['José/100% npm', /^[ -~\r\n]*$/],
  ['Programación', /^[ -~\r\n]* 65001 .*\r\nset .*ó.*\r\nset .*ó.*\r\n.*chcp.com %TARE_CODE_PAGE%[ -~\r\n]*$/],
])('a batch file for a Tare in %s is ASCII wherever cmd reads it in its own code page', (folder, form) => {
  const { file, runtime, text } = launcherFor(folder);
  expect(text).toMatch(form);
  expect(leadsNowhere(file)).toBe(false);
  fs.rmSync(runtime);
  expect(leadsNowhere(file)).toBe(true);
});

test.each([
  ['plain', false],
  ['José', true],
])("the first release's batch file for a Tare in %s is written anew: %s", (folder, isRewritten) => {
  const { file, runtime, script } = launcherFor(folder);
  fs.writeFileSync(file, `@echo off\r\nif not exist "${script}" (exit /b 127)\r\n"${runtime}" "${script}" %*\r\n`);
  expect(leadsNowhere(file)).toBe(isRewritten);
});
