import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { makeScratch, type Scratch } from '../../../e2e/support/scratch.ts';
import { listServer } from '../../mcp/connect.ts';
import { optionsFor } from '../../mcp/fixtures/connecting.ts';
import type { ConnectResult } from '../../mcp/protocol/listing.ts';
import { guardedVariables, windowsProgram } from './programs.ts';
import { outputOf } from './run-program.ts';

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
});
afterEach(() => scratch.remove());

function program(file: string, body: string): string {
  const written = scratch.write(file, `#!/bin/sh\n${body}\n`);
  fs.chmodSync(written, 0o755);
  return written;
}

const planted = (file: string): string => program(file, `echo >> ${scratch.root}/ran`);

function start(command: string, PATH: string): Promise<ConnectResult> {
  const environment = { ...scratch.environment, variables: { ...scratch.env, PATH } };
  return listServer({ transport: 'stdio', command, args: [], env: {}, cwd: scratch.project }, optionsFor(environment));
}

test.each(['.', '', 'bin'])("with '%s' on the PATH, no file of the project runs for a bare name", async (entry) => {
  for (const name of ['server', 'runtime', 'ps']) planted(path.join('project', entry, name));
  program('own/server', 'runtime');
  program('own/runtime', "echo the user\\'s own >&2");
  const result = await start('server', `${entry}:${scratch.root}/own:/usr/bin:/bin`);
  expect(result).toMatchObject({ failure: { code: 'exited', stderr: ["the user's own"] } });
  expect(scratch.read('ran')).toBeNull();
});

test('a name that only the project has is not found, and its path runs it', async () => {
  planted('project/server');
  const message = expect.stringContaining('write ./server');
  expect(await start('server', '.')).toMatchObject({ failure: { code: 'not-found', message } });
  expect(scratch.read('ran')).toBeNull();
  await start('./server', '.');
  expect(scratch.read('ran')).not.toBeNull();
});

test("Tare's own tools are not taken from a relative folder either", async () => {
  const PATH = path.relative(process.cwd(), path.dirname(planted('project/npm')));
  await expect(outputOf('npm', [], { ...scratch.environment, variables: { PATH } }, 30_000)).rejects.toThrow(
    'npm is not installed',
  );
});

test('on Windows, cmd is kept out of the working folder, and taskkill is the system’s', () => {
  const variables = { Path: '.;"C:\\Program Files\\nodejs";;node_modules\\.bin;D:tools', SYSTEMROOT: 'E:\\Win' };
  expect(guardedVariables({ variables, platform: 'win32' })).toMatchObject({
    Path: 'C:\\Program Files\\nodejs',
    NoDefaultCurrentDirectoryInExePath: '1',
  });
  expect(windowsProgram('taskkill', { variables, platform: 'win32' })).toBe('E:\\Win\\System32\\taskkill.exe');
});
