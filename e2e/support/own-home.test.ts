import os from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { environmentOf } from '../../electron/base/environment.ts';
import { homeVariables } from '../../electron/base/home-variables.ts';
import { refuseRealHome } from './own-home.ts';
import { makeScratch, tare } from './scratch.ts';

test('on Windows, HOME alone is no scratch home, nor is one with the real AppData', () => {
  const real = environmentOf({ home: 'C:\\Users\\me', cwd: 'C:\\', variables: {}, platform: 'win32' });
  const scratch = homeVariables('C:\\scratch', 'win32');
  expect(() => refuseRealHome(scratch, real)).not.toThrow();
  expect(() => refuseRealHome({ HOME: scratch.HOME }, real)).toThrow('USERPROFILE is not set');
  expect(() => refuseRealHome({ ...scratch, APPDATA: 'c:/users/me/appdata/roaming' }, real)).toThrow('APPDATA');
});

test('the command line is not started on the real home', () => {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  expect(() => tare(scratch, ['--version'], homeVariables(os.homedir(), process.platform))).toThrow('real home');
});
