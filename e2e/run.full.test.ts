// `tare run` with a script in the client's place. e2e/clients/run.test.ts has the real ones.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { Command } from 'commander';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { COMMANDS } from '../electron/cli/catalog.ts';
import { offerFor } from '../electron/cli/completion/candidates.ts';
import { findClient } from '../electron/clients/index.ts';
import { ConfigFiles } from '../electron/files/config-files.ts';
import { findRules } from '../electron/gateway/whose-rules.ts';
import { parseServe } from '../electron/slim/entry/command.ts';
import { CLI, makeScratch, type Scratch, tare } from './support/scratch.ts';
import { Workbench } from './support/workbench.ts';

const SECRET = 'sk-test-0123456789abcdefghij';
const LEAN = { overlay: true, servers: [{ name: 'notes', off: ['write'] }] };

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
  scratch.env.PATH = `${path.join(scratch.root, 'bin')}:${scratch.env.PATH}`;
  scratch.write('project/.tare.json', { profiles: { lean: LEAN } });
  scratch.write('home/.claude.json', { mcpServers: { notes: { command: 'notes' } } });
});
afterEach(() => scratch.remove());

function install(command: string, script: string, version = '2.1.358'): void {
  const text = `#!/bin/sh\n[ "$1" = --version ] && exec echo ${version}\n${script}\n`;
  fs.chmodSync(scratch.write(`bin/${command}`, text), 0o755);
}

function program(): Command {
  const root = new Command('tare');
  COMMANDS.run.declare(root.command('run'));
  return root;
}

const sessions = (): string[] => fs.readdirSync(path.join(scratch.root, 'tare', 'sessions'));

test("the person's settings are merged into a private file, which goes with the session", async () => {
  install('claude', 'printf "%s\\n" "$*"; stat -c %a "$4"; cat "$4"; exit 7');
  scratch.write('project/ci/own.json', { env: { TOKEN: SECRET }, permissions: { deny: ['Read(/keys/**)'] } });
  const before = scratch.snapshot();
  const args = ['--allowedTools', 'Read', '--settings', 'ci/own.json', 'a prompt'];
  const { status, stdout, stderr } = await tare(scratch, ['run', 'lean', '--', 'claude', ...args]);

  const [command, mode, ...settings] = stdout.split('\n');
  expect([status, mode]).toEqual([7, '600']);
  expect(command).toMatch(/^--allowedTools Read --settings \S+ a prompt$/);
  expect(JSON.parse(settings.join(''))).toEqual({
    env: { TOKEN: SECRET },
    permissions: { deny: [`Read(/${scratch.project}/ci/keys/**)`, 'mcp__notes__write'] },
  });
  expect(stderr).toMatch(/^Claude Code with the profile lean: at least ~[\d,]+ tokens.*1 server.*--connect.*\n$/);
  expect(sessions()).toEqual([]);
  expect(scratch.snapshot()).toEqual(before);
});

test('a signal reaches the client, and its end is the end of Tare', async () => {
  install('claude', 'echo ready; exec sleep 30');
  const child = spawn(process.execPath, [CLI, 'run', 'lean', '--', 'claude'], {
    cwd: scratch.project,
    env: scratch.env,
  });
  await once(child.stdout, 'data');
  child.kill('SIGTERM');
  // The output closes only once the client is gone too.
  expect(await once(child, 'close')).toEqual([null, 'SIGTERM']);
  expect(sessions()).toEqual([]);
});

test('what the config denies stays off, and what cannot be applied is said', async () => {
  install('codex', 'printf "%s\\n" "$@"', '0.177.3');
  const entry = `[mcp_servers.notes]\ncommand = "notes"\nenv = { TOKEN = "${SECRET}" }\ndisabled_tools = ["purge"]\n`;
  scratch.write('home/.codex/config.toml', entry);
  scratch.write('project/.codex/config.toml', '[mcp_servers.notes]\ndisabled_tools = ["read"]\n');
  scratch.write('project/AGENTS.md', 'Be brief.');
  const servers = [{ name: 'notes', on: ['purge'], off: ['write'] }];
  const items = { codex: { off: ['instructions:AGENTS.md'] } };
  scratch.write('project/.tare.json', { profiles: { lean: { servers, items } } });
  await new Workbench(scratch, 'codex').listed(['read', 'write', 'purge']);
  const { stdout, stderr } = await tare(scratch, ['run', 'lean', '--', 'codex']);

  expect(stdout).toBe('--no-daemon\n-c\nmcp_servers.notes.disabled_tools=["purge", "write", "read"]\n');
  expect(stderr).toMatch(/AGENTS\.md stays on, as it has no switch/);
  expect(stderr).toMatch(/Still off, as .*config\.toml has it off: notes\/purge/);
  expect(stderr).toContain('has not been told to trust this folder');
});

