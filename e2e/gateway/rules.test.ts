import fs from 'node:fs';
import path from 'node:path';
import { stringify } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { slimNotes } from '../../electron/engine/changes/slim.ts';
import { serveArguments } from '../../electron/slim/entry/command.ts';
import { NO_SLIM } from '../../shared/inventory/slim-settings.ts';
import type { Scratch } from '../support/scratch.ts';
import { type Program, Workbench } from '../support/workbench.ts';
import {
  CLAUDE_CODE,
  gateway,
  LIST_CHANGED,
  MIRROR,
  type Peer,
  scratchForTest,
  serveArgs,
  startGateway,
  textOf,
} from './peer.ts';

const OPENCODE = { name: 'opencode', version: '1.19.5' };
const WRAPPED = ['execute', 'search'];
const LOCAL = 'project/.claude/settings.local.json';

const header = (lines: string) => `---\ndescription: Mind **get_note** and *e*\n${lines}\n---\nUse mcp__notes__hang.\n`;
const hooks = (event: string, matcher?: string, action: object = { type: 'command', command: 'vet' }) => ({
  hooks: { [event]: [{ matcher, hooks: [action] }] },
});

async function namesFor(peer: Peer, clientInfo: object): Promise<string[]> {
  await peer.initialize(clientInfo);
  return (await peer.list()).sort();
}

async function expectNamesKept(peer: Peer, clientInfo: object, reason: string): Promise<void> {
  expect(await namesFor(peer, clientInfo)).toHaveLength(8);
  await peer.list();
  peer.child.stdin.end();
  await peer.status;
  expect(peer.stderr.match(/keep their names.*/g)).toEqual([expect.stringContaining(reason)]);
}

test.each(['group', 'search'])('in %s, a deny written by hand holds from the very next call', async (mode) => {
  const scratch = scratchForTest();
  const peer = gateway(scratch, mode, MIRROR);
  await namesFor(peer, CLAUDE_CODE);
  const params = await peer.wayTo('delete_note', {});
  expect((await peer.request('tools/call', params)).result.isError).toBeUndefined();

  scratch.write(LOCAL, { permissions: { deny: ['mcp__notes__delete_note'] } });
  expect((await peer.request('tools/call', params)).result.isError).toBe(true);
  expect((await peer.request('tools/call', { name: 'delete_note' })).result.isError).toBe(true);
  await peer.list();
  expect(JSON.stringify(peer.tools)).not.toMatch(/delete/);
  if (mode === 'search')
    expect(textOf(await peer.call('search', { query: 'delete note' }))).not.toContain('delete_note');
  expect(scratch.read('project/heard')?.match(/delete_note/g)).toHaveLength(1);

  scratch.write(LOCAL, {});
  expect((await peer.request('tools/call', params)).result.isError).toBeUndefined();
});

test('a new ask rule makes a tool its own, and the client is told without asking', async () => {
  const scratch = scratchForTest();
  const peer = gateway(scratch, 'search', MIRROR);
  expect(await namesFor(peer, CLAUDE_CODE)).toEqual(WRAPPED);
  const wrapped = await peer.wayTo('update_note', {});
  scratch.write('home/.claude/settings.json', {
    permissions: { allow: ['mcp__notes'], ask: ['mcp__notes__update_note'] },
  });
  await peer.heard(({ method }) => method === LIST_CHANGED);
  expect((await peer.list()).sort()).toEqual([...WRAPPED, 'update_note']);
  expect((await peer.request('tools/call', wrapped)).result.isError).toBe(true);
  expect(fs.existsSync(scratch.environment.dataDir)).toBe(false);
});

test('it hides no name for another client, and what the entry has off stays off', async () => {
  const scratch = scratchForTest();
  await expectNamesKept(
    gateway(scratch, 'search', MIRROR),
    { name: 'grok-shell-notes', version: '1.0.41' },
    'grok-shell',
  );
  expect(await namesFor(gateway(scratch, 'search', MIRROR, ['--off', 'hang']), OPENCODE)).not.toContain('hang');
  expect(await namesFor(gateway(scratch, 'search', MIRROR, ['--off', '*']), OPENCODE)).toEqual([]);
});

test('it hides no name while a config is broken', async () => {
  const scratch = scratchForTest();
  const file = scratch.write(LOCAL, '{"permissions": {"deny": [');
  await expectNamesKept(gateway(scratch, 'search', MIRROR), CLAUDE_CODE, file);
});

