// What the machine can do to a command: each is one sentence and status 2, and a write keeps who may read a file.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { inShell, makeScratch, type Scratch, tare } from './support/scratch.ts';
import { flagsFor } from './support/workbench.ts';

const FLAGS = [...flagsFor('codex'), '--counter=chars:4'];
const OFF = ['off', 'a', '--scope=user', ...FLAGS];
const CONFIG = 'home/.codex/config.toml';
const TEXT = '[mcp_servers.a]\r\n\tcommand = "a" \n';
const OWN_MOUNTS = ['unshare', '--map-root-user', '--mount'];
/** In it even root has only an owner's rights. */
const NO_PRIVILEGE = ['unshare', '--user'];
const isRoot = process.getuid?.() === 0;

let scratch: Scratch;
let config: string;
beforeEach(() => {
  scratch = makeScratch();
  config = scratch.write(CONFIG, TEXT);
});
afterEach(() => scratch.remove());

const IN_TMPFS = 'mkdir "$TARE_HOME" && mount -t tmpfs -o size=16k';

test.each([
  ['a deleted working folder', 'mkdir x && cd x && rmdir ../x && "$@"', OFF, [], /^The working folder is no longer/],
  [
    'the same for the gateway',
    'mkdir x && cd x && rmdir ../x && "$@"',
    ['serve', '--', 'a'],
    [],
    /^The working folder/,
  ],
  ['an export to a full disk', '"$@" > /dev/full', ['list', '--format=csv', ...FLAGS], [], /output: the disk is full/],
  ['a verdict to a full disk', '"$@" > /dev/full', ['check', '--budget=1', ...FLAGS], [], /output: the disk is full/],
  [
    'a closed own folder',
    'mkdir -m 555 "$TARE_HOME" && "$@"',
    OFF,
    NO_PRIVILEGE,
    /own folder.*denied.*No file was changed/,
  ],
  [
    'an own folder on a read-only disk',
    `${IN_TMPFS},ro none "$TARE_HOME" && "$@"`,
    OFF,
    OWN_MOUNTS,
    /own folder.*read-only/,
  ],
  [
    'an own folder on a full disk',
    `${IN_TMPFS} none "$TARE_HOME" && head -c 16k /dev/zero > "$TARE_HOME/full" && "$@"`,
    OFF,
    OWN_MOUNTS,
    /own folder.*the disk is full.*No file was changed\. Free some space/,
  ],
  ['a file in the place of the own folder', 'touch "$TARE_HOME" && "$@"', OFF, [], /own folder.*Move that away/],
])('%s', async (_name, script, args, wrapper, sentence) => {
  const { status, stderr } = await inShell(scratch, script, args, wrapper);
  expect(stderr).toMatch(sentence);
  expect(stderr).toMatch(/^.*\.\n$/);
  expect([status, scratch.read(CONFIG)]).toEqual([2, TEXT]);
});

test('a failure before any command is JSON too, and one that cannot be told still has its status', async () => {
  const { stdout } = await inShell(scratch, 'mkdir x && cd x && rmdir ../x && "$@"', [...OFF, '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ errorCode: 'usage' });
  expect((await inShell(scratch, '"$@" > /dev/full 2>&1', ['list', ...FLAGS])).status).toBe(2);
});

const accessOf = (file: string) =>
  execFileSync('getfacl', ['--numeric', '--absolute-names', file], { encoding: 'utf8' });

test.each([
  ['its own ACL', () => execFileSync('setfacl', ['-m', 'u:4321:rw', config])],
  ["none of its folder's", () => execFileSync('setfacl', ['-d', '-m', 'u:4321:rw', path.dirname(config)])],
  ...(isRoot ? [['its owner', () => fs.chownSync(config, 4321, 4322)] as const] : []),
])('through a switch and its undo, a config keeps %s', async (_name, arrange) => {
  fs.chmodSync(config, 0o600);
  arrange();
  const access = accessOf(config);
  expect(await tare(scratch, OFF)).toMatchObject({ status: 0, stderr: '' });
  expect([scratch.read(CONFIG), accessOf(config)]).toEqual([`${TEXT}\tenabled = false\n`, access]);
  await tare(scratch, ['undo']);
  expect([scratch.read(CONFIG), accessOf(config)]).toEqual([TEXT, access]);
});

// Only root can give a file away, to set this up.
test.runIf(isRoot)('a config whose owner could not be kept is refused', async () => {
  fs.chownSync(config, 4321, 4322);
  const before = scratch.snapshot();
  const run = await inShell(scratch, '"$@"', OFF, ['setpriv', '--bounding-set=-chown']);
  expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining('config.toml would lose its owner') });
  expect(scratch.snapshot()).toEqual(before);
});
