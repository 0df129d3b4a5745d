import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findElectron } from '../electron/base/runtime/find-electron.ts';
import { inShell, makeScratch } from './support/scratch.ts';

test("where Chromium's sandbox stops the real window, Tare prints the command that mends it, and the report", async () => {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const folder = path.dirname(await findElectron());
  Object.assign(scratch.env, { ELECTRON_OVERRIDE_DIST_PATH: folder, DISPLAY: ':none' });
  scratch.write('home/.claude.json', { mcpServers: { notes: { command: 'notes' } } });
  // With no id of its own a process is not root, and may make no user namespace, as on Ubuntu 24.04.
  const { status, stdout, stderr } = await inShell(scratch, 'ulimit -c 0; exec "$@"', ['open'], ['unshare', '--user']);

  const helper = /sudo chown root (.+) && sudo chmod 4755 \1\n/.exec(stderr)?.[1]?.replaceAll("'", '');
  expect(fs.realpathSync(helper ?? stderr)).toBe(fs.realpathSync(path.join(folder, 'chrome-sandbox')));
  expect([status, stdout]).toEqual([0, expect.stringContaining('notes')]);
});
