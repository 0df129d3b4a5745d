// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the clients' own placeholders.

import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { makeScratch } from '../../../../e2e/support/scratch.ts';
import { off, on, serverOff, serverOn, Workbench } from '../../../../e2e/support/workbench.ts';
import { clientLimitWarning } from '../../../../shared/budget/budget.ts';
import { selectionOf } from '../../../../shared/changes/selection.ts';
import { NO_SLIM } from '../../../../shared/inventory/slim-settings.ts';
import { weigh } from '../../../../shared/totals/totals.ts';
import { environmentOf } from '../../../base/environment.ts';
import { CLIENTS } from '../../index.ts';
import { siteIn } from '../config/starting.ts';
import { toolRulesOf } from '../slim/rules.ts';
import { appDataOf } from './places.ts';

const APPS = appDataOf({ home: 'home', platform: process.platform, variables: {} } as never);
const FILES = {
  cursor: 'home/.cursor/mcp.json',
  vscode: `${APPS}/Code/User/mcp.json`,
  'claude-desktop': `${APPS}/Claude/claude_desktop_config.json`,
  windsurf: 'home/.codeium/windsurf/mcp_config.json',
};
type Id = keyof typeof FILES;
const IDS = Object.keys(FILES) as Id[];
const notes = { command: 'notes-server' };
const TOOLS = ['add', 'find', 'wipe'];

async function setUp(id: Id, servers: object | string, files = {}, variables = {}) {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  scratch.write(
    FILES[id],
    typeof servers === 'string' ? servers : { [id === 'vscode' ? 'servers' : 'mcpServers']: servers },
  );
  for (const [file, contents] of Object.entries<object | string>(files)) scratch.write(file, contents);
  const bench = await new Workbench(scratch, id, { variables }).listed(TOOLS);
  const apply = async (...args: Parameters<Workbench['apply']>) =>
    expect((await bench.apply(...args)).refusals).toEqual([]);
  return { scratch, bench, apply, ...(await bench.load()) };
}

test.each([
  ['vscode', 'linux', '/h/.config/Code/User/mcp.json'],
  ['vscode', 'darwin', '/h/Library/Application Support/Code/User/mcp.json'],
  ['claude-desktop', 'win32', 'C:\\h\\AppData\\Roaming\\Claude\\claude_desktop_config.json'],
  ['windsurf', 'darwin', '/h/.config/devin/mcp_config.json'],
  ['cursor', 'win32', 'C:\\h\\.cursor\\mcp.json'],
] as const)('%s on %s is looked for in %s', (id, platform, file) => {
  const home = platform === 'win32' ? 'C:\\h' : '/h';
  const environment = environmentOf({ home, cwd: home, variables: {}, platform });
  const client = CLIENTS.find((one) => one.id === id);
  expect(client?.configFiles(siteIn(environment, `${home}/p`))).toContain(file);
});

