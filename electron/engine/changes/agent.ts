import type { AgentChange } from '../../../shared/changes/agent.ts';
import type { Change } from '../../../shared/changes/change.ts';
import { formatList } from '../../../shared/inventory/format.ts';
import type { Scope } from '../../../shared/inventory/inventory.ts';
import { hasOn, type Profile } from '../../../shared/profile.ts';
import type { AgentExport, CandidateEdit } from '../../clients/kit/client.ts';
import type { PricedReading } from '../read/engine.ts';
import { profileNamed } from '../stores/profiles.ts';
import type { ChangeHandler } from './handler.ts';

const NO_LOCAL = 'A subagent has no local scope: its file reaches your team. The user scope keeps it to you.';

/** The subagent for a profile, or the reason why there can be none. */
function agentFor(
  { name, takeOut }: AgentChange,
  { site, setup, inventory }: PricedReading,
  scope: Scope,
): AgentExport | string {
  const { profile } = profileNamed(site, name);
  // An overlay leaves on whatever is on here.
  const servers: Profile['servers'] = profile.overlay
    ? inventory.servers.map(({ name, enabled }) => ({
        name,
        enabled,
        rest: 'on',
        ...profile.servers.find((own) => own.name === name),
      }))
    : profile.servers;
  const wanted = inventory.tools.filter(
    (tool) =>
      (tool.enabled || !profile.overlay) &&
      servers.some((server) => server.name === tool.server && server.enabled !== false && hasOn(server, tool.name)),
  );
  const unlisted = inventory.servers.filter(
    (server) => server.measuredAt === null && servers.some((own) => own.name === server.name && own.enabled !== false),
  );
  if (unlisted.length > 0)
    return `${formatList(unlisted.map((server) => server.name))} has not been connected yet. Connect first.`;
  const agent = setup.agentOf?.({ name, scope, takeOut, tools: wanted, known: inventory.tools });
  if (!agent) return 'this client has no subagent files.';
  if (agent.tools.length === 0) return 'none of its MCP tools can be given to a subagent here. Switch them on first.';
  const left = wanted.filter((tool) => !agent.tools.includes(tool)).map((tool) => tool.name);
  const leftOut =
    left.length > 0 ? [`Left out, as they are off in a way that holds for subagents too: ${formatList(left)}.`] : [];
  return { ...agent, notes: [...leftOut, ...agent.notes] };
}

export const agent: ChangeHandler<AgentChange> = {
  stage: 'agents',
  isRule: false,
  candidates(change, { reading, context: { scope } }): CandidateEdit[] | string {
    const found = agentFor(change, reading, scope);
    if (typeof found === 'string') return found;
    const note = [...(scope === 'local' ? [NO_LOCAL] : []), ...found.notes].join(' ');
    return [{ edits: [{ file: found.file, op: 'write', whole: found.text, reachesTeam: scope !== 'user' }], note }];
  },
  isMade: (_change, { site }, _before, { edits }) =>
    edits.every((edit) => edit.op === 'write' && site.files.text(edit.file).text === edit.whole),
  blocker: () => null,
  mayAffect: () => ({ shifts: [] }),
  followUps(change, after, scope): Change[] {
    const found = change.takeOut && agentFor(change, after, scope);
    return typeof found === 'object'
      ? found.takeOut.changes.map((off) => ({ ...off, scope: found.takeOut.scope }))
      : [];
  },
};
