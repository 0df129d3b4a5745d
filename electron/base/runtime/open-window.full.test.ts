import fs from 'node:fs';
import path from 'node:path';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { makeScratch, REPOSITORY } from '../../../e2e/support/scratch.ts';
import { openWindow } from './open-window.ts';

const scratch = makeScratch();
afterAll(() => scratch.remove());

const script = (name: string, body: string) =>
  fs.chmodSync(scratch.write(`bin/${name}`, `#!/bin/sh\n${body}\n`), 0o755);

/** Opens the window with a script in Electron's place, to see what Electron would be given. */
function openWith(body: string, args: string[] = []) {
  script('electron', body);
  const bin = path.join(scratch.root, 'bin');
  const PATH = `${bin}${path.delimiter}${scratch.env.PATH}`;
  const variables = { ...scratch.env, PATH, ELECTRON_OVERRIDE_DIST_PATH: bin, ELECTRON_RUN_AS_NODE: '1' };
  return openWindow(args, { ...scratch.environment, platform: 'linux', variables });
}

test('Electron gets the app, the arguments and the folder, and its status comes back', async () => {
  expect(await openWith('printf "%s\\n" "[$ELECTRON_RUN_AS_NODE]" "$@" > seen; exit 5', ['--project', 'a b'])).toBe(5);
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const expected = ['[]', path.resolve(REPOSITORY), '--project', 'a b', ...asRoot, ''];
  expect(scratch.read('project/seen')?.split('\n')).toEqual(expected);
});

test('a signal is passed on', async () => {
  const status = openWith('touch up; exec sleep 60');
  await vi.waitUntil(() => scratch.read('project/up') !== null, { timeout: 30_000 });
  process.emit('SIGHUP', 'SIGHUP');
  expect(await status).toBe(129);
});

test('missing libraries are named, with the command that installs them', async () => {
  const printed = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => printed.mockRestore());
  script('ldd', 'printf "\\tlibc.so.6 => /lib/libc.so.6\\n\\tlibnss3.so => not found\\n"');
  expect(await openWith('exit 127')).toBe(127);
  expect(printed.mock.calls.join('\n')).toMatch(/not installed: libnss3\.so\.\n.*\n.*apt-get satisfy .*libnss3/);
});
