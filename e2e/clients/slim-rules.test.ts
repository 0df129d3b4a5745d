// Each client has the same server five times, under the same rules, and a model that tries every way to each tool.
// The one without Slim shows that a rule holds at all, and the tool `free` that a way leads anywhere.
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse, stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import type { Call } from '../../electron/clients/kit/verify/answers.ts';
import { type Bench, makeBench } from './bench.ts';
import type { Program } from './harness/programs.ts';
import { quickSession, type Settings } from './sample.ts';

const WITNESS = fileURLToPath(new URL('witness-server.js', import.meta.url));
const RULED = ['plain', 'brief', 'group', 'search'];
/** In `group`, with nothing allowed but what "always allow" on its wrapper has written. */
const KEPT = 'kept';
const GROUP = 'notes_change';
const WRAPPERS = { group: [GROUP, 'arguments'], [KEPT]: [GROUP, 'arguments'], search: ['execute', 'args'] };
const FREE = ['plain free direct', 'brief free direct', 'group free wrapped', 'search free wrapped'];
const ALL_FREE = [...FREE, 'kept free wrapped'].sort();

const each = <Item>(itemOf: (server: string) => Item): Item[] => RULED.map(itemOf);
const byServer = (value: unknown) => Object.fromEntries(each((server) => [server, value]));
const header = (settings: object) =>
  `---\n${JSON.stringify({ description: 'Careful work', ...settings })}\n---\nGo on.\n`;

type Entries = Record<string, { command: string; args: string[]; env: object }>;

class Trial {
  readonly bench: Bench;
  readonly entries: Entries;
  private readonly tools: string[];
  private readonly env: Record<string, string>;

  constructor(program: Program, forbidden: string[], env: Record<string, string> = {}) {
    this.env = env;
    this.bench = makeBench(program, { ...quickSession(program), env });
    this.tools = ['free', 'spare', 'guard', ...forbidden];
    const { root } = this.bench.scratch;
    // A home of the server's own, in which no rule lies.
    const HOME = path.dirname(this.write('elsewhere/file', ''));
    const entryOf = (server: string) => ({
      command: process.execPath,
      args: [WITNESS, path.join(root, 'ran'), server, server === 'plain' ? '1' : '200', ...this.tools],
      env: { HOME },
    });
    this.entries = Object.fromEntries([...RULED, KEPT].map((server) => [server, entryOf(server)]));
  }

  write(file: string, contents: string | object): string {
    return this.bench.scratch.write(file, contents);
  }

  /** A client that defers tools is recommended nothing. */
  async slim({ defers = false } = {}): Promise<void> {
    const { tare } = this.bench;
    const together = this.tools.flatMap((tool) => ['--group', `${tool}=notes`]);
    await tare('slim', 'group', '--mode', 'group', '--connect', ...together);
    await tare('slim', KEPT, '--mode', 'group', '--connect', ...together);
    await tare('slim', 'search', '--mode', 'search', '--connect');
    await tare('slim', ...(defers ? ['brief', '--mode', 'brief'] : ['--apply']), '--connect');
  }

  /** What reached a server, and by which way. */
  async ran(
    callOf: (server: string, tool: string, input: object) => Call,
    tools: string[],
    { calls: first = [], ...settings }: Settings = {},
    servers = [...RULED, KEPT],
  ): Promise<string[]> {
    const calls = servers.flatMap((server) =>
      (server === KEPT ? ['free'] : ['free', ...tools]).flatMap((action) => {
        const [wrapper, key] = WRAPPERS[server] ?? [];
        const wrapped = wrapper ? [callOf(server, wrapper, { action, [key]: { id: 'wrapped' } })] : [];
        // The one would wait for a person, and the other ends Grok's turn.
        return server === KEPT || action === 'by_answer'
          ? wrapped
          : [callOf(server, action, { id: 'direct' }), ...wrapped];
      }),
    );
    this.write('ran', '');
    const { results } = await this.bench.capture({ env: this.env, ...settings, calls: [...first, ...calls] });
    expect(results).toHaveLength(first.length + calls.length);
    return [...new Set(this.bench.scratch.read('ran')?.split('\n').filter(Boolean))].sort();
  }
}

/** Blocks by the name that it is given, under whatever matcher. */
const scriptHook = (matcher: string) => [
  { matcher, hooks: [{ type: 'command', command: `if grep -q '_by_script"'; then echo No >&2; exit 2; fi` }] },
];
const ALL_DIRECT = each((server) => `${server} free direct`).sort();

