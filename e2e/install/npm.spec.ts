import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { chromium, expect } from '@playwright/test';
import { findElectron } from '../../electron/base/runtime/find-electron.ts';
import { npmVariables } from '../support/npm.ts';
import { REPOSITORY, type Scratch } from '../support/scratch.ts';
import { DISPLAY } from '../support/xvfb.ts';
import { findSwitch, test } from '../window/app.ts';
import { commandOf, expectDemo, expectMainJob, expectSqlite } from './installed.ts';

async function npmIn(scratch: Scratch, folder: string) {
  fs.mkdirSync(folder, { recursive: true });
  return commandOf('npm', folder, { ...scratch.env, ...(await npmVariables(scratch)) });
}

/** The checkout as it stands, committed or not. Packing there would rebuild the dist/ that other tests are running. */
async function copyOfCheckout(scratch: Scratch): Promise<string> {
  const copy = path.join(scratch.root, 'source');
  const files = (
    await commandOf('git', REPOSITORY, process.env)('ls-files', '-z', '--cached', '--others', '--exclude-standard')
  ).split('\0');
  for (const file of files.filter((file) => file && fs.existsSync(path.join(REPOSITORY, file)))) {
    fs.cpSync(path.join(REPOSITORY, file), path.join(copy, file));
  }
  return copy;
}

/** Runs `tare` as a person would, with an Electron that can also be driven. */
async function expectWindow(command: string, scratch: Scratch): Promise<void> {
  const driven = scratch.write(
    'driven/electron',
    `#!/bin/sh\nexec '${await findElectron()}' "$@" --remote-debugging-port=0\n`,
  );
  fs.chmodSync(driven, 0o755);
  const env = { ...DISPLAY, ...scratch.env, ELECTRON_OVERRIDE_DIST_PATH: path.dirname(driven) };
  const tare = spawn(command, ['--client=claude-code'], {
    cwd: scratch.project,
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const ended = once(tare, 'close');
  try {
    let printed = '';
    tare.stderr.on('data', (text) => {
      printed += text;
    });
    await expect.poll(() => printed).toMatch(/ws:\S+\n/);
    const [context] = (await chromium.connectOverCDP(printed.match(/ws:\S+/)?.[0] ?? '')).contexts();
    const page = context.pages()[0] ?? (await context.waitForEvent('page'));
    await expect(await findSwitch(page, 'read_graph')).not.toBeChecked();
  } finally {
    tare.kill();
    await ended;
  }
}

test('from the packed file, in an empty folder', async ({ scratch }) => {
  const source = await copyOfCheckout(scratch);
  fs.cpSync(path.join(REPOSITORY, 'dist'), path.join(source, 'dist'), { recursive: true });
  const [packed] = JSON.parse(await (await npmIn(scratch, source))('pack', '--json', '--ignore-scripts'));
  const tops = new Set(packed.files.map((file: { path: string }) => file.path.split('/')[0]));
  expect([...tops].sort()).toEqual(['LICENSE', 'README.md', 'dist', 'package.json']);
  expect(packed.size).toBeLessThan(5e6);

  const folder = path.join(scratch.root, 'empty');
  await (await npmIn(scratch, folder))('install', path.join(source, packed.filename));
  expect(fs.existsSync(path.join(folder, 'node_modules/electron'))).toBe(false);

  const command = path.join(folder, 'node_modules/.bin/tare');
  const tare = commandOf(command, scratch.project, scratch.env);
  await expectMainJob(tare, scratch);
  await expectDemo(tare);
  await expectSqlite(tare, scratch);
  await expectWindow(command, scratch);
});

test('from a git URL, into an empty prefix with -g', async ({ scratch }) => {
  // npm installs every dev dependency and builds, before it installs Tare.
  test.slow();
  const source = await copyOfCheckout(scratch);
  const git = commandOf('git', source, scratch.env);
  await git('init', '--quiet');
  await git('add', '--all');
  await git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '--quiet', '--message=Tare');

  await (await npmIn(scratch, path.join(scratch.root, 'empty')))('install', '-g', `git+file://${source}`);
  await expectMainJob(commandOf(path.join(scratch.root, 'global/bin/tare'), scratch.project, scratch.env), scratch);
});
