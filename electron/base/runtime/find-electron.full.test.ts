import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { npmVariables } from '../../../e2e/support/npm.ts';
import { makeScratch, REPOSITORY, type Scratch } from '../../../e2e/support/scratch.ts';
import { WITH_TYPESCRIPT } from '../../mcp/fixtures/connecting.ts';
import { electronFolderOf, findElectron } from './find-electron.ts';
import { ELECTRON_VERSION } from './own-download.ts';

const CONDA_COPY = 'project/node_modules/.cache/tare/electron-41.1.0/electron';
let scratch: Scratch;

beforeEach(() => {
  scratch = makeScratch();
  vi.spyOn(console, 'error').mockImplementation(() => {});
});
afterEach(() => {
  scratch.remove();
  vi.restoreAllMocks();
});

// With an empty PATH there is no micromamba, so nothing is fetched.
const find = (variables: Record<string, string> = {}) =>
  findElectron(
    { ...scratch.environment, platform: 'linux', variables: { ...scratch.env, PATH: scratch.home, ...variables } },
    scratch.project,
  );

function ownDownload() {
  scratch.write('project/node_modules/electron/package.json', {});
  scratch.write('project/node_modules/electron/path.txt', 'electron');
  return scratch.write('project/node_modules/electron/dist/electron', '');
}

/** Answers every request with one file, or with 404. */
async function mirrorOf(file: string | null) {
  const asked: unknown[] = [];
  const mirror = http.createServer((request, response) => {
    asked.push(request.url);
    response.writeHead(file === null ? 404 : 200).end(file ?? '');
  });
  onTestFinished(() => void mirror.close());
  await once(mirror.listen(0, '127.0.0.1'), 'listening');
  return { asked, variables: { ELECTRON_MIRROR: `http://127.0.0.1:${(mirror.address() as AddressInfo).port}/` } };
}

test('the override comes first, then the own download, then the copy from conda-forge', async () => {
  const conda = scratch.write(CONDA_COPY, '');
  expect(await find()).toBe(conda);
  const own = ownDownload();
  expect(await find()).toBe(own);
  const chosen = scratch.write('chosen/electron', '');
  expect(await find({ ELECTRON_OVERRIDE_DIST_PATH: '../chosen' })).toBe(chosen);
  expect(vi.mocked(console.error).mock.calls).toEqual([[expect.stringContaining('from conda-forge')]]);
});

test('an override that holds no Electron is an error, not a reason to look further', async () => {
  ownDownload();
  await expect(find({ ELECTRON_OVERRIDE_DIST_PATH: scratch.home })).rejects.toThrow(
    `${path.join(scratch.home, 'electron')} does not exist`,
  );
});

test('when both sources fail each cause is given, and once one has worked the download is not tried again', async () => {
  const { variables, asked } = await mirrorOf(null);

  // Electron's real installer, without any download that this checkout has made.
  const real = path.join(REPOSITORY, 'node_modules');
  for (const name of ['package.json', 'install.js', 'checksums.json']) {
    scratch.write(`project/node_modules/electron/${name}`, fs.readFileSync(path.join(real, 'electron', name)));
  }
  const withModules = {
    ...variables,
    NODE_PATH: [path.join(real, 'electron', 'node_modules'), real].join(path.delimiter),
  };

  await expect(find(withModules)).rejects.toThrow(/own download: .*404.*\n.*micromamba is not installed/);
  expect(fs.readdirSync(path.join(scratch.project, 'node_modules/.cache/tare'))).toEqual([]);
  const conda = scratch.write(CONDA_COPY, '');
  expect(await find({ ...withModules, HOME: scratch.system })).toBe(conda);
  expect(asked).toHaveLength(1);
});

test('an installed Tare gets the installer from npm, and keeps nothing that fails its checksum', async () => {
  const { variables, asked } = await mirrorOf('not Electron');
  // npm and Node alone, so that there is no micromamba.
  fs.symlinkSync(process.execPath, path.join(scratch.home, 'node'));
  fs.symlinkSync(path.join(path.dirname(process.execPath), 'npm'), path.join(scratch.home, 'npm'));

  await expect(find({ ...variables, ...(await npmVariables(scratch)) })).rejects.toThrow(/own download: .*checksum/);
  expect(asked).toEqual([expect.stringContaining(`electron-v${ELECTRON_VERSION}-`)]);
  expect(fs.readdirSync(scratch.environment.dataDir)).toEqual([]);
});

test('the folder of an executable is what the override would name', () => {
  expect(electronFolderOf('/e/dist/Electron.app/Contents/MacOS/Electron', 'darwin')).toBe('/e/dist');
  expect(electronFolderOf('C:\\e\\dist\\electron.exe', 'win32')).toBe('C:\\e\\dist');
});

test('a Node that cannot require a module, such as 21, is named as the cause', () => {
  const script = `import { runInstaller } from '${new URL('own-download.ts', import.meta.url)}'; await runInstaller('.', {});`;
  const args = ['--no-experimental-require-module', ...WITH_TYPESCRIPT, '--input-type=module', '-e', script];
  const { stderr } = spawnSync(process.execPath, args, { cwd: scratch.project, env: scratch.env, encoding: 'utf8' });
  expect(stderr).toMatch(/Error: its installer does not run on Node \d.*22\.12/);
});