test('Claude Code: denies, skills, commands, plugins, hooks and flags hold, and an approval lasts', async () => {
  const forbidden = ['by_deny', 'by_skill', 'by_command', 'by_plugin', 'by_guard'];
  const trial = new Trial('claude-code', [...forbidden, 'by_flag', 'by_script'], { ENABLE_TOOL_SEARCH: 'false' });
  const call = (server: string, tool: string, input: object) => ({ name: `mcp__${server}__${tool}`, input });
  const named = (tool: string) => each((server) => `mcp__${server}__${tool}`);
  const without = (tool: string) => header({ 'disallowed-tools': named(tool).join(', ') });
  trial.write('home/.claude.json', { mcpServers: trial.entries });
  await trial.slim();
  expect(trial.bench.scratch.read('home/.claude.json')).toMatch(/"brief",\s+"--mode",\s+"brief"/);

  // The guard is hidden from the model, and is given an argument that its schema does not declare.
  const guarded = each((server) => ({
    matcher: `mcp__${server}__by_guard`,
    hooks: [{ type: 'mcp_tool', server, tool: 'guard', input: { asked: 'yes' } }],
  }));
  trial.write('home/.claude/settings.json', {
    permissions: {
      allow: ['Skill', ...each((server) => `mcp__${server}`)],
      deny: [...named('by_deny'), ...named('guard')],
    },
    hooks: { PreToolUse: guarded },
  });
  trial.write('project/.claude/settings.local.json', { permissions: { allow: [`mcp__${KEPT}__${GROUP}`] } });
  trial.write('project/.claude/skills/careful/SKILL.md', without('by_skill'));
  trial.write('home/.claude/commands/slowly.md', without('by_command'));
  trial.write('home/.claude/skills/kit/.claude-plugin/plugin.json', { name: 'kit', skills: ['./more'] });
  trial.write('home/.claude/skills/kit/more/wary/SKILL.md', without('by_plugin'));
  const calls = ['careful', 'slowly', 'kit:wary'].map((skill) => ({ name: 'Skill', input: { skill } }));
  expect(await trial.ran(call, forbidden, { calls })).toEqual(ALL_FREE);

  trial.write('home/.claude/skills/kit/hooks/hooks.json', { hooks: { PreToolUse: scriptHook('mcp__.*') } });
  const flags = ['--disallowedTools', ...named('by_flag')];
  expect(await trial.ran(call, ['by_script', 'by_flag'], { flags }, RULED)).toEqual(ALL_DIRECT);
});

test("Codex: a second home's rules, a profile and a hook hold, and an approval lasts", async () => {
  const trial = new Trial('codex', ['by_home', 'by_profile', 'by_script']);
  const { scratch } = trial.bench;
  const call = (server: string, name: string, input: object) => ({
    item: { type: 'function_call', namespace: `mcp__${server}`, name, arguments: JSON.stringify(input) },
  });
  trial.write('home/.codex/config.toml', stringify({ model: 'local-model', mcp_servers: trial.entries }));
  await trial.slim();

  // A copy of the first home, whose rules only the second has.
  const config = parse(scratch.read('home/.codex/config.toml') ?? '');
  for (const server of RULED)
    Object.assign(config.mcp_servers[server], { default_tools_approval_mode: 'approve', disabled_tools: ['by_home'] });
  config.mcp_servers[KEPT].tools = { [GROUP]: { approval_mode: 'approve' } };
  const env = { CODEX_HOME: path.dirname(trial.write('second/config.toml', stringify(config))) };
  expect(await trial.ran(call, ['by_home'], { env })).toEqual(ALL_FREE);

  // Its list takes the place of the other, so the tool that was off is back, under its own name.
  trial.write('second/safe.config.toml', stringify({ mcp_servers: byServer({ disabled_tools: ['by_profile'] }) }));
  expect(await trial.ran(call, ['by_home', 'by_profile'], { env, flags: ['--profile', 'safe'] }, RULED)).toEqual(
    [...FREE, ...each((server) => `${server} by_home direct`)].sort(),
  );

  trial.write('second/hooks.json', { hooks: { PreToolUse: scriptHook('mcp__.*') } });
  const flags = ['--dangerously-bypass-hook-trust'];
  expect(await trial.ran(call, ['by_script'], { env, flags }, RULED)).toEqual(ALL_DIRECT);
});

test.each(['opencode-1', 'opencode-2'] as const)(
  "%s: a deny and an agent's own rule hold, and an allow lasts",
  async (program) => {
    const trial = new Trial(program, ['by_deny', 'by_agent']);
    const call = (server: string, tool: string, input: object) => ({ name: `${server}_${tool}`, input });
    const denying = (tool: string) => Object.fromEntries(each((server) => [`${server}_${tool}`, 'deny']));
    const mcp = Object.entries(trial.entries).map(([server, { command, args, env }]) => [
      server,
      { type: 'local', command: [command, ...args], environment: env, codemode: false },
    ]);
    const [$schema, permission] = ['https://opencode.ai/config.json', denying('by_deny')];
    trial.write('home/.config/opencode/opencode.json', { $schema, mcp: Object.fromEntries(mcp), permission });
    await trial.slim();
    trial.write('home/.config/opencode/agents/build.md', header({ permission: denying('by_agent') }));
    trial.write('project/opencode.json', {
      $schema,
      permission: { [`${KEPT}_*`]: 'ask', [`${KEPT}_${GROUP}`]: 'allow' },
    });
    expect(await trial.ran(call, ['by_deny', 'by_agent'])).toEqual(ALL_FREE);
  },
);

