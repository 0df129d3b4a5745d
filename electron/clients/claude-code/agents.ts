import type { Switch } from '../../../shared/changes/change.ts';
import { formatList } from '../../../shared/inventory/format.ts';
import { valueAt } from '../../base/json.ts';
import type { AgentExport, AgentRequest } from '../kit/client.ts';
import { agentFile } from '../kit/rules/agent-file.ts';
import type { Config } from './config.ts';
import { agentPath } from './locations.ts';
import { type Rules, wireName } from './rules.ts';
import { DISABLED } from './server-switches.ts';
import type { ClaudeServer } from './servers.ts';

export function agentOf(request: AgentRequest, config: Config, rules: Rules, servers: ClaudeServer[]): AgentExport {
  const { name, scope, takeOut, known } = request;
  // A subagent can start a server that is merely disabled here, but gets nothing that is denied.
  const reachable = servers.filter(({ blockers }) => blockers.every(({ item }) => item?.path.at(-1) === DISABLED));
  const tools = request.tools.filter(
    (tool) => !rules.verdict(tool).offBy && reachable.some((server) => server.name === tool.server),
  );
  const own = reachable.filter(
    (server) => (takeOut || !server.starts) && tools.some((tool) => tool.server === server.name),
  );
  const given = new Set(tools.map(wireName));
  // `tools` does not filter a server that the agent starts itself.
  const others = known
    .filter((tool) => own.some((server) => server.name === tool.server))
    .map(wireName)
    .filter((other) => !given.has(other));
  const settings = {
    name,
    tools: [...given].join(', '),
    ...(others.length > 0 && { disallowedTools: others.join(', ') }),
    ...(own.length > 0 && { mcpServers: own.map((server) => server.name) }),
  };
  const untrusted = scope !== 'user' && valueAt(config.projectState, 'hasTrustDialogAccepted') !== true;
  const notes = [
    `Claude Code can keep only whole servers from the main agent: it loses all of ${formatList(own.map((server) => server.name))}. Tools that those add later will reach ${name}.`,
    ...(untrusted ? [`${name} gets them only once you have trusted this folder in Claude Code.`] : []),
  ];
  return {
    file: agentPath(config.site, scope, name),
    text: agentFile(tools, settings),
    tools,
    takeOut: {
      scope: 'local',
      changes: own.map((server): Switch => ({ kind: 'server', name: server.name, enabled: false })),
    },
    notes: own.length > 0 ? notes : [],
  };
}
