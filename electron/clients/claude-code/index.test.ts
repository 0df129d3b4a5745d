// biome-ignore-all lint/suspicious/noTemplateCurlyInString: Claude Code's own syntax

import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { MANAGED_IN } from '../../../e2e/support/managed.ts';
import { makeScratch, type Scratch } from '../../../e2e/support/scratch.ts';
import { off, on, serverOff, serverOn, Workbench } from '../../../e2e/support/workbench.ts';

const USER = 'home/.claude/settings.json';
const PROJECT = 'project/.claude/settings.json';
const LOCAL = 'project/.claude/settings.local.json';
const MANAGED = `${MANAGED_IN.claude}/managed-settings.json`;

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
  scratch.write('home/.claude.json', { mcpServers: { s: { command: 's' }, t: { command: 't' } } });
});
afterEach(() => scratch.remove());

const open = (options = {}) => new Workbench(scratch, 'claude-code', options).listed(['get_a', 'get_b', 'put']);
const json = (file: string) => JSON.parse(scratch.read(file) ?? 'null');
const commands = async (bench: Workbench) =>
  (await bench.inventory()).servers.map(({ name, command }) => `${name}=${command}`);

describe('servers', () => {
  test('local beats the nearest .mcp.json, which beats one further up and the user', async () => {
    const servers = (command: string, ...names: string[]) => ({
      mcpServers: Object.fromEntries(names.map((name) => [name, { command }])),
    });
    scratch.write('home/.claude.json', {
      ...servers('user', 'a', 'b', 'c', 'd'),
      projects: { [scratch.project]: servers('local', 'a') },
    });
    scratch.write('project/.mcp.json', servers('near', 'a', 'b'));
    scratch.write('.mcp.json', servers('far', 'b', 'c'));
    const bench = await open();
    expect(await commands(bench)).toEqual(['a=local', 'b=near', 'c=far', 'd=user']);
    const [a, b, , d] = (await bench.inventory()).servers;
    expect(a?.shadows.map(({ scope }) => scope)).toEqual(['project', 'user']);
    expect([a?.untrusted, d?.untrusted]).toEqual([null, null]);
    expect(b).toMatchObject({ untrusted: expect.anything(), warnings: [expect.stringContaining('Not approved')] });

    scratch.write(LOCAL, { disabledMcpjsonServers: ['b'] });
    expect(await commands(bench)).toContain('b=user');
    scratch.write(`${MANAGED_IN.claude}/managed-mcp.json`, servers('managed', 'm'));
    expect(await commands(bench)).toEqual(['m=managed']);
  });

  test('a worktree and a subfolder use the entry of the main checkout', async () => {
    scratch.write('home/.claude.json', {
      projects: { [scratch.project]: { mcpServers: { a: { command: 'local' } } } },
    });
    scratch.write('project/.git/worktrees/w/commondir', '../..\n');
    scratch.write('tree/.git', `gitdir: ${scratch.project}/.git/worktrees/w\n`);
    scratch.write('project/.git/worktrees/w/gitdir', `${scratch.root}/tree/.git\n`);
    const project = path.dirname(scratch.write('tree/sub/file', ''));
    expect(await commands(await open({ project }))).toEqual(['a=local']);
  });

  test("plugins bring servers, unless one repeats a configured server's command", async () => {
    const root = path.dirname(
      scratch.write('plugin/.mcp.json', { db: { command: '${CLAUDE_PLUGIN_ROOT}/db' }, twin: { command: 's' } }),
    );
    scratch.write('.claude-plugin/marketplace.json', { plugins: [{ name: 'kit', source: './plugin' }] });
    const extraKnownMarketplaces = { market: { source: { source: 'directory', path: scratch.root } } };
    scratch.write(USER, { extraKnownMarketplaces, enabledPlugins: { 'kit@market': true } });
    const bench = await open();
    expect(await commands(bench)).toEqual(['s=s', 't=t', `plugin:kit:db=${root}/db`]);
    expect((await bench.tool('plugin:kit:db', 'put'))?.wireName).toBe('mcp__plugin_kit_db__put');
    scratch.write(LOCAL, { enabledPlugins: { 'kit@market': false } });
    expect(await commands(bench)).toHaveLength(2);
  });

  test('variables expand as in Claude Code, and a missing one is named', async () => {
    const args = ['${A}', '${B:-x}', '${EMPTY:-x}', '${GONE}', '$A', '${env:A}', '${C}'];
    scratch.write('home/.claude.json', { mcpServers: { s: { command: 's', args } } });
    scratch.write(USER, { env: { C: 'settings' } });
    const [server] = (await (await open({ variables: { A: 'a', EMPTY: '', C: 'shell' } })).load()).setup.servers;
    expect(server?.launch).toMatchObject({ args: ['a', 'x', '', '${GONE}', '$A', '${env:A}', 'settings'] });
    expect(server?.warnings).toEqual([expect.stringContaining('GONE')]);
  });

  test("a project's env block cannot reach a user's server unasked", async () => {
    scratch.write(PROJECT, { env: { ENABLE_TOOL_SEARCH: 'false' } });
    const bench = await open();
    expect(await bench.inventory()).toMatchObject({
      loading: 'eager',
      servers: [{ untrusted: null }, { untrusted: null }],
    });
    scratch.write(PROJECT, { env: { NODE_OPTIONS: '--require ./x.js' } });
    expect((await bench.inventory()).servers[0]?.untrusted?.details).toEqual([expect.stringContaining('NODE_OPTIONS')]);
  });
});

