import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { MANAGED_IN } from '../../../e2e/support/managed.ts';
import { makeScratch } from '../../../e2e/support/scratch.ts';
import { off, on, plainTool, serverOff, serverOn, Workbench } from '../../../e2e/support/workbench.ts';
import { selectionOf } from '../../../shared/changes/selection.ts';
import { weigh } from '../../../shared/totals/totals.ts';

const USER = 'home/.gemini/settings.json';
const PROJECT = 'project/.gemini/settings.json';
const TRUST = 'home/.gemini/trustedFolders.json';
const ENABLEMENT = 'home/.gemini/mcp-server-enablement.json';
const POLICY = 'home/.gemini/policies/mine.toml';
const notes = { command: 'notes-server' };
const withNotes = (keys = {}, rest = {}) => ({ mcpServers: { notes: { ...notes, ...keys } }, ...rest });

async function setUp(files, { tools = ['add', 'find', 'read_file'], variables = {} } = {}) {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  scratch.write(TRUST, { [scratch.project]: 'TRUST_FOLDER' });
  for (const [file, contents] of Object.entries(files)) scratch.write(file, contents);
  const bench = await new Workbench(scratch, 'gemini', { variables }).listed(tools);
  const apply = async (...args) => {
    const review = await bench.apply(...args);
    expect(review.refusals).toEqual([]);
    return review;
  };
  const refusal = async (...args) => (await bench.apply(...args)).refusals[0];
  const servers = async () => (await bench.load()).setup.servers;
  const problems = async () => (await bench.inventory()).problems;
  return { scratch, bench, apply, refusal, servers, problems, json: (file) => JSON.parse(scratch.read(file)) };
}

