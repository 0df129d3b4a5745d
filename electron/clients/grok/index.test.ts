import path from 'node:path';
import { parse, stringify } from 'smol-toml';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { makeScratch, type Scratch } from '../../../e2e/support/scratch.ts';
import { off, on, plainTool, serverOff, serverOn, Workbench } from '../../../e2e/support/workbench.ts';
import type { Review } from '../../../shared/changes/draft.ts';
import { selectionOf } from '../../../shared/changes/selection.ts';
import { weigh } from '../../../shared/totals/totals.ts';
import { clientChoices } from '../../engine/read/client-choices.ts';
import { siteIn } from '../kit/config/starting.ts';
import { verifyAdapter } from './verify-adapter.ts';

const USER = 'home/.grok/config.toml';
const PROJECT = 'project/.grok/config.toml';
const MANAGED = 'system/grok/managed_config.toml';
const REQUIRED = 'system/grok/requirements.toml';
const CLAUDE = 'home/.claude.json';
const OWN = { mcp_servers: { s: { command: 's', env: { API_KEY: 'hunter2' } } } };

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
});
afterEach(() => scratch.remove());

function open(files: Record<string, object | string>, options = {}) {
  for (const [file, value] of Object.entries(files)) {
    scratch.write(file, file.endsWith('.toml') && typeof value === 'object' ? stringify(value) : value);
  }
  return new Workbench(scratch, 'grok', options).listed(['a', 'b']);
}
const trust = () => ({ 'home/.grok/trusted_folders.toml': { folders: { [scratch.project]: { trusted: true } } } });
const toml = (file: string) => parse(scratch.read(file) ?? '');
const started = async (bench: Workbench) =>
  (await bench.inventory()).servers.filter(({ starts }) => starts).map(({ name }) => name);
const messages = async (bench: Workbench) =>
  (await bench.inventory()).problems.map(({ message }) => message).join('\n');
const refusalOf = ({ refusals }: Review) => refusals[0]?.message;
async function mcpUpfront(bench: Workbench) {
  const inventory = await bench.inventory();
  return weigh(inventory, selectionOf(inventory)).totals.mcpUpfront;
}