test('OpenCode 2 gets a server of its own, and keeps the inline config', async () => {
  install('opencode', 'printf "%s\\n" "$*" "$OPENCODE_CONFIG_CONTENT"', '2.2.5');
  const own = { mcp: { notes: { type: 'local', command: ['notes'] } }, permission: { bash: 'ask' } };
  const env = { OPENCODE_CONFIG_CONTENT: JSON.stringify(own) };
  const { stdout } = await tare(scratch, ['run', 'lean', '--', 'opencode', 'run', 'hi'], env);

  const [command, ...config] = stdout.split('\n');
  expect(command).toBe('run --standalone hi');
  expect(JSON.parse(config.join(''))).toEqual({ ...own, permission: { bash: 'ask', notes_write: 'deny' } });
});

test("a gateway that cannot read its session's settings hides no name", async () => {
  const client = findClient('claude-code');
  const command = parseServe(['--client', 'claude-code', '--server', 'notes', '--mode', 'group', '--', 'notes']);
  const environment = { ...scratch.environment, variables: { ...scratch.env, TARE_SESSION: scratch.root } };
  const caller = { name: 'claude-code', version: '2.1.358' };
  const found = findRules({ client, read: await client.reader() }, caller, command, {
    environment,
    files: new ConfigFiles(),
  });
  expect(found.doubt).toMatch(/session.*cannot be read/);
});

test('an overlay is saved by names, and History calls its use by its own', async () => {
  await new Workbench(scratch, 'claude-code').listed(['read', 'write']);
  const profile = (words: string) => tare(scratch, ['profile', ...words.split(' '), '--client-version=2.1.358']);
  expect((await profile('save quiet --off notes/wrote')).stderr).toMatch(/Nearest: .*notes\/write/);
  await profile('save quiet --off notes/read WebSearch');
  await profile('use quiet');
  await profile('use lean');
  expect(JSON.parse(scratch.read('project/.claude/settings.local.json')).permissions.deny).toEqual([
    'mcp__notes__write',
  ]);
  expect((await tare(scratch, ['history'])).stdout).toMatch(/Used the profile lean.*Used the profile quiet/s);
});

test('the shell completes profiles and clients, though no one client is evident', async () => {
  scratch.write('home/.codex/config.toml', '');
  const offered = async (...words: string[]): Promise<string[]> => {
    const offer = await offerFor(program(), ['run', ...words, ''], scratch.environment);
    return Array.isArray(offer) ? offer.map(({ word }) => word) : [];
  };
  expect(await offered()).toEqual(['lean']);
  expect(await offered('lean', '--')).toEqual(['claude', 'opencode', 'codex']);
});

test('bad input starts nothing, and names the next step', async () => {
  install('claude', 'echo started');
  const cases: [string, RegExp][] = [
    ['lena -- claude', /no profile named "lena"\. Nearest: lean/],
    ['lean -- vim', /"vim" is no client.*claude, opencode and codex/],
    ['lean -- codex', /codex was not found\. Install Codex/],
    ['lean claude --model opus', /takes no --model.*go after it/],
    ['lean -- claude --bg', /with --bg.*tare profile use/],
    ['lean -- claude --settings {"model":5}', /--settings: .*model.*Mend/],
  ];
  for (const [words, message] of cases) {
    const { status, stdout, stderr } = await tare(scratch, ['run', ...words.split(' ')]);
    expect([status, stdout]).toEqual([2, '']);
    expect(stderr).toMatch(message);
  }
});
