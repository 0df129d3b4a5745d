// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the clients' own syntax
import fs from 'node:fs';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { makeScratch, type Scratch } from '../../../e2e/support/scratch.ts';
import { off, on, type Program, Workbench } from '../../../e2e/support/workbench.ts';
import type { Change } from '../../../shared/changes/change.ts';
import { selectionOf } from '../../../shared/changes/selection.ts';
import { NO_SLIM, type SlimMode, type SlimSettings } from '../../../shared/inventory/slim-settings.ts';
import { weigh } from '../../../shared/totals/totals.ts';
import { previewSlim } from '../../features/slim/preview.ts';
import { launcherFile } from '../../slim/entry/launcher.ts';

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
});
afterEach(() => scratch.remove());

const slim = (mode: SlimMode, edits: Partial<SlimSettings> = {}): Change => ({
  kind: 'slim',
  name: 's',
  settings: { ...NO_SLIM, ...edits, mode },
});
const NAMES = ['get_issue', 'list_issues', 'get_user', 'delete_issue', 'delete_user'];
const TOOLS = NAMES.map((name) => ({
  name,
  description: `Does ${name}. ${'More words. '.repeat(300)}`,
  inputSchema: { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] },
}));

const [CLAUDE, OPENCODE] = ['home/.claude.json', 'home/.config/opencode/opencode.jsonc'];
const [CODEX, GROK, GEMINI] = ['home/.codex/config.toml', 'home/.grok/config.toml', 'home/.gemini/settings.json'];
const SECRET = 'hunter2-hunter2';
const TOML = `# mine\r\n[mcp_servers.s]\r\ncommand = "run" # why\r\nargs = ["a", "b"]\r\nenv = { API_KEY = "${SECRET}" }\r\n`;
const headers = `"headers": {"Authorization": "Bearer ${SECRET}"}`;

const STDIO: [Program, string, string][] = [
  [
    'claude-code',
    CLAUDE,
    `{"mcpServers":{"s":{"command":"run","args":["a","\${KEY}"],"env":{"API_KEY":"${SECRET}"}}}}`,
  ],
  [
    'claude-code',
    CLAUDE,
    '{\r\n\t"mcpServers": {\r\n\t\t"s": {\r\n\t\t\t"args": [\r\n\t\t\t\t"a"\r\n\t\t\t],\r\n\t\t\t"command": "run"\r\n\t\t}\r\n\t}\r\n}',
  ],
  [
    'opencode-1',
    OPENCODE,
    '{"mcp": {"s": {"type": "local", "command": [\n  // first\n  "run", /* why */ "{env:KEY}",\n]}}}',
  ],
  ['opencode-2', OPENCODE, '{"mcp": {"servers": {"s": {"type": "local", "command": ["run"]}}}}'],
  ['gemini', GEMINI, '{"mcpServers": {"s": {"command": "run", "args": [ "a" , "b" ]}}}'],
  ['codex', CODEX, TOML],
  ['grok', GROK, TOML],
  [
    'claude-code',
    CLAUDE,
    '{"mcpServers":{"s":{"command":"run","args":[],"env":{"HOME":"/srv","A":"b","a.b":"${KEY}"}}}}',
  ],
  [
    'gemini',
    GEMINI,
    '{"mcpServers": {"s": {"command": "run", "args": ["a"], "env": {"PATH": "/opt", "NODE_OPTIONS": "-r x"}}}}',
  ],
  [
    'codex',
    CODEX,
    '[mcp_servers.s]\ncommand = "run"\nargs = ["a"]\nenv_vars = ["KEY", { name = "B" }]\nenv = { CODEX_HOME = "/srv" }\n',
  ],
  [
    'codex',
    CODEX,
    '[mcp_servers.s]\ncommand = "run"\nargs = ["a"]\nenv_vars = [{ name = "B" }]\n\n[mcp_servers.s.env]\n# why\nPATH = "/opt"\nA = "b"\n',
  ],
];
const ODD: [Program, string, string][] = [
  ['claude-code', CLAUDE, '{"mcpServers": {"s": {"command": "\\/bin\\/run"}}}'],
  [
    'claude-code',
    CLAUDE,
    `{"mcpServers": {"s": {"type": "streamable-http", "url": "https://x.test/mcp", ${headers}}}}`,
  ],
  [
    'claude-code',
    CLAUDE,
    `{"mcpServers": {"s": {"url": "https://x.test/?key=${SECRET}", "type": "sse", "oauth": {"clientId": "c", "callbackPort": 8123}}}}`,
  ],
  [
    'opencode-1',
    OPENCODE,
    '{"mcp": {"s": {"type": "remote", /* why */ "url": "https://x.test", "oauth": false, "headers": {"X-Key": "{env:KEY}"}}}}',
  ],
  [
    'opencode-2',
    OPENCODE,
    `{"mcp": {"s": {"type": "remote", "url": "https://x.test", "oauth": {"clientId": "c", "clientSecret": "${SECRET}"}}}}`,
  ],
  ['gemini', GEMINI, `{"mcpServers": {"s": {"httpUrl": "https://x.test", ${headers}, "timeout": 5}}}`],
  ['gemini', GEMINI, '{"mcpServers": {"s": {"url": "https://x.test"}}}'],
  ['codex', CODEX, '[mcp_servers.s]\nurl = "https://x.test"\nbearer_token_env_var = "KEY"\n'],
  [
    'codex',
    CODEX,
    '[mcp_servers.s]\nurl = "https://x.test"\nscopes = ["a", "b"]\n\n[mcp_servers.s.oauth]\nclient_id = "c"\n',
  ],
  [
    'gemini',
    GEMINI,
    '{"mcpServers": {"s": {"httpUrl": "https://x.test", "oauth": {"clientId": "c", "scopes": ["a"]}}}}',
  ],
  ['grok', GROK, '[mcp_servers.s]\nurl = "https://x.test"\noauth_client_id = "c"\noauth_scopes = ["a", "b"]\n'],
  [
    'opencode-1',
    OPENCODE,
    '{"mcp": {"s": {"type": "remote", "url": "https://x.test", "oauth": {"redirectUri": "http://localhost:81/back"}}}}',
  ],
  ['grok', GROK, `[mcp_servers.s]\nurl = "https://x.test"\nheaders = { Authorization = "Bearer ${SECRET}" }\n`],
];