test.each([
  ['group', 'deny'],
  ['group', 'ask'],
  ['search', 'deny'],
  ['search', 'ask'],
])(
  'in %s, a wrapper under %s keeps its operations from the model while the gateway is in doubt',
  async (mode, rule) => {
    const scratch = scratchForTest();
    const peer = gateway(scratch, mode, MIRROR);
    await namesFor(peer, CLAUDE_CODE);
    const { name } = await peer.wayTo('get_note', {});
    const rules = (kind: string) =>
      scratch.write('home/.claude/settings.json', { permissions: { [kind]: [`mcp__notes__${name}`] } });
    scratch.write(LOCAL, '{"permissions": {"deny": [');
    rules('allow');
    expect(await peer.list()).toContain('get_note');
    rules(rule);
    expect(await peer.list()).not.toContain('get_note');
    expect(peer.tools.map((tool) => tool.name).includes('delete_note')).toBe(mode === 'group');
    await peer.request('tools/call', { name: 'get_note' });
    await peer.request('tools/call', { name, arguments: { action: 'get_note' } });
    expect(scratch.read('project/heard')).not.toContain('get_note');
  },
);

test("without Claude Code's word, the project is the one in --project, or whose own file has the entry", async () => {
  const scratch = scratchForTest();
  const args = serveArgs('search', MIRROR);
  const mcpServers = { notes: { command: 'tare', args } };
  scratch.write('home/.claude.json', { mcpServers });
  await expectNamesKept(startGateway(scratch, args), CLAUDE_CODE, 'which project');

  scratch.write(LOCAL, { permissions: { ask: ['mcp__notes__hang'] }, enableAllProjectMcpServers: true });
  const told = startGateway(scratch, serveArgs('search', MIRROR, ['--project', scratch.project]), {}, scratch.home);
  expect(await namesFor(told, CLAUDE_CODE)).toEqual(['execute', 'hang', 'search']);
  scratch.write('project/.mcp.json', { mcpServers });
  expect(await namesFor(startGateway(scratch, args), CLAUDE_CODE)).toEqual(['execute', 'hang', 'search']);
});

function openCode(scratch: Scratch, keys: object, cwd?: string): Peer {
  const args = serveArgs('search', MIRROR, [], 'opencode');
  scratch.write('home/.config/opencode/opencode.json', {
    mcp: { notes: { type: 'local', command: ['tare', ...args], ...keys } },
  });
  return startGateway(scratch, args, {}, cwd);
}

test('the working folder is the project, unless the entry names a folder of its own', async () => {
  const scratch = scratchForTest();
  scratch.write('project/opencode.json', { permission: { notes_hang: 'ask' } });
  expect(await namesFor(openCode(scratch, {}), OPENCODE)).toEqual(['execute', 'hang', 'search']);
  const elsewhere = path.dirname(scratch.write('elsewhere/file', ''));
  await expectNamesKept(openCode(scratch, { cwd: elsewhere }, elsewhere), OPENCODE, 'which project');
});

test("a config that does not hold the entry is not taken for Codex's", async () => {
  const peer = startGateway(scratchForTest(), serveArgs('search', MIRROR, [], 'codex'));
  await expectNamesKept(peer, { name: 'codex-mcp-client', version: '0.177.3' }, 'which project');
});

test.each([
  ['cursor', 'cursor-vscode', 'home/.cursor/mcp.json', 'inside Cursor'],
  ['windsurf', 'windsurf-client', 'home/.codeium/windsurf/mcp_config.json', 'whose hooks apply'],
])('it hides no name in %s, whose rules it cannot all read', async (client, name, file, reason) => {
  const scratch = scratchForTest();
  const args = serveArgs('search', MIRROR, [], client);
  scratch.write(file, { mcpServers: { notes: { command: 'tare', args } } });
  await expectNamesKept(startGateway(scratch, args), { name, version: '1.0.0' }, reason);
});

test('a skill or a hook that is written during a session holds from the very next call', async () => {
  const scratch = scratchForTest();
  const peer = gateway(scratch, 'search', MIRROR);
  await namesFor(peer, CLAUDE_CODE);
  const [deleting, getting] = [await peer.wayTo('delete_note', {}), await peer.wayTo('get_note', {})];
  scratch.write('project/.claude/skills/careful/SKILL.md', header('disallowed-tools: mcp__notes__delete_note'));
  expect((await peer.request('tools/call', deleting)).result.isError).toBe(true);
  expect((await peer.request('tools/call', getting)).result.isError).toBeUndefined();
  scratch.write(LOCAL, hooks('PreToolUse', 'mcp__.*'));
  expect((await peer.request('tools/call', getting)).result.isError).toBe(true);
});