describe('reading', () => {
  test("a project's entry wins and needs trust, and so does a person's that loads the project's envFile", async () => {
    const entry = { ...notes, args: ['${workspaceFolder}${/}x', '${env:TOKEN}', '${env:GONE}', '${HOME}'] };
    const { scratch, setup, inventory } = await setUp(
      'cursor',
      { notes, own: notes, loads: { ...notes, envFile: '.env', env: { B: 2 } } },
      { 'project/.cursor/mcp.json': { mcpServers: { notes: entry } }, 'project/.env': 'API_KEY=hunter22\nB=1' },
      { TOKEN: 'swordfish' },
    );
    expect(setup.servers.map(({ launch }) => launch)).toMatchObject([
      { args: [path.join(scratch.project, 'x'), 'swordfish', '', '${HOME}'] },
      {},
      { env: { API_KEY: 'hunter22', B: '2' } },
    ]);
    expect(inventory.servers.map(({ untrusted }) => untrusted !== null)).toEqual([true, false, true]);
    expect(inventory.servers[0]).toMatchObject({
      shadows: [{ scope: 'user' }],
      warnings: [expect.stringContaining('GONE')],
    });
    expect(JSON.stringify(inventory)).not.toMatch(/swordfish|hunter22/);
  });

  test('an input of VS Code takes its default, and is said to be unknown', async () => {
    const text = `// mine
      { "inputs": [{ "id": "dir", "default": "/d" }],
        "servers": { "notes": { "command": "n", "args": ["\${input:dir}"], "env": { "KEY": "\${input:key}" }, } } }`;
    const { setup, inventory } = await setUp('vscode', text);
    expect(inventory.problems).toEqual([]);
    expect(setup.servers[0]?.launch).toMatchObject({ args: ['/d'], env: { KEY: '${input:key}' } });
    expect(inventory.servers[0]?.warnings[0]).toMatch(/\$\{input:key\}, which only VS Code can fill in/);
  });

  test("VS Code counts the project's .mcp.json, which Tare leaves to the other clients", async () => {
    const shared = { mcpServers: { notes: { command: '${RUN:-run}' } } };
    const { scratch, bench, setup } = await setUp('vscode', {}, { 'project/.mcp.json': shared });
    const before = scratch.snapshot();
    expect(setup.servers).toMatchObject([{ launch: { command: 'run' }, fromProject: expect.any(Array) }]);
    expect((await bench.apply([off('notes', 'add')])).refusals).toMatchObject([
      { message: expect.stringContaining('.mcp.json, which is not yours to edit') },
    ]);
    expect(scratch.snapshot()).toEqual(before);
  });

  test("Windsurf's secret from a file is sent and never shown", async () => {
    const entry = { serverUrl: 'https://notes.test/${file:~/k}' };
    const { setup, inventory } = await setUp('windsurf', { notes: entry }, { 'home/k': 'swordfish\n' });
    expect(setup.servers[0]?.launch).toMatchObject({ url: 'https://notes.test/swordfish' });
    expect(JSON.stringify(inventory)).not.toContain('swordfish');
  });

  test.each([
    ['cursor', '{\n  "mcpServers": { "a" 1 } }', { kind: 'broken', line: 2, column: 23 }],
    ['claude-desktop', '{\n  // mine\n}', { kind: 'broken', line: 2, column: 3 }],
    ['windsurf', '{\n  // mine\n}', { kind: 'notice', line: 2, column: 3 }],
    ['vscode', '{ "mcpServers": {} }', { message: expect.stringContaining('under "servers"') }],
    [
      'claude-desktop',
      '{ "mcpServers": { "a": { "url": "https://a.test" } } }',
      { message: expect.stringContaining('no remote') },
    ],
  ] as const)('%s reports %j', async (id, text, problem) => {
    expect((await setUp(id, text)).inventory).toMatchObject({ servers: [], problems: [problem] });
  });

  test.each(IDS)('in %s, whose rules Tare cannot all read, the gateway may group nothing', async (id) => {
    const { setup } = await setUp(id, { notes });
    expect(TOOLS.filter((name) => toolRulesOf(setup, 'notes').isPlain(name))).toEqual([]);
  });

  test.each([
    ['cursor', { 'home/.cursor/permissions.json': { mcpAllowlist: ['Notes:fi*', 'other:add'] } }, ['find']],
    [
      'vscode',
      {
        [`${APPS}/Code/User/settings.json`]: { 'chat.tools.global.autoApprove': true },
        'project/.vscode/settings.json': { 'chat.tools.eligibleForAutoApproval': { 'notes/wipe': false } },
      },
      ['add', 'find'],
    ],
  ] as const)('in %s, %j lets %j run unasked', async (id, files, running) => {
    const { setup } = await setUp(id, { notes }, files);
    expect(TOOLS.filter((name) => setup.verdict({ server: 'notes', name }).autonomy === 'runs')).toEqual(running);
  });
});