describe('lists of servers', () => {
  const byName = (...names: string[]) => names.map((serverName) => ({ serverName }));
  const started = async () =>
    (await (await open()).inventory()).servers.filter(({ starts }) => starts).map(({ name }) => name);

  test.each([
    [{ allowedMcpServers: byName('s', 'u.v') }, {}, ['s']],
    [{ allowedMcpServers: [...byName('s'), { serverCommand: ['t'] }] }, {}, ['t']],
    [{ allowedMcpServers: [...byName('s'), { serverUrl: 'https://example.com/*' }] }, {}, ['s']],
    [{ allowedMcpServers: byName('s') }, { allowedMcpServers: byName('t') }, ['s', 't']],
    [{ allowedMcpServers: [] }, { allowManagedMcpServersOnly: true }, ['s', 't', 'u.v']],
    [{ allowedMcpServers: byName('s') }, { allowManagedMcpServersOnly: true, allowedMcpServers: byName('t') }, ['t']],
    [{ allowedMcpServers: 5 }, {}, ['s', 't', 'u.v']],
    [{}, { allowedMcpServers: 5 }, []],
    [{ deniedMcpServers: [...byName('u.v'), { serverName: 's', serverUrl: 'x' }] }, {}, ['s', 't']],
  ])("the user's %j and the managed %j start %j", async (user, managed, names) => {
    scratch.write('home/.claude.json', {
      mcpServers: { s: { command: 's' }, t: { command: 't' }, 'u.v': { command: 'u' } },
    });
    scratch.write(USER, user);
    scratch.write(MANAGED, managed);
    expect(await started()).toEqual(names);
  });

  test('one name may stand for the list of rejected servers', async () => {
    scratch.write('project/.mcp.json', { mcpServers: { p: { command: 'p' }, q: { command: 'q' } } });
    scratch.write(USER, { disabledMcpjsonServers: 'p' });
    expect(await started()).toEqual(['q', 's', 't']);
  });

  test("a managed server ignores allow lists, and obeys anyone's deny list", async () => {
    scratch.write(`${MANAGED_IN.claude}/managed-mcp.json`, {
      mcpServers: { m: { command: 'm' }, n: { command: 'n' } },
    });
    scratch.write(MANAGED, { allowedMcpServers: [] });
    scratch.write(USER, { deniedMcpServers: byName('n') });
    expect(await started()).toEqual(['m']);
  });
});

describe('a wrong value in settings', () => {
  const deny = { permissions: { deny: ['mcp__s__put'] } };

  test.each([
    { model: null },
    { verbose: 'false' },
    { cleanupPeriodDays: 0 },
    { statusLine: { command: 'x' } },
    { enabledPlugins: { 'kit@market': 'true' } },
    { sandbox: { enabled: 0 } },
    { autoUpdatesChannel: 'beta' },
    { disabledMcpjsonServers: 5 },
  ])("%j voids a user's file, and not a managed one", async (wrong) => {
    const message = expect.stringContaining(Object.keys(wrong).join());
    const user = scratch.write(USER, { ...wrong, ...deny });
    expect(await (await open()).denied()).toEqual([]);
    const managed = scratch.write(MANAGED, { ...wrong, ...deny });
    expect(await (await open()).denied()).toEqual(['mcp__s__put']);
    expect((await (await open()).inventory()).problems).toEqual([
      { kind: 'ignored', file: user, message },
      { kind: 'notice', file: managed, message },
    ]);
  });

  test.each([{ hooks: 5 }, { effortLevel: 'x' }, { attribution: false }, { enabledMcpjsonServers: 's' }])(
    '%j is forgiven',
    async (wrong) => {
      scratch.write(USER, { ...wrong, ...deny });
      expect(await (await open()).denied()).toEqual(['mcp__s__put']);
    },
  );

  test.each([
    [true, false, ['mcp__s__put']],
    [false, 'junk', []],
    [true, 'false', ['mcp__s__put']],
  ])('allowManagedPermissionRulesOnly %j, then %j, leaves the denies %j', async (first, last, denied) => {
    scratch.write(USER, deny);
    scratch.write(MANAGED, { allowManagedPermissionRulesOnly: first });
    scratch.write(`${MANAGED_IN.claude}/managed-settings.d/last.json`, { allowManagedPermissionRulesOnly: last });
    expect(await (await open()).denied()).toEqual(denied);
  });
});