test('for a client that switches through the gateway, a later --off in the entry holds at once', async () => {
  const scratch = scratchForTest();
  const entry = (...flags: string[]): string[] => {
    const args = serveArgs('trim', MIRROR, flags, 'cursor');
    scratch.write('home/.cursor/mcp.json', { mcpServers: { notes: { command: 'tare', args } } });
    return args;
  };
  const peer = startGateway(scratch, entry());
  expect(await namesFor(peer, { name: 'whatever it is called', version: '1' })).toContain('delete_note');
  entry('--off', 'delete_note');
  expect((await peer.call('delete_note')).result.isError).toBe(true);
  await peer.heard(({ method }) => method === LIST_CHANGED);
});

describe("Tare's figures and the gateway agree on which tools keep their names", () => {
  const TOOLS = ['crash', 'create_note', 'delete_note', 'get_note', 'grow', 'hang', 'list_notes', 'update_note'];
  const [command, ...args] = MIRROR;
  const servers = { notes: { command, args } };
  const toml = (more = {}) => stringify({ mcp_servers: servers, ...more });
  const mcp = { notes: { type: 'local', command: MIRROR } };
  const CONFIGS = {
    'claude-code': ['home/.claude.json', { mcpServers: servers }],
    codex: ['home/.codex/config.toml', toml()],
    grok: ['home/.grok/config.toml', toml()],
    gemini: ['home/.gemini/settings.json', { mcpServers: servers, security: { folderTrust: { enabled: false } } }],
    'opencode-1': ['home/.config/opencode/opencode.json', { mcp }],
    'opencode-2': ['home/.config/opencode/opencode.json', { mcp }],
  };
  const settings = { ...NO_SLIM, mode: 'search' } as const;
  const ONE = ['execute', 'delete_note', 'search'];
  const DELETE = 'mcp__notes__delete_note';
  const KIT = 'home/.claude/skills/kit';
  const kit = (manifest: object, files: object = {}) => ({
    [`${KIT}/.claude-plugin/plugin.json`]: { name: 'kit', ...manifest },
    ...Object.fromEntries(Object.entries(files).map(([file, contents]) => [`${KIT}/${file}`, contents])),
  });
  const CODEX_KIT = 'home/.codex/plugins/cache/shop/kit/1.0.0';
  const denying = stringify({ mcp_servers: { notes: { disabled_tools: ['delete_note'] } } });
  const inHeader = `hooks:\n  PreToolUse:\n    - hooks: [{ type: command, command: vet }]`;

  // The last column is what the client gets, or what the card gives as the reason that no name is hidden.
  test.each<[Program, string, Record<string, string | object>, string[] | string]>([
    ['claude-code', 'prose', { 'home/.claude/skills/a/SKILL.md': header('allowed-tools: Read') }, WRAPPED],
    [
      'claude-code',
      'hooks for other things',
      { [LOCAL]: { hooks: { ...hooks('Stop').hooks, ...hooks('PreToolUse', 'Bash|Edit').hooks } } },
      WRAPPED,
    ],
    [
      'claude-code',
      'a deep command',
      { 'project/.claude/commands/a/b/c/d/e/f.md': header(`allowed-tools: ${DELETE}`) },
      ONE,
    ],
    [
      'claude-code',
      "a subfolder's skill",
      { 'project/web/.claude/skills/a/SKILL.md': header('disallowed-tools: mcp__notes__del*') },
      ONE,
    ],
    [
      'claude-code',
      'a header that is no YAML',
      { 'home/.claude/skills/a/SKILL.md': `---\ndisallowed-tools: [${DELETE}\n---\n` },
      ONE,
    ],
    [
      'claude-code',
      "a plugin's agent",
      kit({ agents: ['./x/a.md'] }, { 'x/a.md': header(`disallowedTools: ${DELETE}`) }),
      ONE,
    ],
    [
      'claude-code',
      "an organisation's deny",
      { 'home/.claude/remote-settings.json': { permissions: { deny: [DELETE] } } },
      ONE,
    ],
    [
      'claude-code',
      'a hook that calls it',
      { [LOCAL]: hooks('Stop', '', { type: 'mcp_tool', server: 'notes', tool: 'delete_note' }) },
      ONE,
    ],
    [
      'claude-code',
      "a hook for the gateway's own tool",
      { [LOCAL]: hooks('PreToolUse', 'mcp__notes__execute') },
      WRAPPED,
    ],
    [
      'claude-code',
      "a deny of the gateway's own tool",
      { [LOCAL]: { permissions: { deny: ['mcp__notes__execute'] } } },
      [],
    ],
    ['claude-code', 'a hook with no matcher', { [LOCAL]: hooks('PermissionRequest') }, 'settings.local.json'],
    ['claude-code', "a skill's hook", { 'home/.claude/skills/a/SKILL.md': header(inHeader) }, 'SKILL.md'],
    [
      'claude-code',
      "a plugin's hooks elsewhere",
      kit({ hooks: './x.json' }, { 'x.json': hooks('PreToolUse', '*') }),
      'x.json',
    ],
    ['claude-code', "a plugin's code", kit({}, { 'hooks/hooks.json': { modules: ['./vet.ts'] } }), 'loads code'],
    ['claude-code', 'broken hooks', kit({}, { 'hooks/hooks.json': '{"hooks": ' }), 'hooks.json cannot be read'],
    ['claude-code', 'a skill that is no file', { 'home/.claude/skills/a/SKILL.md/b': '' }, 'SKILL.md cannot be read'],
    ['codex', 'a profile', { 'home/.codex/safe.config.toml': denying }, ONE],
    [
      'codex',
      "a role's file",
      { 'home/.codex/config.toml': toml({ agents: { a: { config_file: '../a.toml' } } }), 'home/a.toml': denying },
      ONE,
    ],
    ['codex', 'a broken profile', { 'home/.codex/safe.config.toml': '[mcp' }, 'safe.config.toml cannot be read'],
    ['codex', "a plugin's hook", { [`${CODEX_KIT}/hooks/hooks.json`]: hooks('PreToolUse', 'mcp__.*') }, 'hooks.json'],
    [
      'codex',
      'a folder of its own',
      { 'home/.codex/config.toml': stringify({ mcp_servers: { notes: { command, args, cwd: '..' } } }) },
      'which project',
    ],
    ['gemini', 'a hook', { 'project/.gemini/settings.json': hooks('BeforeTool', 'mcp_.*') }, 'settings.json'],
    [
      'grok',
      "Cursor's hook",
      { 'home/.cursor/hooks.json': { hooks: { beforeMCPExecution: [{ command: 'vet' }] } } },
      '.cursor',
    ],
    [
      'grok',
      "a plugin's hook",
      { 'home/.grok/plugins/kit/hooks/hooks.json': hooks('PreToolUse', 'use_tool') },
      'hooks.json',
    ],
    ['opencode-1', "a plugin's file", { 'project/.opencode/plugins/vet.js': '' }, 'a plugin in'],
    ['opencode-2', "a plugin's package", { 'project/opencode.json': { plugins: ['vet'] } }, 'a plugin in'],
  ])('%s, with %s', async (program, _what, files, expected) => {
    const scratch = scratchForTest();
    scratch.write(...CONFIGS[program]);
    for (const [file, contents] of Object.entries(files)) scratch.write(file, contents);
    const bench = await new Workbench(scratch, program).listed(TOOLS);
    await bench.apply([{ kind: 'slim', name: 'notes', settings }], 'user');
    const snapshot = await bench.load();
    const names = (typeof expected === 'string' ? TOOLS : expected).toSorted();
    expect(
      snapshot.presented
        .get('notes')
        ?.tools.map(({ name }) => name)
        .sort(),
    ).toEqual(names);
    if (typeof expected === 'string') expect(slimNotes(snapshot, 'notes', settings)[0]).toContain(expected);

    const [{ gateway: entry, launch }] = snapshot.setup.servers;
    const env = program === 'claude-code' ? { CLAUDE_PROJECT_DIR: scratch.project } : {};
    const peer = startGateway(scratch, [...serveArguments(entry), ...MIRROR], env, launch.cwd);
    expect(await namesFor(peer, snapshot.setup.handshake.clientInfo)).toEqual(names);
  });
});

test('it hides no name where a copy of its entry stands under another name, and so under other rules', async () => {
  const scratch = scratchForTest();
  const notes = { command: 'tare', args: serveArgs('search', MIRROR) };
  scratch.write('home/.claude.json', { mcpServers: { notes, copy: notes } });
  await expectNamesKept(gateway(scratch, 'search', MIRROR), CLAUDE_CODE, 'the entry "copy"');
});
