import fc from 'fast-check';
import { commandOf, eachOf, type Generator, SERVERS, some, sometimes, words } from './generate.ts';

const mcpRule = words(`
  mcp__s__get_a mcp__s__get_b mcp__s__put_c mcp__s__put.c mcp__s-t__get_a mcp__s-t__put_c mcp__u_v__get_b
  mcp__u.v__get_a mcp__s mcp__s-t mcp__u_v mcp__u.v mcp__s__ mcp__s__* mcp__s* mcp__s-* mcp__*t mcp__u* mcp__s__get_*
  mcp__*__put_c mcp__*__get_* mcp__s*__get_b mcp__* *get_a *_c mcp__s__get_? mcp__S__get_a get_a mcp__s__get_a(*)
  mcp__s__get_b() mcp__s(*) mcp__u_v__from_*`);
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
    ...more,
  });

const servers = (place: string, percent: number): fc.Arbitrary<object> =>
  eachOf(SERVERS, (name) => {
    const [command, ...args] = commandOf(name, place);
    const entry = { command: fc.constant(command), args: fc.constant(args) };
    return sometimes(
      percent,
      fc.record({ ...entry, disabled: sometimes(5, fc.boolean()), alwaysLoad: sometimes(10, fc.boolean()) }),
    );
  });
const serversFile = (place: string): fc.Arbitrary<object> => fc.record({ mcpServers: servers(place, 50) });

const projectState = fc.record({
  mcpServers: sometimes(30, servers('local', 40)),
  disabledMcpServers: sometimes(25, some(server, 2)),
  disabledMcpjsonServers: sometimes(10, some(server, 2)),
  hasTrustDialogAccepted: sometimes(60, fc.boolean()),
});
const managed = settings({
  allowManagedPermissionRulesOnly: sometimes(25, fc.boolean()),
  allowManagedMcpServersOnly: sometimes(25, fc.boolean()),
});

export const claudeCode: Generator = {
  shared: (projects) =>
    fc.record({
      'home/.claude.json': fc.record({
        mcpServers: servers('user', 85),
        projects: eachOf(projects, () => sometimes(70, projectState)),
      }),
      'home/.claude/settings.json': sometimes(70, settings()),
      'system/claude-code/managed-settings.json': sometimes(30, managed),
      'system/claude-code/managed-settings.d/10-team.json': sometimes(15, managed),
      'system/claude-code/managed-mcp.json': sometimes(10, serversFile('managed')),
    }),
  own: fc.record({
    '.mcp.json': sometimes(15, serversFile('above')),
    '.claude/settings.json': sometimes(10, settings()),
    'repo/.mcp.json': sometimes(50, serversFile('repo')),
    'repo/.claude/settings.json': sometimes(60, settings()),
    'repo/.claude/settings.local.json': sometimes(60, settings()),
    'repo/sub/.mcp.json': sometimes(30, serversFile('sub')),
    'repo/sub/.claude/settings.json': sometimes(40, settings()),
    'repo/sub/.claude/settings.local.json': sometimes(40, settings()),
  }),
};
