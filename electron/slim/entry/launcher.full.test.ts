import { spawnSync } from 'node:child_process';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { CLI, makeScratch, type Scratch } from '../../../e2e/support/scratch.ts';
import manifest from '../../../package.json' with { type: 'json' };
import { launcherFile, mendLauncher, writeLauncher } from './launcher.ts';

let scratch: Scratch;
let file: string;
beforeEach(() => {
  scratch = makeScratch();
  file = launcherFile(scratch.environment);
  writeLauncher(scratch.environment);
});
afterEach(() => scratch.remove());

const run = (PATH: string) => spawnSync(file, ['--version'], { env: { ...scratch.env, PATH }, encoding: 'utf8' });
const move = (from: string) => scratch.write(file, scratch.read(file)?.replace(from, '/gone') ?? '');

test('the launcher needs nothing on the PATH', () => {
  expect(run('/nowhere').stdout.trim()).toBe(manifest.version);
});

test('it takes the Node on the PATH once its own has gone', () => {
  move(process.execPath);
  expect(run(scratch.env.PATH ?? '').stdout.trim()).toBe(manifest.version);
});

test('it says what to do once Tare has moved, and the next start of Tare mends it', () => {
  move(CLI);
  expect(run('/nowhere')).toMatchObject({ status: 127, stderr: expect.stringContaining('Open it once') });
  mendLauncher(scratch.environment);
  expect(run('/nowhere').stdout.trim()).toBe(manifest.version);
});