describe('what their sources say', () => {
  test('VS Code sends only names for the models that can search for tools', async () => {
    const { bench, inventory } = await setUp('vscode', { notes });
    const under = async (model: string) => (await bench.engine.load({ ...bench.target, model })).inventory;
    const searching = ['claude-sonnet-4.5', 'claude-opus-5-6', 'gpt-5.4', 'gpt-5.6-sol'];
    const others = ['claude-haiku-4.5', 'claude-sonnet-4-20250514', 'claude-opus-4.1', 'gpt-5.4-mini', 'gpt-4.1'];
    for (const model of searching) expect([model, (await under(model)).loading]).toEqual([model, 'names']);
    for (const model of others) expect([model, (await under(model)).loading]).toEqual([model, 'eager']);
    expect(inventory).toMatchObject({ loading: 'eager', loadingNote: expect.stringContaining('choose your model') });
    const upfront = (one: typeof inventory) => weigh(one, selectionOf(one)).totals.upfront;
    expect(upfront(await under('gpt-5.4'))).toBeLessThan(upfront(inventory));
  });

  test("VS Code reads a leading ~, appends an entry's PATH, and takes null as unset", async () => {
    const entry = { command: '~/run', args: ['~/a', 'b~'], cwd: '~', env: { PATH: '/more', GONE: null } };
    const { scratch, setup } = await setUp('vscode', { notes: entry }, {}, { PATH: '/usual', GONE: '1' });
    const [{ launch, reach } = {}] = setup.servers;
    expect(launch).toEqual({
      transport: 'stdio',
      command: `${scratch.home}/run`,
      args: [`${scratch.home}/a`, 'b~'],
      cwd: scratch.home,
      env: { PATH: `/usual${path.delimiter}/more` },
    });
    expect(['GONE', 'PATH'].map((name) => reach?.passes?.(name))).toEqual([false, true]);
  });

  test.each([
    ['vscode', { oauth: { clientId: 'known' } }, 'http://127.0.0.1:33418/'],
    ['cursor', { auth: { CLIENT_ID: 'known' } }, 'http://localhost:8787/callback'],
  ] as const)("in %s, an entry's client id goes with the client's own redirect address", async (id, keys, address) => {
    const { setup } = await setUp(id, { notes: { url: 'https://notes.test', ...keys } });
    expect(setup.servers[0]?.launch).toMatchObject({ oauth: { clientId: 'known', redirectUri: address } });
  });

  test("Windsurf counts Devin's files, and a project's need trust", async () => {
    const files = {
      [`${APPS}/devin/config.json`]: { mcpServers: { mine: notes } },
      'home/.config/devin/config.json': { mcpServers: { mine: notes } },
      'project/.devin/config.json': '// ours\n{ "mcpServers": { "team": { "command": "old" } } }',
      'project/.devin/mcp_config.local.json': { mcpServers: { team: { command: '${env:PROGRAM}' } } },
    };
    const { inventory } = await setUp('windsurf', { notes }, files, { PROGRAM: 'new' });
    expect(inventory.problems).toEqual([]);
    expect(inventory.servers).toMatchObject([
      { name: 'mine', untrusted: null },
      { name: 'notes', untrusted: null },
      { name: 'team', command: 'new', untrusted: {} },
    ]);
  });

  test('the review says to quit Claude Desktop first', async () => {
    const { bench } = await setUp('claude-desktop', { notes });
    expect((await bench.apply([off('notes', 'wipe')])).notes[0]).toContain('It has to be quit');
  });
});

