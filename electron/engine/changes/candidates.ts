import { type AgentChange, type Change, isSwitch } from '../../../shared/changes/draft.ts';
import { formatList } from '../../../shared/inventory/format.ts';
import type { Scope } from '../../../shared/inventory/inventory.ts';
import type { AgentExport, CandidateEdit, EditContext, Setup } from '../../clients/kit/client.ts';
import { loadingCandidates } from '../../clients/kit/loading.ts';
import type { PricedReading } from '../read/engine.ts';
import { acceptingEdits, newToolsCandidates } from '../read/new-tools.ts';
import { profileNamed } from '../stores/profiles.ts';
import { entryCandidate } from './entry-candidates.ts';
import { slimCandidates } from './slim.ts';

/** What the files must say for a change to count as made, unless its way has a test of its own. */
export function isMade(change: Change, after: Setup): boolean {
  switch (change.kind) {
    case 'tool':
      return (after.verdict(change).offBy === null) === change.enabled;
    case 'server':
      return after.servers.some(({ name, offBy }) => name === change.name && (offBy === null) === change.enabled);
    case 'autonomy': {
      const { offBy, autonomy, byHints } = after.verdict(change);
      return offBy === null && !byHints && (autonomy === 'runs') === (change.autonomy === 'runs');
    }
    case 'loading':
      return after.loadingSettings.some(({ id, enabled }) => id === change.name && enabled === change.enabled);
    default:
      return true;
  }
}

/** The subagent for a profile, or the reason why there can be none. */
export function agentFor(
  { name, takeOut }: AgentChange,
  { site, setup, inventory }: PricedReading,
  scope: Scope,
): AgentExport | string {
  const { servers } = profileNamed(site, name).profile;
  const wanted = inventory.tools.filter((tool) =>
    servers.some((server) => server.name === tool.server && server.enabled !== false && server.on?.includes(tool.name)),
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

/** For each change, its ways, best first, or the reason why there are none. */
export function candidatesIn(
  priced: PricedReading,
  context: EditContext,
): (change: Change) => CandidateEdit[] | string {
  const { site, setup } = priced;
  const ruleCandidates = setup.editor(context);
  return (change) => {
    if (isSwitch(change)) {
      const accepting = change.kind === 'tool' && change.enabled ? acceptingEdits(priced, change) : [];
      const candidates = ruleCandidates(change);
      if (candidates.length === 0) return setup.whyNoCandidate?.(change) ?? candidates;
      return candidates.map((candidate) => ({ ...candidate, edits: [...candidate.edits, ...accepting] }));
    }
    switch (change.kind) {
      case 'entry':
        return entryCandidate(change, priced);
      case 'slim':
        return slimCandidates(change, priced, context);
      case 'autonomy':
        if (setup.verdict(change).offBy) return 'it is off. Switch it on first.';
        return isMade(change, setup) ? [{ edits: [] }] : (setup.autonomyElsewhere ?? ruleCandidates(change));
      case 'loading':
        return loadingCandidates(
          setup.loadingSettings.find(({ id }) => id === change.name),
          change.enabled,
          site,
          context,
        );
      case 'new-tools':
        if (context.unlisted.includes(change.name)) return 'its present tools are not known. Connect it first.';
        return newToolsCandidates(priced, change, context);
      case 'agent': {
        const agent = agentFor(change, priced, context.scope);
        if (typeof agent === 'string') return agent;
        const reachesTeam = context.scope !== 'user';
        const shared =
          context.scope === 'local'
            ? ['A subagent has no local scope: its file reaches your team. The user scope keeps it to you.']
            : [];
        return [
          {
            edits: [{ file: agent.file, op: 'write', whole: agent.text, reachesTeam }],
            note: [...shared, ...agent.notes].join(' '),
          },
        ];
      }
    }
  };
}
