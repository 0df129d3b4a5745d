// A gateway's entry is proven before it is written, and "connected" means that it works.
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { slimNotes } from '../../electron/engine/changes/slim.ts';
import { applyProven } from '../../electron/engine/write/proof.ts';
import { launcherFile } from '../../electron/slim/entry/launcher.ts';
import { NO_SLIM } from '../../shared/inventory/slim-settings.ts';
import { listingServer } from '../clients/configure.ts';
import { writeServer } from '../support/entries.ts';
import { BROWSER, guardedServer } from '../support/guarded-server.ts';
import { startKeyring } from '../support/keyring.ts';
import { remoteServer } from '../support/network.ts';
import { CLI, type Scratch, tare } from '../support/scratch.ts';
import { flagsFor, type Program, plainTool, Workbench } from '../support/workbench.ts';
import { CLAUDE_CODE, scratchForTest, serveArgs, startGateway } from './peer.ts';

const NAMES = ['get_note', 'list_notes', 'get_user'];
const NOTES = listingServer({ tools: NAMES.map(plainTool) });
const SLIM = ['slim', 'docs', '--mode=trim'];

function scratchFor(program: Program | 'cursor') {
  const scratch = scratchForTest();
  const flags = program === 'cursor' ? ['--client=cursor'] : flagsFor(program);
  const run = (...args: string[]) => tare(scratch, [...args, ...flags, '--counter=chars:4']);
  const connected = async () => {
    const { servers, problems } = JSON.parse((await run('list', '--connect', '--trust', '--json')).stdout);
    return { ...servers[0], problems: JSON.stringify(problems) };
  };
  return { scratch, run, connected };
}

/** A `tare` on the scratch's PATH, as a team's file needs. */
function installTare(scratch: Scratch): string {
  const file = scratch.write('bin/tare', `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`);
  fs.chmodSync(file, 0o755);
  scratch.env.PATH = `${path.dirname(file)}:${scratch.env.PATH}`;
  return file;
}

const teamFile = (scratch: Scratch, [command, ...args]: string[], env?: object) =>
  scratch.write('project/.mcp.json', { mcpServers: { docs: { command, args, env } } });

test('a server that cannot be reached is not slimmed, and the refusal has its own cause', async () => {
  const { scratch, run } = scratchFor('claude-code');
  const { url, close } = await remoteServer();
  close();
  for (const [target, cause] of [
    [url, /refused/i],
    [['sh', '-c', 'echo no licence >&2; exit 4'], /exited with status 4[\s\S]*no licence/],
  ] as const) {
    writeServer(scratch, 'claude-code', typeof target === 'string' ? target : [...target]);
    const before = scratch.snapshot();
    expect(await run(...SLIM)).toMatchObject({ status: 2, stderr: expect.stringMatching(cause) });
    expect(scratch.snapshot()).toEqual(before);
  }
});

test('a switch that needs the gateway is proven too', async () => {
  const { scratch, run } = scratchFor('cursor');
  const script = scratch.write('notes.sh', 'exec "$@"');
  scratch.write('home/.cursor/mcp.json', { mcpServers: { docs: { command: 'sh', args: [script, ...NOTES] } } });
  await run('list', '--connect');
  scratch.write(script, 'exit 4');
  expect(await run('off', 'docs', 'get_note')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('status 4'),
  });
  scratch.write(script, 'exec "$@"');
  expect(await run('off', 'docs', 'get_note')).toMatchObject({ status: 0 });
});

test.each([true, false])(
  'an edit of a slimmed entry is proven before it is written (switched on: %s)',
  async (enabled) => {
    const { scratch, run } = scratchFor('claude-code');
    const script = scratch.write('notes.sh', 'exec "$@"');
    const broken = scratch.write('broken.sh', 'exit 4');
    const file = writeServer(scratch, 'claude-code', ['sh', script, ...NOTES]);
    expect(await run(...SLIM)).toMatchObject({ status: 0 });
    const bench = new Workbench(scratch, 'claude-code');
    if (!enabled) await bench.apply([{ kind: 'server', name: 'docs', enabled }]);
    const starting = async (other: string) => {
      const edit = await bench.draftEdit('docs', (spec) =>
        spec.transport === 'stdio' ? { ...spec, args: spec.args.map((arg) => (arg === script ? other : arg)) } : spec,
      );
      return (await applyProven(bench.engine, bench.target, { changes: [edit], scope: 'user', consents: [] })).unproven;
    };
    const before = scratch.read(file);
    expect(await starting(broken)).toMatchObject([{ message: expect.stringContaining('status 4') }]);
    expect(scratch.read(file)).toBe(before);
    expect(await starting(scratch.write('moved.sh', 'exec "$@"'))).toEqual([]);
    expect(scratch.read(file)).toContain('moved.sh');
  },
);

