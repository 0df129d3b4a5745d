import fc from 'fast-check';
import { enabledPlugins, installedPlugins, pluginConfigs, pluginIn, together } from './claude-plugins.ts';
import { commandOf, eachOf, type Generator, markdown, SERVERS, some, sometimes, spoilt, words } from './generate.ts';

const mcpRule = words(`
  mcp__s__get_a mcp__s__get_b mcp__s__put_c mcp__s__put.c mcp__s-t__get_a mcp__s-t__put_c mcp__u_v__get_b
  mcp__u.v__get_a mcp__s mcp__s-t mcp__u_v mcp__u.v mcp__s__ mcp__s__* mcp__s* mcp__s-* mcp__*t mcp__u* mcp__s__get_*
  mcp__*__put_c mcp__*__get_* mcp__s*__get_b mcp__* *get_a *_c mcp__s__get_? mcp__S__get_a get_a mcp__s__get_a(*)
  mcp__s__get_b() mcp__s(*) mcp__u_v__from_* mcp__plugin_* mcp__plugin_k_m mcp__plugin_local-p_m__get_a`);
const builtinRule = words(`
  Agent Task Bash Bash(*) Bash() Bash(rm:*) Bash(**) Edit Edit(*) Edit(**) Write Read Read(./.env) Glob Grep Monitor
  NotebookEdit WebFetch WebFetch(domain:*) WebFetch(*) WebSearch Web* Cron* CronCreate *Worktree EnterWorktree Skill
  Skill(x) ToolSearch KillShell TaskStop Task* SendMessage ListAgents Workflow ScheduleWakeup ReportFindings
  Agent(Explore) webfetch Web*(*)`);
const rules = some(fc.oneof(mcpRule, builtinRule));
const server = fc.constantFrom(...SERVERS);
const matcher = fc.oneof(
  { weight: 3, arbitrary: fc.record({ serverName: fc.constantFrom(...SERVERS, 'u_v', 'other') }) },
  { weight: 1, arbitrary: fc.record({ serverCommand: server.map((name) => commandOf(name, 'user')) }) },
);

const settings = (more = {}): fc.Arbitrary<object> =>
  fc.record({
    permissions: fc.record({
      deny: sometimes(70, rules),
      ask: sometimes(30, rules),
      allow: sometimes(40, rules),
      defaultMode: sometimes(10, words('default acceptEdits plan dontAsk')),
    }),
    deniedMcpServers: sometimes(15, some(matcher, 2)),
    allowedMcpServers: sometimes(10, fc.array(matcher, { maxLength: 4 })),
    disabledMcpjsonServers: sometimes(15, some(server, 2)),
    enabledMcpjsonServers: sometimes(15, some(server, 2)),
    enableAllProjectMcpServers: sometimes(10, fc.boolean()),
    env: sometimes(10, fc.record({ ENABLE_TOOL_SEARCH: words('true false') })),
    enabledPlugins: sometimes(30, enabledPlugins(20)),
    pluginConfigs: sometimes(40, pluginConfigs),
    agent: sometimes(8, words('lead lead lead nobody Explore')),
    model: sometimes(3, fc.constant(5)),
    ...more,
  });

const FLAWS = [
  { timeout: '5' },
  { timeout: 1.5 },
  { env: { A: 1 } },
  { env: null },
  { type: 'local' },
  { cwd: 5 },
  { oauth: 5 },
];

const servers = (place: string, percent: number): fc.Arbitrary<object> =>
  eachOf(SERVERS, (name) => {
    const [command, ...args] = commandOf(name, place);
    const entry = { command: fc.constant(command), args: fc.constant(args) };
    return sometimes(
      percent,
      spoilt(
        10,
        fc.record({ ...entry, disabled: sometimes(5, fc.boolean()), alwaysLoad: sometimes(10, fc.boolean()) }),
        FLAWS,
      ),
    );
  });
const serversFile = (place: string): fc.Arbitrary<object> =>
  servers(place, 50).chain((all) =>
    fc.constantFrom<object>(all, { servers: all }, ...Array(10).fill({ mcpServers: all })),
  );

const projectState = fc.record({
  mcpServers: sometimes(30, servers('local', 40)),
  disabledMcpServers: sometimes(25, some(server, 2)),
  disabledMcpjsonServers: sometimes(10, some(server, 2)),
  hasTrustDialogAccepted: sometimes(60, fc.boolean()),
});
const managed = settings({
  model: fc.constant(undefined),
  allowManagedPermissionRulesOnly: sometimes(25, fc.boolean()),
  allowManagedMcpServersOnly: sometimes(25, fc.boolean()),
});

const agentTools = some(
  words('Read Edit Bash Bash(git:*) Task Grep WebFetch ToolSearch mcp__s mcp__s-t__* mcp__u_v__get_a mcp__s__get_*'),
  5,
);
const agentFile = (place: string): fc.Arbitrary<string> =>
  fc
    .record({
      name: fc.constant('lead'),
      description: sometimes(90, fc.constant('Leads')),
      tools: sometimes(
        60,
        fc.oneof(
          agentTools,
          agentTools.map((names) => names.join(', ')),
        ),
      ),
      disallowedTools: sometimes(40, agentTools),
      mcpServers: sometimes(
        40,
        servers(place, 40).map((all) =>
          Object.entries(all).flatMap(([name, entry]) => (entry ? { [name]: entry } : [])),
        ),
      ),
    })
    .map(markdown);

export const claudeCode: Generator = {
  shared: (root, folders) =>
    together(
      installedPlugins(root),
      fc.record({
        'home/.claude.json': fc.record({
          mcpServers: servers('user', 85),
          projects: eachOf(folders, () => sometimes(70, projectState)),
        }),
        'home/.claude/settings.json': sometimes(70, settings({ enabledPlugins: sometimes(70, enabledPlugins(60)) })),
        'home/.claude/agents/lead.md': sometimes(60, agentFile('user_agent')),
        'system/claude-code/managed-settings.json': sometimes(30, managed),
        'system/claude-code/managed-settings.d/10-team.json': sometimes(15, managed),
        'system/claude-code/managed-mcp.json': sometimes(10, serversFile('managed')),
      }),
    ),
  own: together(
    pluginIn('repo/.claude/skills/kit', 'j', 'repo'),
    fc.record({
      '.mcp.json': sometimes(15, serversFile('above')),
      '.claude/settings.json': sometimes(10, settings()),
      '.bare/.claude/settings.local.json': sometimes(30, settings()),
      'main/.claude/settings.local.json': sometimes(50, settings()),
      'repo/.mcp.json': sometimes(50, serversFile('repo')),
      'repo/.claude/agents/team/first.md': sometimes(50, agentFile('repo_agent')),
      'repo/.claude/settings.json': sometimes(60, settings()),
      'repo/.claude/settings.local.json': sometimes(60, settings()),
      'repo/sub/.mcp.json': sometimes(30, serversFile('sub')),
      'repo/sub/.claude/settings.json': sometimes(40, settings()),
      'repo/sub/.claude/settings.local.json': sometimes(40, settings()),
    }),
  ),
};