describe('reading', () => {
  test("its own files come first, then Claude Code's, Cursor's, .mcp.json and plugins", async () => {
    const entry = { s: { command: 's' } };
    const order = [PROJECT, USER, CLAUDE, 'project/.cursor/mcp.json', 'home/.cursor/mcp.json', 'project/.mcp.json'];
    const plugin = 'home/.grok/plugins/p/.mcp.json';
    const files = [...order, plugin].map((file) => [
      file,
      file.endsWith('.toml') ? { mcp_servers: entry, plugins: { enabled: ['p'] } } : { mcpServers: entry },
    ]);
    const [server] = (await (await open({ ...Object.fromEntries(files), ...trust() })).inventory()).servers;
    const sources = [server.source, ...server.shadows].map(({ file }) =>
      path.relative(scratch.root, file).replaceAll(path.sep, '/'),
    );
    expect(sources).toEqual([...order, plugin]);
  });

  test("other clients' files do not make it count as configured", () => {
    for (const file of [CLAUDE, 'home/.cursor/mcp.json', 'project/.mcp.json']) scratch.write(file, { mcpServers: {} });
    const configured = () =>
      clientChoices(siteIn(scratch.environment, scratch.project)).find(({ id }) => id === 'grok')?.configured;
    expect(configured()).toBe(false);
    scratch.write(USER, '');
    expect(configured()).toBe(true);
  });

  test("an untrusted folder's servers count only in a terminal, where Grok asks, and a notice says so", async () => {
    const asking = await open({ 'project/.mcp.json': { mcpServers: { p: { command: 'p' } } } });
    expect(await started(asking)).toEqual(['p']);
    expect(await messages(asking)).toMatch(/In a terminal it asks.*counts p/);
    const bench = await open({}, { session: 'headless' });
    expect(await mcpUpfront(bench)).toBe(0);
    expect(await messages(bench)).toMatch(/silently skips p.*grok --trust/);
    expect(refusalOf(await bench.apply([serverOn('p')]))).toMatch(/missing trust/);
    await open(trust());
    expect(await mcpUpfront(bench)).toBeGreaterThan(0);
    expect(await messages(bench)).toBe('');
  });

  test.each([
    [{ [USER]: '[mcp_servers' }, /does not parse.*Grok does not start/],
    [{ [USER]: { disabled_mcp_tools: { s: 'a' } } }, /disabled_mcp_tools.s has to be a list/],
    [{ [USER]: { mcp_servers: { s: { command: 's', args: 'x' } } } }, /"args" has to be a list/],
    [{ [PROJECT]: { disabled_mcp_tools: { s: ['a'] } } }, /ignores disabled_mcp_tools in a project's file/],
    [{ [CLAUDE]: '// mine\n{"mcpServers":{"s":{"command":"s"}}}' }, /Grok skips this file/],
  ])('%j is reported', async (files, message) => {
    const bench = await open(files);
    expect(await messages(bench)).toMatch(message);
    expect(await started(bench)).toEqual([]);
  });

  test("enabled plugins bring their servers, Claude Code's too", async () => {
    const folder = (name: string) => path.join(scratch.home, name);
    const names = ['listed', 'installed', 'claudes', 'idle'];
    const bench = await open({
      ...Object.fromEntries(
        names.map((name) => [`home/${name}/.mcp.json`, { mcpServers: { [name]: { command: name } } }]),
      ),
      [USER]: { plugins: { paths: [folder('listed'), folder('idle')], enabled: ['listed', 'installed'] } },
      'home/.grok/installed-plugins/registry.json': {
        repos: { r: { path: folder('installed'), plugins: { installed: {} } } },
      },
      'home/.claude/plugins/installed_plugins.json': { plugins: { 'c@m': [{ installPath: folder('claudes') }] } },
      'home/.claude/settings.json': { enabledPlugins: { 'c@m': true } },
    });
    expect(await started(bench)).toEqual(['installed', 'claudes', 'listed']);
  });

  test('variables are expanded, and a bearer token stays out of the inventory', async () => {
    const local = { command: '$V', args: ['$' + '{NONE:-d}', '$' + '{EMPTY:-d}', '$NONE'] };
    const remote = { url: 'http://127.0.0.1:9/mcp', bearer_token_env_var: 'T' };
    const variables = { V: 'run', EMPTY: '', T: 'abcdefgh12345678' };
    const { setup, inventory } = await (
      await open({ [USER]: { mcp_servers: { local, remote } } }, { variables })
    ).load();
    expect(setup.servers.map(({ launch }) => launch)).toMatchObject([
      { command: 'run', args: ['d', '', '$NONE'] },
      { headers: { Authorization: `Bearer ${variables.T}` } },
    ]);
    expect(JSON.stringify(inventory)).not.toContain(variables.T);
  });
});

describe('switching', () => {
  const COMMENTED = '# Mine\n[mcp_servers.s] # the server\ncommand = "s"\n\n# Kept\n[ui]\ntheme = "dark"\n';
  test.each([
    ['commented', COMMENTED],
    ['CRLF', COMMENTED.replaceAll('\n', '\r\n')],
    ['BOM', `\uFEFF${COMMENTED}`],
  ])('off then on, and undo, give back the bytes of a %s file', async (_kind, text) => {
    const bench = await open({ [USER]: text, [CLAUDE]: { mcpServers: { c: { command: 'c' } } } });
    const before = scratch.snapshot();
    const offs = [
      off('s', 'a'),
      off('c', 'b'),
      off(null, 'web_search'),
      off(null, 'write'),
      serverOff('s'),
      serverOff('c'),
    ];
    await bench.apply(offs);
    expect(await bench.denied()).toEqual(['s__a', 'c__b']);
    expect(await started(bench)).toEqual([]);
    expect(scratch.read(USER)).toMatch(/# Mine.*# the server.*# Kept/s);
    await bench.undo();
    expect(scratch.snapshot()).toEqual(before);

    await bench.apply(offs);
    for (const change of offs) await bench.apply([{ ...change, enabled: true }]);
    expect(scratch.snapshot()).toEqual(before);
  });

  test("another client's server is switched in Grok's own file, and its entry is not Tare's to edit", async () => {
    const bench = await open({ [CLAUDE]: { mcpServers: { c: { command: 'c' } } } });
    const before = scratch.snapshot();
    await bench.apply([off('c', 'a'), serverOff('c')]);
    expect(toml(USER)).toEqual({ disabled_mcp_servers: ['c'], disabled_mcp_tools: { c: ['a'] } });
    expect(scratch.read(CLAUDE)).toBe(before[CLAUDE]);
    expect(refusalOf(await bench.apply([{ kind: 'entry', name: 'c', action: 'remove' }]))).toMatch(/not yours to edit/);
    await bench.apply([on('c', 'a'), serverOn('c')]);
    expect(scratch.snapshot()).toEqual(before);
  });

  test("a tool in the project scope needs consent to edit the user's file", async () => {
    const bench = await open({ [USER]: OWN });
    expect(refusalOf(await bench.apply([off('s', 'a')], 'project'))).toMatch(/Cannot switch/);
    await bench.apply([off('s', 'a')], 'project', ['edit']);
    expect([await bench.denied(), scratch.read(PROJECT)]).toEqual([['s__a'], null]);
  });

  test("the user's server stops for one project with nothing of its entry copied", async () => {
    const bench = await open({ [USER]: OWN });
    const before = scratch.snapshot();
    await bench.apply([serverOff('s')], 'project');
    expect(toml(PROJECT)).toEqual({ mcp_servers: { s: { command: '', enabled: false } } });
    expect((await bench.inventory()).servers).toMatchObject([{ starts: false, source: { scope: 'user' } }]);
    await bench.apply([serverOn('s')], 'project');
    expect(scratch.snapshot()).toEqual(before);
  });

  test('a server that a person switched off in both ways comes back', async () => {
    const bench = await open({
      [USER]: { disabled_mcp_servers: ['s'], mcp_servers: { s: { command: 's', enabled: false } } },
    });
    await bench.apply([serverOn('s')]);
    expect(await started(bench)).toEqual(['s']);
  });

  test('a managed list is carried into the one that replaces it, and a required one is in the way', async () => {
    const bench = await open({ [USER]: OWN, [MANAGED]: { disabled_mcp_tools: { s: ['a'] } } });
    const before = scratch.snapshot();
    await bench.apply([off('s', 'b')]);
    expect(await bench.denied()).toEqual(['s__a', 's__b']);
    await bench.apply([on('s', 'b')]);
    expect(scratch.snapshot()).toEqual(before);
    await open({ [REQUIRED]: { disabled_mcp_tools: { s: ['a'] } } });
    expect(refusalOf(await bench.apply([on('s', 'a')]))).toMatch(/requirements.toml.*managed/);
  });

  test('a tool that a person hid, and that would now run, comes back as Asks', async () => {
    const bench = await open({
      [USER]: { ...OWN, disabled_mcp_tools: { s: ['a'] }, permission: { allow: ['mcp__s'] } },
    });
    await bench.apply([on('s', 'a')]);
    expect(await bench.tool('s', 'a')).toMatchObject({ enabled: true, autonomy: 'asks' });
    expect(await bench.tool('s', 'b')).toMatchObject({ autonomy: 'runs' });
  });

  test('Runs is written in the form that the file uses, since a short list would void its rules', async () => {
    const deny = { action: 'deny', tool: 'mcp', pattern: 's__b' };
    const bench = await open({ [USER]: { ...OWN, permission: { rules: [deny] } } });
    const before = scratch.snapshot();
    await bench.apply([{ kind: 'autonomy', server: 's', name: 'a', autonomy: 'runs' }], 'user', ['loosen']);
    expect(toml(USER).permission).toEqual({ rules: [deny, { action: 'allow', tool: 'mcp', pattern: 's__a' }] });
    expect(await bench.tool('s', 'b')).toMatchObject({ enabled: true, autonomy: 'refused' });
    await bench.apply([{ kind: 'autonomy', server: 's', name: 'a', autonomy: 'asks' }]);
    expect(scratch.snapshot()).toEqual(before);
  });

  test('an entry is added, moved and removed', async () => {
    const bench = await open({ [USER]: OWN, ...trust() });
    const spec = { transport: 'stdio', command: 'n', args: ['{env:HOME}'], env: [] };
    await bench.apply([{ kind: 'entry', name: 'n', action: 'add', scope: 'user', spec }]);
    await bench.apply([{ kind: 'entry', name: 'n', action: 'change', was: 'user', scope: 'project', fields: [] }]);
    expect(toml(PROJECT)).toEqual({ mcp_servers: { n: { command: 'n', args: ['$' + '{HOME}'] } } });
    await bench.apply([{ kind: 'entry', name: 'n', action: 'remove' }]);
    expect(await started(bench)).toEqual(['s']);
  });
});

test('a dropped or cut tool is tagged with the reason', async () => {
  const long = { ...plainTool('long'), description: 'x'.repeat(2049) };
  const bench = await (await open({ [USER]: OWN })).listed(['a.b', 'a__b', long]);
  expect((await bench.inventory()).tools.filter(({ server }) => server)).toMatchObject([
    { dropped: expect.stringContaining('only letters') },
    { dropped: expect.stringContaining('__') },
    { dropped: undefined, cut: expect.stringContaining('2048'), deferred: { tokens: 0 } },
  ]);
});

test('Verify does not run where a managed file would start a hook', async () => {
  const refusal = async (files) => verifyAdapter.refusal((await (await open(files)).load()).site, '1.0.41');
  expect(await refusal({ [MANAGED]: { disabled_mcp_servers: ['s'] } })).toBeUndefined();
  expect(await refusal({ [REQUIRED]: { hooks: { SessionStart: [{ command: 'x' }] } } })).toMatch(
    /requirements.toml sets hooks/,
  );
});
