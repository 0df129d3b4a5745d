import type { Switch } from '../../../shared/changes/change.ts';
import type { ToolRef } from '../../../shared/inventory/inventory.ts';
import type { AgentExport, AgentRequest } from '../kit/client.ts';
import { agentFile } from '../kit/rules/agent-file.ts';
import { isEditable } from '../kit/rules/candidates.ts';
import type { Config } from './config.ts';
import { agentPath } from './locations.ts';
import { type Rules, wireName } from './rules.ts';
import type { OpenCodeServer } from './servers.ts';

export function agentOf(
  request: AgentRequest,
  { site, major }: Config,
  rules: Rules,
  servers: OpenCodeServer[],
): AgentExport {
  const { name, scope, takeOut } = request;
  // An agent's own rules beat any deny, so it is not given what an administrator denied, and asks for what a person did.
  const tools = request.tools.filter((tool) => {
    const { offBy } = rules.verdict(tool);
    return (!offBy || isEditable(offBy)) && servers.some((server) => server.name === tool.server && server.starts);
  });
  // In a team's file, an allow would override each teammate's own ask.
  const runs = (tool: ToolRef): boolean => {
    const { offBy, autonomy } = rules.verdict(tool);
    return scope === 'user' && !offBy && autonomy === 'runs';
  };
  const effects = Object.fromEntries(tools.map((tool) => [wireName(tool), runs(tool) ? 'allow' : 'ask']));
  const changes = tools.map(({ server, name: tool }): Switch => ({ kind: 'tool', server, name: tool, enabled: false }));
  return {
    file: agentPath(site, scope, name, major),
    text: agentFile(tools, { mode: 'subagent', permission: { '*': 'deny', ...effects } }),
    tools,
    takeOut: { scope, changes: takeOut ? changes : [] },
    notes:
      scope === 'user' ? [] : ["Its tools ask first, since a team's file must not override a teammate's own rules."],
  };
}
