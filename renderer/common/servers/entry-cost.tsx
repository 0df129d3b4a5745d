import type { ReactNode } from 'react';
import type { Review } from '../../../shared/changes/draft.ts';
import { formatCost, formatServerState, formatTokens, plainLine, plural } from '../../../shared/inventory/format.ts';
import { useNow } from '../../parts/use-now.ts';
import { useInventory } from '../../state/drafted-context.tsx';

/** "connected · 9 tools · ~70 tokens · ~1.5 K if loaded" */
export function EntryCost({ entry: { server, tools, share } }: { entry: Review['entries'][number] }): ReactNode {
  const state = plainLine(formatServerState(server, useNow()));
  if (!server.starts) return `${state} · adds nothing until it is switched on`;
  if (!share) return `${state} · ${formatTokens(null)}`;
  return (
    <>
      {state} · {plural(tools, 'tool')} · <b>{formatCost(share)}</b>
    </>
  );
}

/** A new server can bring in text and tools of the client's own. Only for a review of nothing but its `entries`. */
export function Overhead({ review: { entries, before, after } }: { review: Review }): ReactNode {
  const { servers, client } = useInventory();
  const isNew = ({ name }: { name: string }): boolean => servers.every((server) => server.name !== name);
  if (!entries.every(({ server, share }) => share && isNew(server))) return null;
  const beyond = (figure: 'upfront' | 'loaded'): number =>
    entries.reduce((rest, { share }) => rest - (share?.[figure] ?? 0), after[figure] - before[figure]);
  const [upfront, loaded] = [beyond('upfront'), beyond('loaded')];
  const figures = [
    upfront > 0 && `${formatTokens(upfront)} up front`,
    loaded > 0 && loaded !== upfront && `${formatTokens(loaded)} loaded`,
  ].filter(Boolean);
  if (figures.length === 0) return null;
  return (
    <small className="muted">
      On top of that, {client.title} adds tools or text of its own: {figures.join(', ')}.
    </small>
  );
}
