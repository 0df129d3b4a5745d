import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { makeScratch, type Scratch } from '../../../e2e/support/scratch.ts';
import { commandPlace, mendCommand, writeCommand } from './path-command.ts';
import { leadsNowhere } from './start-script.ts';

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
});
afterEach(() => scratch.remove());

const at = (name: string) => path.join(scratch.root, name);
const appIn = (folder: string) => ({
  runtime: scratch.write(`${folder}/tare-desktop`, ''),
  isElectron: true,
  root: at(`${folder}/resources/app.asar`),
  appImage: null,
});
const placeWith = (...folders: string[]) =>
  commandPlace({ ...scratch.environment, variables: { PATH: folders.map(at).join(path.delimiter) } });

test('it goes into a personal folder, one on the PATH if there is any', () => {
  expect(placeWith('system')).toEqual({ file: at('home/.local/bin/tare'), holds: 'nothing', isOnPath: false });
  expect(placeWith('system', 'home/bin/')).toEqual({ file: at('home/bin/tare'), holds: 'nothing', isOnPath: true });
});

test("somebody else's `tare` is neither hidden nor replaced, even as a link that leads nowhere", () => {
  const theirs = scratch.write('system/tare', 'theirs');
  expect(placeWith('home/bin', 'system')).toMatchObject({ file: theirs, holds: 'foreign' });
  fs.symlinkSync('/gone', at('home/tare'));
  for (const file of [theirs, at('home/tare')])
    expect(() => writeCommand(file, appIn('app'))).toThrow('leaves it alone');
  expect(scratch.read(theirs)).toBe('theirs');
});

test('it follows the app only once the old one has gone', () => {
  const [old, next] = [appIn("it's old"), appIn('next')];
  writeCommand(placeWith().file, old);
  mendCommand(placeWith(), next);
  expect(scratch.read(placeWith().file)).not.toContain(next.runtime);
  fs.rmSync(old.runtime);
  mendCommand(placeWith(), next);
  expect(scratch.read(placeWith().file)).toContain(next.runtime);
});

test('a batch file looks for the app, since it cannot see into the archive', () => {
  const app = appIn('100% Tare');
  writeCommand(at('tare.cmd'), app);
  const text = scratch.read('tare.cmd') ?? '';
  expect(text).toContain(`if not exist "${at('100%% Tare/tare-desktop')}"`);
  expect(leadsNowhere(at('tare.cmd'))).toBe(false);
  fs.rmSync(app.runtime);
  expect(leadsNowhere(at('tare.cmd'))).toBe(true);
});