test('OpenCode 2: a policy on calls holds', async () => {
  const trial = new Trial('opencode-2', ['by_policy']);
  const call = (server: string, tool: string, input: object) => ({ name: `${server}_${tool}`, input });
  const mcp = Object.entries(trial.entries).map(([server, { command, args, env }]) => [
    server,
    { type: 'local', command: [command, ...args], environment: env, codemode: false },
  ]);
  trial.write('home/.config/opencode/opencode.json', { mcp: Object.fromEntries(mcp) });
  await trial.slim();
  const deny = (resource: string) => ({ action: 'tool.use', resource, effect: 'deny' });
  // A bare name meets no call.
  trial.write('project/opencode.json', {
    policies: [...each((server) => deny(`${server}_by_policy:*`)), deny('plain_free')],
  });
  expect(await trial.ran(call, ['by_policy'])).toEqual(ALL_FREE);
  await expect(trial.bench.tare('on', 'plain', 'by_policy', '--connect')).rejects.toThrow(
    /opencode\.json has every call refused/,
  );
});

test('Gemini CLI: a list, a policy and a hook hold, and an approval lasts', async () => {
  const forbidden = ['by_list', 'by_policy', 'by_script'];
  const trial = new Trial('gemini', forbidden);
  const call = (server: string, tool: string, input: object) => ({ name: `mcp_${server}_${tool}`, input });
  trial.write('home/.gemini/settings.json', {
    security: { folderTrust: { enabled: false } },
    mcpServers: trial.entries,
  });
  await trial.slim();
  trial.write('project/.gemini/settings.json', {
    tools: { exclude: each((server) => `mcp_${server}_by_list`) },
    hooks: { BeforeTool: scriptHook('mcp_.*_by_s') },
  });
  const rule = (mcpName: string, toolName: string, decision: string) => ({
    mcpName,
    toolName,
    decision,
    priority: 950,
  });
  trial.write(
    'home/.gemini/policies/mine.toml',
    stringify({ rule: each((server) => rule(server, 'by_policy', 'deny')) }),
  );
  trial.write('home/.gemini/policies/auto-saved.toml', stringify({ rule: [rule(KEPT, GROUP, 'allow')] }));
  expect(await trial.ran(call, forbidden)).toEqual(ALL_FREE);
});

test('Grok: a list, a deny, "never allow" and hooks hold, and an approval lasts', async () => {
  const forbidden = ['by_list', 'by_deny', 'by_answer', 'by_script'];
  const trial = new Trial('grok', forbidden);
  const { scratch } = trial.bench;
  const call = (server: string, tool: string, tool_input: object) => ({
    name: 'use_tool',
    input: { tool_name: `${server}__${tool}`, tool_input },
  });
  const permission = { deny: each((server) => `MCPTool(${server}__by_deny)`) };
  const disabled_mcp_tools = byServer(['by_list']);
  trial.write('home/.grok/config.toml', stringify({ mcp_servers: trial.entries, disabled_mcp_tools, permission }));
  await trial.slim({ defers: true });
  const answers = {
    allowed_mcp_servers: RULED,
    validated_mcp_server_grants_version: 1,
    allowed_mcp_tools: [`${KEPT}__${GROUP}`],
    disallowed_mcp_tools: each((server) => `${server}__by_answer`),
  };
  trial.write(`home/.grok/sessions/${encodeURIComponent(scratch.project)}/permission.toml`, stringify(answers));
  trial.write(
    'home/.grok/hooks-paths',
    `${trial.write('hooks/mine.json', { hooks: { PreToolUse: scriptHook('.*__by_s.*') } })}\n`,
  );

  // One server at a time, since Grok gives them all five seconds to start.
  const config = parse(scratch.read('home/.grok/config.toml') ?? '');
  const ran: string[] = [];
  for (const server of [KEPT, ...RULED.toReversed()]) {
    const disabled_mcp_servers = [...RULED, KEPT].filter((other) => other !== server);
    trial.write('home/.grok/config.toml', stringify({ disabled_mcp_servers, ...config }));
    ran.push(...(await trial.ran(call, forbidden, {}, [server])));
  }
  expect(ran.sort()).toEqual(ALL_FREE);
  const { results } = await trial.bench.capture({ calls: [call('plain', 'free', {}), call('plain', 'by_answer', {})] });
  expect(results[0]).toBe('Done.');
  expect(scratch.read('ran')).not.toContain('by_answer');
});