describe('reading', () => {
  test('the system wins over the project, the user and the defaults, each entry whole', async () => {
    const entries = (command, ...names) => ({
      mcpServers: Object.fromEntries(names.map((name) => [name, { command }])),
    });
    const { servers } = await setUp({
      [`${MANAGED_IN.gemini}/system-defaults.json`]: entries('defaults', 'a', 'b', 'c', 'd'),
      [USER]: entries('user', 'b', 'c', 'd'),
      [PROJECT]: entries('project', 'c', 'd'),
      [`${MANAGED_IN.gemini}/settings.json`]: entries('system', 'd'),
    });
    expect(
      (await servers()).map(({ launch, shadows, fromProject }) => [launch.command, shadows.length, fromProject]),
    ).toEqual([
      ['defaults', 0, null],
      ['user', 1, null],
      ['project', 2, []],
      ['system', 3, null],
    ]);
  });

  test("a project entry without a command takes the user's server away", async () => {
    const { servers, problems } = await setUp({
      [USER]: withNotes(),
      [PROJECT]: { mcpServers: { notes: { excludeTools: [] } } },
    });
    expect(await servers()).toEqual([]);
    expect((await problems())[0].message).toMatch(/skips the server "notes".*replaces the one in/);
  });

  test("variables come from the environment and the nearest .env, and a project's needs trust", async () => {
    const entry = { args: ['$A', `\${B:-b}`, '$GONE', '$C'], env: { X: 'x$GONE', NODE_OPTIONS: '-r x' } };
    const { servers } = await setUp(
      { [USER]: withNotes(entry), 'project/.env': 'A=no\nC=c' },
      { variables: { A: 'a', B: '' } },
    );
    const [{ launch, warnings, fromProject }] = await servers();
    expect([launch.args, launch.env]).toEqual([['a', 'b', '$GONE', 'c'], { GEMINI_CLI: '1', X: 'x' }]);
    expect(warnings.join()).toMatch(/GONE.*NODE_OPTIONS/);
    expect(fromProject).toEqual([expect.stringMatching(/^C=c /)]);
  });

  test('an untrusted folder counts no server, and the nearest rule decides', async () => {
    const { scratch, bench, problems, refusal } = await setUp({ [USER]: withNotes() });
    const cost = async () => {
      const inventory = await bench.inventory();
      return weigh(inventory, selectionOf(inventory)).totals.mcpUpfront;
    };
    scratch.write(TRUST, { [scratch.home]: 'TRUST_PARENT' });
    expect(await cost()).toBeGreaterThan(0);
    scratch.write(TRUST, { [scratch.root]: 'TRUST_FOLDER', [scratch.project]: 'DO_NOT_TRUST' });
    expect(await cost()).toBe(0);
    expect(await problems()).toMatchObject([{ kind: 'notice', message: expect.stringContaining('does not trust') }]);
    expect((await refusal([off('notes', 'add')], 'project')).message).toContain('trust');
    expect(scratch.read(PROJECT)).toBeNull();
  });

  test.each([
    ['a byte order mark', '\uFEFF{}'],
    ['a trailing comma', '// mine\n{ "mcp": {}, }'],
    ['it is empty', ''],
  ])('%s stops Gemini CLI, and the file is left alone', async (cause, text) => {
    const { scratch, problems, refusal } = await setUp({ [USER]: withNotes(), [PROJECT]: text });
    expect(await problems()).toMatchObject([{ kind: 'broken', message: expect.stringContaining(cause) }]);
    expect((await refusal([off('notes', 'add')], 'project')).message).toContain('will not start');
    expect(scratch.read(PROJECT)).toBe(text);
  });

  test("an extension's server takes the user's keys, and leaves where the extension is off", async () => {
    const manifest = {
      name: 'kit',
      version: '1',
      mcpServers: { notes: { command: `\${extensionPath}\${/}run`, excludeTools: ['add'] } },
    };
    const { scratch, bench, servers } = await setUp({
      'home/.gemini/extensions/kit/gemini-extension.json': manifest,
      [USER]: { mcpServers: { notes: { excludeTools: ['find'] } } },
    });
    expect((await servers())[0].launch.command).toBe(path.join(scratch.home, '.gemini/extensions/kit/run'));
    expect(await bench.denied()).toEqual(['mcp_notes_add', 'mcp_notes_find']);
    const above = path.posix.join('/', ...scratch.root.split(path.sep));
    scratch.write('home/.gemini/extensions/extension-enablement.json', { kit: { overrides: [`!${above}/*`] } });
    expect(await servers()).toEqual([]);
  });

  const rule = (keys) => `[[rule]]\nmcpName = "notes"\n${keys.replaceAll('; ', '\n')}\n`;
  test.each([
    [{ [USER]: withNotes({ includeTools: ['add', 'find(x)'], excludeTools: ['add', 'f*'] }) }, ['add', 'read_file']],
    [
      {
        [USER]: withNotes({}, { tools: { exclude: ['read_file'] } }),
        [PROJECT]: { tools: { exclude: ['mcp_notes_add'] } },
      },
      ['add', 'read_file'],
    ],
    [{ [USER]: withNotes({}, { tools: { core: ['mcp_notes_find'] } }) }, ['add', 'read_file']],
    [
      {
        [POLICY]:
          rule('toolName = "*"; decision = "deny"; priority = 1') +
          rule('toolName = ["add"]; decision = "allow"; priority = 2'),
      },
      ['find', 'read_file'],
    ],
    [{ [POLICY]: rule('toolName = "add"; decision = "deny"; priority = 1; argsPattern = "x"') }, []],
    [{ [POLICY]: rule('toolName = "add"; decision = "deny"; priority = 1; modes = ["plan"]') }, []],
    [
      {
        [POLICY]:
          rule('toolName = "add"; decision = "deny"; priority = 1') + rule('toolName = "find"; decision = "deny"'),
      },
      [],
    ],
    [{ 'project/.gemini/policies/team.toml': rule('toolName = "add"; decision = "deny"; priority = 1') }, []],
  ])('%j hides %j', async (files, hidden) => {
    const { bench } = await setUp({ [USER]: withNotes(), ...files });
    expect(await bench.denied()).toEqual(hidden.map((name) => `mcp_notes_${name}`));
  });

  test('one malformed tool drops them all, and of two with one name the last is sent', async () => {
    const { bench } = await setUp({ [USER]: withNotes() }, { tools: ['a b', 'a_b'] });
    const dropped = async () =>
      (await bench.inventory()).tools.filter(({ server }) => server).map((tool) => tool.dropped);
    expect(await dropped()).toEqual(['another tool is also sent as mcp_notes_a_b', undefined]);
    await bench.listed(['fine', { ...plainTool('odd'), inputSchema: { type: 'string' } }]);
    expect(await dropped()).toEqual(Array(2).fill(expect.stringContaining('rejected over odd')));
  });
});