const open = (program: Program) => new Workbench(scratch, program, { variables: { KEY: 'from-env' } });
const serverIn = async (bench: Workbench) => (await bench.load()).setup.servers[0];

describe('an entry', () => {
  test.each([...STDIO, ...ODD])(
    'goes through every mode and gets its bytes back (%s, %#)',
    async (program, file, text) => {
      scratch.write(file, text);
      const bench = await open(program).listed(TOOLS);
      const { launch } = (await serverIn(bench)) ?? {};
      const descriptions: [string, string][] = [['get_user', 'Costs $5, {env:KEY} ${KEY} ~ "100%"\n=']];
      for (const mode of ['trim', 'group', 'search'] as const) {
        const review = await bench.apply([slim(mode, { descriptions })]);
        expect(review.refusals).toEqual([]);
        expect(JSON.stringify(review)).not.toContain(SECRET);
        const server = await serverIn(bench);
        expect(server).toMatchObject({ launch, gateway: { settings: { mode, descriptions } } });
        expect(JSON.stringify(server?.gateway)).not.toMatch(/hunter2|"Bearer from-env/);
      }
      expect((await bench.apply([slim('off')])).refusals).toEqual([]);
      expect(scratch.read(file)).toBe(text);
    },
  );

  test.each([...STDIO, ...ODD])("comes out again without Tare's own folder (%s, %#)", async (program, file, text) => {
    scratch.write(file, text);
    const { launch } = (await serverIn(open(program))) ?? {};
    await open(program).apply([slim('group')]);
    fs.rmSync(scratch.environment.dataDir, { recursive: true });
    expect(fs.existsSync(launcherFile(scratch.environment))).toBe(true);
    expect((await open(program).apply([slim('off')])).refusals).toEqual([]);
    const server = await serverIn(open(program));
    expect([server?.launch, server?.gateway]).toEqual([launch, undefined]);
    if (STDIO.some((one) => one[2] === text)) expect(scratch.read(file)).toBe(text);
  });

  test('is undone around an outside edit', async () => {
    scratch.write(CLAUDE, '{"n": 1, "mcpServers": {"s": {"command": "run", "args": ["a"]}}}');
    const bench = open('claude-code');
    await bench.apply([slim('trim')]);
    scratch.write(CLAUDE, scratch.read(CLAUDE)?.replace('"n": 1', '"n": 22') ?? '');
    await bench.undo();
    expect(scratch.read(CLAUDE)).toBe('{"n": 22, "mcpServers": {"s": {"command": "run", "args": ["a"]}}}');
  });

  test("in a team's file names a bare tare and no folder, with a warning", async () => {
    scratch.write('project/.mcp.json', { mcpServers: { s: { command: 'run' } } });
    const { notes } = await open('claude-code').apply([slim('trim')]);
    expect(JSON.parse(scratch.read('project/.mcp.json') ?? '').mcpServers.s).toEqual({
      command: 'tare',
      args: ['serve', '--client', 'claude-code', '--server', 's', '--mode', 'trim', '--', 'run'],
    });
    expect(notes.join()).toMatch(/Everyone who uses it/);
    expect(fs.existsSync(launcherFile(scratch.environment))).toBe(false);
  });

  test.each([
    [{ type: 'http', url: 'https://x.test', headersHelper: 'sign' }, {}, /headersHelper/],
    [{ command: 'run' }, { deniedMcpServers: [{ serverCommand: ['run'] }] }, /would also change the server s/],
  ])('is refused where the gateway would lose or escape something (%#)', async (entry, settings, message) => {
    scratch.write(CLAUDE, { mcpServers: { s: entry } });
    scratch.write('home/.claude/settings.json', settings);
    const before = scratch.snapshot();
    expect((await open('claude-code').apply([slim('trim')])).refusals[0]?.message).toMatch(message);
    expect(scratch.snapshot()).toEqual(before);
  });
});

describe('a tool keeps its own name', () => {
  const agent = (lines: string) => `---\nname: helper\n${lines}\n---\nUse mcp__s__get_user and s_get_user.\n`;
  const hooks = (matcher: string) => ({
    hooks: { PreToolUse: [{ matcher, hooks: [{ type: 'command', command: 'x' }] }] },
  });
  const [SETTINGS, PROJECT] = ['project/.claude/settings.json', 'project/opencode.json'];
  test.each<[Program, string, string | object, string[]]>([
    ['claude-code', SETTINGS, { permissions: { ask: ['mcp__s__delete_issue'] } }, ['delete_issue']],
    ['claude-code', SETTINGS, { permissions: { allow: ['mcp__s__get_*'] } }, ['get_issue', 'get_user']],
    ['claude-code', SETTINGS, { permissions: { allow: ['mcp__s'] }, ...hooks('Bash|Edit') }, []],
    ['claude-code', SETTINGS, hooks('mcp__.*'), NAMES],
    ['claude-code', SETTINGS, hooks('mcp__.*__delete.*'), ['delete_issue', 'delete_user']],
    [
      'claude-code',
      'home/.claude/agents/deep/a.md',
      agent('disallowedTools: Bash, mcp__s__delete_issue'),
      ['delete_issue'],
    ],
    ['opencode-1', PROJECT, { permission: { s_delete_issue: 'ask' } }, ['delete_issue']],
    ['opencode-1', PROJECT, { agent: { plan: { tools: { 's_delete*': false } } } }, ['delete_issue', 'delete_user']],
    [
      'opencode-1',
      PROJECT,
      { permission: { s_delete_issue: 'deny' }, agent: { build: { permission: { 's_*': 'allow' } } } },
      ['delete_issue'],
    ],
    ['opencode-2', 'project/.opencode/agents/a.md', agent('permission:\n  s_delete_issue: deny'), ['delete_issue']],
    ['opencode-1', PROJECT, { permission: { 's_*': 'deny', s_get_issue: 'allow' } }, ['get_issue']],
    ['codex', 'home/.codex/agents/a.toml', '[mcp_servers.s]\ndisabled_tools = ["delete_issue"]\n', ['delete_issue']],
    ['grok', 'home/.claude/settings.json', { permissions: { deny: ['mcp__s__delete_issue'] } }, ['delete_issue']],
    [
      'gemini',
      'home/.gemini/policies/a.toml',
      '[[rule]]\nmcpName = "s"\ntoolName = "delete_issue"\ndecision = "deny"\npriority = 1\nsubagent = "a"\n',
      ['delete_issue'],
    ],
  ])('where a rule tells it from the others (%s, %#)', async (program, file, rules, own) => {
    const [, config = '', text = ''] = STDIO.find(([name]) => name === program) ?? [];
    scratch.write(config, text);
    scratch.write(file, rules);
    const bench = await open(program).listed(TOOLS);
    for (const mode of ['group', 'search'] as const) {
      await bench.apply([slim(mode)]);
      const { tools } = await bench.inventory();
      expect(tools.filter((tool) => tool.server && tool.enabled && !tool.inside).map(({ name }) => name)).toEqual(own);
    }
  });
});

describe('figures', () => {
  test('are shown before a mode is chosen, and follow the switches inside', async () => {
    scratch.write(OPENCODE, { mcp: { s: { type: 'local', command: ['run'] } } });
    const bench = await open('opencode-1').listed(TOOLS);
    const { choices, recommended } = await previewSlim(bench.engine, await bench.load(), 's', NO_SLIM);
    expect(recommended).toBe('brief');
    for (const { mode, totals } of choices) expect((await bench.apply([slim(mode)])).after).toEqual(totals);

    const { after: grouped } = await bench.apply([slim('group')]);
    const inventory = await bench.inventory();
    const drafted = (changes: Change[]) => weigh(inventory, selectionOf(inventory, changes)).totals.mcpUpfront;
    const { after: one } = await bench.apply([off('s', 'get_issue')]);
    expect(one.mcpUpfront).toBeLessThan(grouped.mcpUpfront);
    expect(Math.abs(drafted([off('s', 'get_issue')]) - one.mcpUpfront)).toBeLessThanOrEqual(1);
    expect((await bench.tool('s', 'get_issue'))?.tokens).toBe(
      inventory.tools.find(({ name }) => name === 'get_issue')?.tokens,
    );
    expect((await bench.apply(NAMES.map((name) => off('s', name)))).after.mcpUpfront).toBe(0);
    expect((await bench.apply(NAMES.map((name) => on('s', name)))).after).toEqual(grouped);
  });

  test('recommend no mode to a client that defers tools', async () => {
    scratch.write(CLAUDE, { mcpServers: { s: { command: 'run' } } });
    const bench = await open('claude-code').listed(TOOLS);
    expect(await previewSlim(bench.engine, await bench.load(), 's', NO_SLIM)).toMatchObject({
      recommended: null,
      reason: expect.stringContaining('already defers'),
    });
  });
});