describe('writing', () => {
  const remote = { url: 'https://notes.test/mcp', headers: { Authorization: 'Bearer ${env:TOKEN}' } };
  test.each([
    ...IDS.map((id) => [id, { command: 'sh', args: ['-c', 'run ${HOME}'] }] as const),
    ['cursor', remote],
    ['vscode', { type: 'http', ...remote }],
    ['windsurf', remote],
  ] as const)('in %s, a tool and a server off, then on, give back the bytes of %j', async (id, entry) => {
    const { scratch, bench, apply, setup } = await setUp(id, { notes: entry }, {}, { TOKEN: 'swordfish' });
    const before = scratch.read(FILES[id]);
    await apply([off('notes', 'add')]);
    expect(await bench.denied()).toEqual([expect.stringMatching(/notes_add$/)]);
    const written = JSON.stringify(JSON.parse(scratch.read(FILES[id]) ?? ''));
    expect(written).toContain(id === 'windsurf' ? '"disabledTools":["add"]' : '"--off","add"');
    await apply([serverOff('notes')]);
    expect((await bench.load()).setup.servers).toMatchObject([{ offBy: {}, launch: setup.servers[0]?.launch }]);
    await apply([serverOn('notes')]);
    await apply([on('notes', 'add')]);
    expect(scratch.read(FILES[id])).toBe(before);
  });

  test("Windsurf's own switches come back as they were", async () => {
    const { scratch, bench, apply } = await setUp('windsurf', {
      notes: { ...notes, disabled: true, disabledTools: ['add'] },
    });
    const before = scratch.snapshot();
    await apply([serverOn('notes'), on('notes', 'add')]);
    expect([(await bench.inventory()).servers[0]?.starts, await bench.denied()]).toEqual([true, []]);
    await apply([serverOff('notes'), off('notes', 'add')]);
    expect(scratch.snapshot()).toEqual(before);
  });

  const copy = (client: string, scope: 'user' | 'project' = 'user') =>
    ({ kind: 'entry', action: 'copy', name: 'notes', scope, from: { client, version: '' }, off: [] }) as const;

  test("a copy spells variables in the client's way, and may name a secret's in the team's file", async () => {
    const files = { 'home/.claude.json': { mcpServers: { notes: { ...notes, env: { API_KEY: '${KEY}' } } } } };
    const { scratch, apply } = await setUp('vscode', {}, files);
    await apply([copy('claude-code', 'project')], 'project');
    expect(JSON.parse(scratch.read('project/.vscode/mcp.json') ?? '')).toEqual({
      servers: { notes: { type: 'stdio', ...notes, args: [], env: { API_KEY: '${env:KEY}' } } },
    });
  });

  test.each([
    ['claude-desktop', remote, 'only servers that it starts'],
    ['claude-desktop', { ...notes, args: ['${env:A}'] }, 'uses ${env:A}, and Claude Desktop fills in no variables'],
    ['windsurf', { ...notes, args: ['${workspaceFolder}'] }, '${workspaceFolder}, which Windsurf would not fill in'],
  ] as const)('%s turns down a copy of %j', async (id, entry, cause) => {
    const { bench } = await setUp(id, {}, { [FILES.cursor]: { mcpServers: { notes: entry } } });
    expect((await bench.apply([copy('cursor')])).refusals[0]?.message).toContain(cause);
  });
});

test("the limit counts what the client is given, as switches move and with Slim's tools", async () => {
  const { bench } = await setUp('windsurf', { notes });
  const names = Array.from({ length: 101 }, (_, index) => `get_${index}`);
  const description = 'Gets a note. '.repeat(30);
  await bench.listed(names.map((name) => ({ name, description, inputSchema: { type: 'object' } })));
  const warning = async (switchedOff: number) => {
    const inventory = await bench.inventory();
    const changes = names.slice(0, switchedOff).map((name) => off('notes', name));
    return clientLimitWarning(inventory, weigh(inventory, selectionOf(inventory, changes)));
  };
  expect(await warning(0)).toMatch(/^101 MCP tools are on, 1 more than 100\./);
  expect(await warning(1)).toMatch(/^100 MCP tools are on\. Windsurf takes at most 100/);
  expect(await warning(20)).toBeNull();
  await bench.apply([{ kind: 'slim', name: 'notes', settings: { ...NO_SLIM, mode: 'search' } }]);
  // They keep their names here, and the tool that gives a whole definition joins them.
  expect(await warning(0)).toMatch(/^102 MCP tools are on, 2 more than 100\./);
});