test("a group keeps its name through a server's update", async () => {
  const { scratch, run } = scratchFor('claude-code');
  const file = writeServer(scratch, 'claude-code', NOTES);
  expect(await run('slim', 'docs', '--mode=group')).toMatchObject({ status: 0 });
  const { args } = JSON.parse(scratch.read(file) ?? '').mcpServers.docs;
  const listed = async (names: string[]) => {
    const server = listingServer({ tools: names.map(plainTool) });
    const peer = startGateway(scratch, [...args.slice(0, args.indexOf('--') + 1), ...server], {
      CLAUDE_PROJECT_DIR: scratch.project,
    });
    await peer.initialize(CLAUDE_CODE);
    return peer.list();
  };
  expect(await listed(NAMES)).toContain('note_user_read');
  expect(await listed([...NAMES, 'get_alert'])).toEqual(['get_alert', 'note_user_read', 'describe_tool']);
});

test.each(['HOME', 'CLAUDE_CONFIG_DIR'])(
  "a team's entry hides no name where the user's settings set %s",
  async (variable) => {
    const scratch = scratchForTest();
    installTare(scratch);
    const [args, env] = [serveArgs('search', NOTES), { [variable]: scratch.system }];
    scratch.write('project/.mcp.json', { mcpServers: { notes: { command: 'tare', args } } });
    const bench = new Workbench(scratch, 'claude-code');
    const notes = async () => slimNotes(await bench.load(), 'notes', { ...NO_SLIM, mode: 'search' }).join();
    expect(await notes()).not.toContain('keep their names');

    scratch.write('home/.claude/settings.json', { env, permissions: { deny: ['mcp__notes__get_user'] } });
    expect(await notes()).toMatch(new RegExp(`keep their names.*since ${variable} `));
    const peer = startGateway(scratch, args, { CLAUDECODE: '1', CLAUDE_PROJECT_DIR: scratch.project, ...env });
    await peer.initialize(CLAUDE_CODE);
    expect(await peer.list()).toEqual(NAMES);
  },
);

test("a team's entry needs trust and a `tare` on the client's PATH, whatever PATH it pins", async () => {
  const { scratch, run, connected } = scratchFor('claude-code');
  const noting = ['/bin/sh', '-c', 'echo "$PATH $HOME" > noted; exec "$@"', 'sh', ...NOTES];
  const file = teamFile(scratch, noting, { PATH: '/pinned', HOME: '/srv' });
  const before = scratch.read(file);
  expect(await run(...SLIM)).toMatchObject({ status: 2, stderr: expect.stringContaining('add --trust') });
  expect(scratch.read('project/noted')).toBeNull();
  expect(await run(...SLIM, '--trust')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not on the PATH'),
  });
  expect(scratch.read(file)).toBe(before);

  const installed = installTare(scratch);
  fs.rmSync(`${scratch.project}/noted`);
  expect(await run(...SLIM, '--trust')).toMatchObject({ status: 0 });
  expect(scratch.read('project/noted')).toBe('/pinned /srv\n');
  expect(scratch.read(file)).not.toContain(scratch.root);
  fs.rmSync(installed);
  expect(await connected()).toMatchObject({ state: 'failed', problems: expect.stringContaining('not on the PATH') });
});

