import { expect, onTestFinished, test } from 'vitest';
import { MANAGED_IN } from '../../../../e2e/support/managed.ts';
import { makeScratch } from '../../../../e2e/support/scratch.ts';
import { Workbench } from '../../../../e2e/support/workbench.ts';

const s = { command: 's' };
const latin1 = (text: string): Buffer => Buffer.from(text, 'latin1');
const GEMINI = { security: { folderTrust: { enabled: false } } };

function benchWith(program: ConstructorParameters<typeof Workbench>[1], file: string, contents: string | object) {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  return { file: scratch.write(file, contents), bench: new Workbench(scratch, program) };
}

test.each([
  ['claude-code', 'project/.mcp.json', { servers: { s } }, 'notice', 'under "servers". Rename'],
  ['claude-code', 'project/.mcp.json', { s }, 'notice', 'at its top'],
  ['claude-code', 'project/.mcp.json', { mcpServers: [s] }, 'notice', 'no entries by name'],
  ['claude-code', 'project/.mcp.json', { mcpServers: { s: { ...s, timeout: '5' } } }, 'notice', '"timeout"'],
  ['claude-code', 'home/.claude/settings.json', { mcpServers: { s } }, 'notice', 'no servers from a settings file'],
  ['opencode-1', 'project/opencode.json', { mcpServers: { s } }, 'notice', 'under "mcp"'],
  ['opencode-1', 'project/opencode.json', { share: true }, 'broken', '"share"'],
  [
    'opencode-2',
    'project/opencode.json',
    { agent: { build: { disable: true }, plan: { hidden: true } } },
    'broken',
    'Every agent',
  ],
  ['opencode-2', 'project/opencode.json', { default_agent: 'explore' }, 'notice', 'starts with build'],
  ['codex', 'home/.codex/config.toml', '[mcpServers.s]\ncommand = "s"', 'notice', 'under "mcp_servers"'],
  ['codex', 'home/.codex/config.toml', 'profile = "work"', 'broken', '--profile'],
  ['codex', 'home/.codex/config.toml', latin1('# café\n[mcp_servers.s]\ncommand = "s"'), 'broken', 'not UTF-8'],
  ['codex', 'project/.codex/config.toml', latin1('# café, and not trusted'), 'broken', 'not UTF-8'],
  ['grok', 'home/.grok/config.toml', latin1('# café\n[mcp_servers.s]\ncommand = "s"'), 'broken', 'not UTF-8'],
  ['grok', 'home/.claude.json', latin1(JSON.stringify({ é: 1, mcpServers: { s } })), 'ignored', 'not UTF-8'],
  ['grok', 'home/.grok/config.toml', '[mcp_servers.s]\ncommand = "s"\nstartup_timeout_sec = 1.5', 'notice', 'whole'],
  ['gemini', 'home/.gemini/settings.json', { ...GEMINI, servers: { s } }, 'notice', 'under "mcpServers"'],
  [
    'gemini',
    'home/.gemini/settings.json',
    { ...GEMINI, mcpServers: { s: { ...s, timeout: '5' } } },
    'notice',
    '"timeout"',
  ],
  [
    'gemini',
    'home/.gemini/settings.json',
    { ...GEMINI, mcpServers: { s: { ...s, env: { PORT: 1 } } } },
    'notice',
    '"env.PORT"',
  ],
  ['cursor', 'project/.cursor/mcp.json', { s }, 'notice', 'at its top'],
] as const)('%s counts no server in %s, and says why (%#)', async (program, name, contents, kind, cause) => {
  const { file, bench } = benchWith(program, name, contents);
  expect(await bench.inventory()).toMatchObject({
    servers: [],
    problems: [{ kind, file, message: expect.stringContaining(cause) }],
  });
});

test.each([
  ['codex', 'Design Tool MCP'],
  ['grok', 'design.tool'],
  ['claude-code', 'workspace'],
  ['opencode-1', '__proto__'],
] as const)('%s is given no server named %s', async (program, name) => {
  const { bench } = benchWith(program, 'project/README.md', '');
  const spec = { transport: 'stdio' as const, command: 's', args: [], env: [] };
  const add = (as: string) => bench.apply([{ kind: 'entry', action: 'add', name: as, scope: 'user', spec }]);
  expect((await add(name)).refusals).toMatchObject([{ message: expect.stringContaining('another name') }]);
  expect((await add('design')).refusals).toEqual([]);
});

test("Cursor drops a tool whose name and server's name come to 60 characters", async () => {
  const { bench } = benchWith('cursor', 'home/.cursor/mcp.json', { mcpServers: { s } });
  const { tools } = await (await bench.listed(['a'.repeat(58), 'a'.repeat(59)])).inventory();
  expect(tools.map(({ dropped }) => dropped)).toEqual([undefined, expect.stringContaining('60 characters')]);
});

test("a project's deny list does not stop a managed server in Claude Code, and the user's does", async () => {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  scratch.write(`${MANAGED_IN.claude}/managed-mcp.json`, { mcpServers: { a: s, b: s } });
  scratch.write('project/.claude/settings.json', { deniedMcpServers: [{ serverName: 'a' }] });
  scratch.write('home/.claude/settings.json', { deniedMcpServers: [{ serverName: 'b' }] });
  const { servers } = await new Workbench(scratch, 'claude-code').inventory();
  expect(servers.map(({ enabled }) => enabled)).toEqual([true, false]);
});