describe('rules', () => {
  test('a pattern that denies every command takes Monitor and leaves Bash, and Tare does not lift it', async () => {
    scratch.write(LOCAL, { permissions: { deny: ['Bash(**)'] } });
    const bench = await open();
    expect((await bench.tool(null, 'Bash'))?.enabled).toBe(true);
    const { refusals } = await bench.apply([on(null, 'Monitor')], 'local', ['edit', 'split']);
    expect(refusals).toMatchObject([{ rule: { text: 'Bash(**)' } }]);
  });

  test.each([
    ['mcp__s', ['mcp__s__get_a', 'mcp__s__get_b', 'mcp__s__put']],
    ['mcp__s__get_*', ['mcp__s__get_a', 'mcp__s__get_b']],
    ['*get_a', ['mcp__s__get_a', 'mcp__t__get_a']],
    ['mcp__s__get_?', []],
    ['mcp__s__put(*)', []],
    ['put', []],
  ])('a deny of %s removes %j', async (rule, denied) => {
    scratch.write(PROJECT, { permissions: { deny: [rule], allow: ['mcp__s__get_a'] } });
    expect(await (await open()).denied()).toEqual(denied);
  });

  test.each([
    [{}, 'asks'],
    [{ allow: ['mcp__s'] }, 'runs'],
    [{ allow: ['mcp__*'] }, 'asks'],
    [{ allow: ['mcp__s__p*'], ask: ['mcp__s__put'] }, 'asks'],
    [{ allow: ['mcp__s'], defaultMode: 'plan' }, 'refused'],
    [{ defaultMode: 'dontAsk' }, 'refused'],
  ])('with %j a tool %s', async (permissions, autonomy) => {
    scratch.write(USER, { permissions });
    expect((await (await open()).tool('s', 'put'))?.autonomy).toBe(autonomy);
  });

  test('a tool that only a rule names is shown, off, with its tokens unknown', async () => {
    const file = scratch.write(USER, { permissions: { deny: ['mcp__s__drop'] } });
    const tool = await new Workbench(scratch, 'claude-code').tool('s', 'drop');
    expect(tool).toMatchObject({ enabled: false, tokens: null, offBy: { file, text: 'mcp__s__drop' } });
  });
});

describe('models', () => {
  const builtins = async (model: string) => {
    const { tools } = await new Workbench(scratch, 'claude-code', {
      variables: { ANTHROPIC_MODEL: model },
      session: 'headless',
    }).inventory();
    return tools.map(({ name, tokens }) => `${name} ${tokens}`);
  };

  test.each([
    ['haiku-4-5', ['3-7-sonnet-20250219', 'sonnet-4-0', 'sonnet-4-20250514', 'sonnet-4-6', 'opus-4-5', 'opus-4-7']],
    ['opus-5-6', ['opus-4-0', 'opus-4-20250514', 'opus-4-1', 'opus-4-8', 'sonnet-5-6', 'haiku-5-5', 'unheard-of']],
  ])('the built-ins of %s go to %j too', async (measured, others) => {
    const expected = await builtins(`claude-${measured}`);
    for (const model of others) expect(await builtins(`claude-${model}`), model).toEqual(expected);
  });

  test.each([
    [' Sonnet ', 'claude-sonnet-5-6'],
    ['', 'claude-opus-5-6'],
  ])('the setting %j means %s', async (model, id) => {
    scratch.write(USER, { model });
    expect((await (await open()).inventory()).model.id).toBe(id);
  });

  test('Sonnet 5 gets the longer built-ins without the task list', async () => {
    const older = await builtins('claude-haiku-4-5');
    const expected = older.filter((tool) => !/^Task(?:Create|Get|List|Update) /.test(tool));
    expect(expected).toHaveLength(older.length - 4);
    expect(await builtins('claude-sonnet-5')).toEqual(expected);
  });
});