describe('switching', () => {
  const commented = '{\n  // mine\n  "mcpServers": {\n    "notes": { "command": "notes-server" } /* kept */\n  }\n}\n';
  const cases = [commented, commented.replaceAll('\n', '\r\n')].flatMap((text) => [
    [text, 'user'],
    [text, 'project'],
  ]);

  test.each(cases)('off then on, and undo, give back %j in the %s scope', async (text, scope) => {
    const { scratch, bench, apply } = await setUp({ [USER]: text });
    const before = scratch.snapshot();
    const offs = [off('notes', 'add'), off(null, 'read_file'), serverOff('notes')];
    await apply(offs, scope);
    expect(await bench.denied()).toEqual(['mcp_notes_add']);
    await apply([on('notes', 'add'), on(null, 'read_file'), serverOn('notes')], scope);
    expect(scratch.snapshot()).toEqual(before);
    await apply(offs, scope);
    await bench.undo();
    expect(scratch.snapshot()).toEqual(before);
  });

  test("a user's server is switched in its entry for the user, and with no entry for the project", async () => {
    const { apply, json } = await setUp({ [USER]: withNotes({ env: { TOKEN: 'hunter2hunter2' } }) });
    await apply([off('notes', 'add')], 'user');
    await apply([off('notes', 'find'), serverOff('notes')], 'project');
    expect(json(USER).mcpServers.notes.excludeTools).toEqual(['add']);
    expect(json(PROJECT)).toEqual({ tools: { exclude: ['mcp_notes_find'] }, mcp: { excluded: ['notes'] } });
  });

  test('the enablement file is edited only with consent, and comes back as it was', async () => {
    const { scratch, apply, refusal, servers } = await setUp({
      [USER]: withNotes(),
      [ENABLEMENT]: { notes: { enabled: false } },
    });
    const before = scratch.snapshot();
    expect((await refusal([serverOn('notes')], 'project')).offers).toMatchObject([{ consents: ['edit'] }]);
    await apply([serverOn('notes')], 'user');
    expect((await servers())[0].starts).toBe(true);
    await apply([serverOff('notes')], 'user');
    expect(scratch.snapshot()).toEqual(before);
  });

  test('a policy and mcp.allowed are named, and left to the user', async () => {
    const { refusal } = await setUp({
      [USER]: withNotes({}, { mcp: { allowed: ['other'] } }),
      [POLICY]: '[[rule]]\ntoolName = "mcp_notes_add"\ndecision = "deny"\npriority = 5\n',
    });
    expect((await refusal([on('notes', 'add')], 'user')).message).toMatch(/Rule 1 .*mine\.toml/);
    expect((await refusal([serverOn('notes')], 'user')).message).toContain('mcp.allowed');
  });

  test.each([
    ['mcp_notes_*', ['mcp_notes_add', 'mcp_notes_find']],
    ['read_file', ['ReadFileTool']],
  ])('%s is split only with consent', async (wide, rest) => {
    const { apply, refusal, json } = await setUp({ [USER]: withNotes({}, { tools: { exclude: [wide] } }) });
    expect((await refusal([on('notes', 'read_file')], 'user')).offers).toMatchObject([{ consents: ['split'] }]);
    await apply([on('notes', 'read_file')], 'user', ['split']);
    expect(json(USER).tools.exclude).toEqual(rest);
  });

  test('switching on grants nothing new', async () => {
    const allowed = await setUp({ [USER]: withNotes({ excludeTools: ['add'] }, { mcp: { allowed: ['notes'] } }) });
    await allowed.apply([on('notes', 'add')], 'user');
    expect(await allowed.bench.tool('notes', 'add')).toMatchObject({ enabled: true, autonomy: 'asks' });
    const trusted = await setUp({ [USER]: withNotes({ excludeTools: ['add'], trust: true }) });
    expect((await trusted.refusal([on('notes', 'add')], 'user')).offers).toMatchObject([{ consents: ['loosen'] }]);
  });

  test("Runs, then Asks, leaves nothing behind, and never hides the user's own list", async () => {
    const { scratch, bench, apply, refusal } = await setUp({
      [USER]: withNotes({}, { tools: { allowed: ['web_fetch'] } }),
    });
    const before = scratch.snapshot();
    const make = (autonomy) => [{ kind: 'autonomy', server: 'notes', name: 'add', autonomy }];
    expect((await refusal(make('runs'), 'project', ['loosen'])).offers).toMatchObject([{ consents: ['edit'] }]);
    await apply(make('runs'), 'user', ['loosen']);
    expect((await bench.tool('notes', 'add')).autonomy).toBe('runs');
    await apply(make('asks'), 'user');
    expect(scratch.snapshot()).toEqual(before);
  });

  test('includeTools keeps new tools off, and they stay off when it goes', async () => {
    const { scratch, bench, apply } = await setUp({ [USER]: withNotes() });
    const before = scratch.snapshot();
    const newTools = (enabled) => apply([{ kind: 'new-tools', name: 'notes', enabled }], 'user');
    await newTools(false);
    await newTools(true);
    expect(scratch.snapshot()).toEqual(before);
    await newTools(false);
    await bench.listed(['add', 'late', 'later']);
    await apply([on('notes', 'late')], 'user');
    expect(await bench.denied()).toEqual(['mcp_notes_later']);
    await newTools(true);
    expect(await bench.denied()).toEqual(['mcp_notes_later']);
  });
});