test('a missing launcher is shown without connecting, and slimming again mends it', async () => {
  const { scratch, run, connected } = scratchFor('claude-code');
  const [command, ...args] = ['/home/elsewhere/.local/libexec/tare/tare', ...serveArgs('trim', NOTES)];
  scratch.write('home/.claude.json', { mcpServers: { notes: { command, args } } });
  const { stdout, stderr } = await run('list');
  expect(stdout + stderr).toMatch(/launcher \S+ is missing/);
  expect(await connected()).toMatchObject({
    state: 'failed',
    error: expect.stringContaining('tare slim notes --mode trim'),
  });
  await run('slim', 'notes', '--mode', 'trim');
  expect(scratch.read('home/.claude.json')).toContain(launcherFile(scratch.environment));
  expect(await connected()).toMatchObject({ state: 'connected', problems: '[]' });
});

test('trust in a server does not cover what a project later makes of its gateway', async () => {
  const scratch = scratchForTest();
  const bench = new Workbench(scratch, 'claude-code');
  const asked = async (program: string, flags: string[] = [], env?: object) => {
    teamFile(scratch, [program, ...serveArgs('trim', NOTES, flags)], env);
    return (await bench.inventory()).servers[0]?.untrusted?.details.join();
  };
  teamFile(scratch, NOTES);
  await bench.trusting();
  expect(await asked('tare')).toBeUndefined();
  expect(await asked(`${scratch.project}/tare`)).toContain(`${scratch.project}/tare`);
  expect(await asked('tare', ['--own', 'NODE_OPTIONS'], { NODE_OPTIONS: '-r ./mine' })).toContain('-r ./mine');
});

test("the last release's entry with a HOME of its own works, and hides no name", async () => {
  const scratch = scratchForTest();
  const args = serveArgs('search', NOTES);
  const listed = async (env: object) => {
    scratch.write('home/.claude.json', { mcpServers: { notes: { command: 'tare', args, env } } });
    const peer = startGateway(scratch, args, { CLAUDECODE: '1', CLAUDE_PROJECT_DIR: scratch.project, ...env });
    await peer.initialize(CLAUDE_CODE);
    return peer.list();
  };
  expect(await listed({})).toContain('execute');
  expect(await listed({ HOME: scratch.system })).toEqual(NAMES);
  installTare(scratch);
  const { tools, problems } = await (await new Workbench(scratch, 'claude-code').listed(NAMES)).inventory();
  expect(tools.filter(({ inside }) => inside)).toEqual([]);
  expect(problems).toMatchObject([{ message: expect.stringContaining('sets HOME') }]);
});

test("under Codex the gateway finds the keyring, with the entry's own client and scopes, and sign-out warns", async () => {
  const { scratch, run, connected } = scratchFor('codex');
  const redirect_uris = ['http://127.0.0.1/callback'];
  const grant_types = ['authorization_code', 'refresh_token'];
  const server = await guardedServer({
    clients: [
      {
        client_id: 'known',
        application_type: 'native',
        token_endpoint_auth_method: 'none',
        redirect_uris,
        grant_types,
      },
    ],
  });
  onTestFinished(server.close);
  onTestFinished(await startKeyring(scratch));
  scratch.env.BROWSER = BROWSER;
  const file = writeServer(scratch, 'codex', server.url, { scopes: ['tools'], oauth: { client_id: 'known' } });
  expect(await run(...SLIM)).toMatchObject({ status: 2, stderr: expect.stringContaining('tare sign-in docs') });
  expect((await run('sign-in', 'docs')).stdout).toContain('keyring');
  expect(await run(...SLIM)).toMatchObject({ status: 0 });
  const [entry] = (await new Workbench(scratch, 'codex').load()).setup.servers;
  expect(JSON.parse(entry?.gateway?.remote?.oauth ?? '')).toEqual({ clientId: 'known', scope: 'tools' });
  expect(scratch.read(file)).not.toContain(scratch.env.DBUS_SESSION_BUS_ADDRESS);
  expect(await connected()).toMatchObject({ state: 'connected', warnings: [] });

  const signedOut = await tare(scratch, ['sign-out', server.url, ...flagsFor('claude-code')]);
  expect(signedOut).toMatchObject({ status: 0, stderr: expect.stringContaining('docs in Codex') });
  // Only the gateway's entry knows the client by now. With no keyring, the tokens stay where it cannot get at them.
  scratch.env.TARE_KEYRING = 'off';
  expect(await run('sign-in', 'docs')).toMatchObject({ status: 3, stdout: expect.stringContaining('--token-file') });
});