describe('writing', () => {
  test.each([
    ['local', LOCAL],
    ['project', PROJECT],
    ['user', USER],
  ] as const)('the %s scope takes tools, built-ins and servers, and gives the bytes back', async (scope, file) => {
    const bench = await open();
    const before = scratch.snapshot();
    const review = await bench.apply([off('s', 'put'), off(null, 'WebFetch'), serverOff('t')], scope);
    expect(review.files[0]?.reachesTeam).toBe(scope === 'project');
    expect(json(file).permissions.deny).toEqual(['mcp__s__put', 'WebFetch']);
    expect((await bench.inventory()).servers.map(({ state }) => state)).toEqual(['cached', 'off']);
    for (const change of [serverOn('t'), on('s', 'put'), on(null, 'WebFetch')]) await bench.apply([change], scope);
    expect(scratch.snapshot()).toEqual(before);
  });

  test('a managed rule is named, and no way round it is offered', async () => {
    const file = scratch.write(MANAGED, {
      permissions: { deny: ['mcp__s__put'] },
      allowManagedPermissionRulesOnly: true,
    });
    const bench = await open();
    const before = scratch.snapshot();
    const { refusals } = await bench.apply([on('s', 'put'), off('t', 'put')]);
    expect(refusals).toMatchObject(
      [0, 1].map(() => ({ rule: { file }, offers: [], message: expect.stringContaining(file) })),
    );
    expect(scratch.snapshot()).toEqual(before);
  });

  test('a deny in a wider scope is edited, or moved to the other projects, only with consent', async () => {
    const other = path.join(scratch.root, 'other');
    fs.mkdirSync(other);
    const projects = { [other]: {}, [scratch.project]: {}, [path.join(scratch.root, 'gone')]: {} };
    scratch.write('home/.claude.json', { ...json('home/.claude.json'), projects });
    scratch.write(USER, { permissions: { deny: ['mcp__s__put'] } });
    const bench = await open();
    const before = scratch.snapshot();
    const [refusal] = (await bench.apply([on('s', 'put')])).refusals;
    expect(refusal?.offers.map(({ consents }) => consents)).toEqual([['move'], ['edit']]);

    const { notes } = await bench.apply([on('s', 'put')], 'local', ['move']);
    expect(notes.join()).toContain('New projects will have the tool on');
    expect(await bench.denied()).toEqual([]);
    expect(await (await open({ project: other })).denied()).toEqual(['mcp__s__put']);
    await bench.undo();
    expect(scratch.snapshot()).toEqual(before);
  });

  test('a wildcard is split only with consent, and keeps all else off', async () => {
    scratch.write(LOCAL, { permissions: { deny: ['mcp__*'] } });
    const bench = await open();
    expect((await bench.apply([on('s', 'put')])).refusals[0]?.offers).toMatchObject([{ consents: ['split'] }]);
    await bench.apply([on('s', 'put')], 'local', ['split']);
    expect(json(LOCAL).permissions.deny).toEqual(['mcp__t', 'mcp__s__get_a', 'mcp__s__get_b']);
  });

  test('a tool that a person denied comes back asking; one that Tare denied, as it was', async () => {
    scratch.write(LOCAL, { permissions: { allow: ['mcp__s'], deny: ['mcp__s__put'] } });
    const bench = await open();
    await bench.apply([off('s', 'get_a')]);
    await bench.apply([on('s', 'put'), on('s', 'get_a')]);
    expect(json(LOCAL).permissions).toEqual({ allow: ['mcp__s'], deny: [], ask: ['mcp__s__put'] });
  });

  test('a rule that would take another server along is refused', async () => {
    scratch.write('home/.claude.json', { mcpServers: { s: { command: 's' }, s__put: { command: 't' } } });
    const { refusals } = await (await open()).apply([off('s', 'put')]);
    expect(refusals[0]?.message).toContain('mcp__s__put__get_a');
    expect(scratch.read(LOCAL)).toBeNull();
  });

  test('the review says what goes and comes with Bash', async () => {
    const { notes } = await (await open()).apply([off(null, 'Bash')]);
    expect(notes).toEqual(
      expect.arrayContaining(['Also leaves the request: Monitor.', 'Also joins the request: Glob and Grep.']),
    );
  });
});
