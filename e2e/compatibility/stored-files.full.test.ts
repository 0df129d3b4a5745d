// `stored-1.json` is one of each file in format 1, by its path. It never changes: a new format gets a sample of its own.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { createSession } from '../../electron/desktop/session/session.ts';
import { readWindowState } from '../../electron/desktop/window-state.ts';
import { Vault } from '../../electron/mcp/sign-in/vault.ts';
import { MIRROR, scratchForTest, startGateway } from '../gateway/peer.ts';
import { clockAt, REPOSITORY, type Scratch, tare } from '../support/scratch.ts';
import { flagsFor } from '../support/workbench.ts';
import stored from './stored-1.json' with { type: 'json' };

const LOCAL = 'project/.claude/settings.local.json';

/** It holds the project's path, so it is spelled out here as format 1 defines it. */
function fingerprintIn({ project }: Scratch): string {
  const { command, args } = stored['project/.mcp.json'].mcpServers.notes;
  const env = { CLAUDECODE: '1', CLAUDE_PROJECT_DIR: project };
  const launch = { transport: 'stdio', command, args, env, cwd: project };
  return createHash('sha256')
    .update(JSON.stringify([project, launch]))
    .digest('hex')
    .slice(0, 32);
}

let scratch: Scratch;
const placed = (value: unknown) =>
  JSON.parse(JSON.stringify(value).replaceAll('{root}', scratch.root).replace('{fingerprint}', fingerprintIn(scratch)));

beforeEach(() => {
  scratch = scratchForTest();
  for (const [file, contents] of Object.entries(stored)) scratch.write(file, placed(contents));
  fs.copyFileSync(path.join(REPOSITORY, 'e2e/clients/listing-server.js'), path.join(scratch.project, 'notes.mjs'));
});

async function run(line: string, env = {}) {
  const { stdout } = await tare(
    scratch,
    [...line.split(' '), '--json', '--counter=chars:4', ...flagsFor('claude-code')],
    env,
  );
  return JSON.parse(stdout);
}
const named = (name: string) => (item: { name: string }) => item.name === name;
const withoutTracker = () => scratch.write('home/.claude.json', {});

test('settings.json gives back every choice, and keeps them all when it is written again', async () => {
  withoutTracker();
  await run('list --connect');
  const session = createSession(scratch.environment, {}, () => {});
  onTestFinished(() => session.close());
  const { inventory, recentProjects, preferences } = await session.getView({});
  const settings = placed(stored['tare/settings.json']);
  expect(inventory).toMatchObject({
    client: { version: '2.1.358' },
    counter: { id: 'chars:4' },
    model: { window: 128000 },
  });
  expect(inventory?.tools.find(named('get_note'))?.row).toBe('execute');
  expect([recentProjects, preferences]).toEqual([settings.recentProjects, settings.preferences[scratch.project]]);
  await session.setConnectAtLaunch({ enabled: true });
  expect(JSON.parse(scratch.read('tare/settings.json'))).toMatchObject({ ...settings, connectAtLaunch: true });
});

test('window.json gives back the size, the zoom and the page', () => {
  expect(readWindowState(scratch.environment.dataDir)).toEqual(stored['tare/window.json']);
});

test('trust.json starts its server unasked, and known-tools.json keeps new tools out', async () => {
  withoutTracker();
  expect((await run('list --connect')).servers).toMatchObject([{ state: 'connected', newTools: 'off', arrived: [] }]);
});

test('journal.json undoes each of its changes, and its marks let a tool come back as it was', async () => {
  await run('on notes add_note');
  expect(JSON.parse(scratch.read(LOCAL)).permissions).toEqual({
    allow: ['mcp__notes__add_note'],
    deny: ['mcp__notes__delete_note'],
  });
  await run('undo');
  for (const { summary } of stored['tare/journal.json'].entries.toReversed())
    expect(await run('undo')).toMatchObject({ summary });
  expect(scratch.read(LOCAL)).toBe(stored[LOCAL].replace(/, "deny": \[.*\]/, ''));
  expect(scratch.read('tare/known-tools.json')).toBeNull();
});

test('a change to a file in Latin-1 is undone once that is saved as UTF-8, and refused until then', async () => {
  const journal = placed(stored['tare/journal.json']);
  const [entry] = journal.entries;
  entry.files[0].encoding = 'bytes';
  scratch.write('tare/journal.json', { ...journal, entries: [entry] });
  const text = stored[LOCAL].replace('{', '{ "note": "café",');
  const refusal = async () => (await tare(scratch, ['undo'])).stderr;
  const file = scratch.write(LOCAL, Buffer.from(text, 'latin1'));
  expect(await refusal()).toContain(`${file} holds bytes that are not valid`);
  expect(fs.readFileSync(file, 'latin1')).toBe(text);
  fs.rmSync(file);
  expect(await refusal()).toContain('Restore it by hand');
  scratch.write(LOCAL, text);
  expect(await run('undo')).toMatchObject({ summary: entry.summary });
  expect(JSON.parse(scratch.read(LOCAL))).toMatchObject({
    note: 'café',
    permissions: { deny: ['mcp__notes__delete_note'] },
  });
});

test('pending.json is finished, and learnt/ adds its built-in', async () => {
  const { builtins } = await run('list');
  expect(builtins.find(named('WebFetch')).enabled).toBe(false);
  expect(fs.readdirSync(path.join(scratch.home, '.claude'))).toEqual(['settings.json']);
  expect(builtins.find(named('Sketch')).tokens).toBe(100);
});

test('.tare.json gives its budget and its counts, and both files their profiles', async () => {
  // Its entry pins no version, so its counts hold for 30 days from when they were taken.
  const then = clockAt(new Date('2027-01-10'));
  expect(await run('check --loaded --mcp-only --budget 16000', then)).toMatchObject({
    fromSnapshot: ['notes'],
    used: 22,
  });
  expect(await run('check', then)).toMatchObject({ verdict: 'under', budget: 16000, total: 'mcpUpfront' });
  expect((await run('profile list')).profiles).toMatchObject([{ name: 'core' }, { name: 'team' }]);
  withoutTracker();
  await run('profile use team --connect --edit-blocking-file');
  expect(JSON.parse(scratch.read(LOCAL)).permissions.deny).toEqual(['mcp__notes__add_note']);
});

test('sign-ins/ gives back the whole grant', async () => {
  const [, { grant }] = Object.entries(stored).find(([file]) => file.startsWith('tare/sign-ins/'));
  expect(await new Vault(scratch.environment).read(grant.url)).toEqual(grant);
});

test("a config's gateway entry starts, with every edit in it", async () => {
  const entry = [
    ...['serve', '--client', 'claude-code', '--server', 'mirror', '--mode', 'group', '--project', scratch.project],
    ...['--off', 'crash', '--unwrap', 'hang', '--group', 'get_note=lookup', '--row', 'get_note=execute'],
    ...['--describe', 'hang=Waits ~24~7bfor ever}', '--', ...MIRROR],
  ];
  const peer = startGateway(scratch, entry);
  await peer.initialize();
  expect(await peer.list()).toContainEqual(expect.stringMatching(/^lookup/));
  expect(peer.tools.find(named('hang')).description).toBe(['Waits $', '{for ever}'].join(''));
  expect(JSON.stringify(peer.tools)).not.toContain('crash');
  expect((await peer.call('get_note')).result.structuredContent.params.name).toBe('get_note');
});
