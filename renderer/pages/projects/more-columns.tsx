import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { plainLine } from '../../../shared/inventory/format.ts';
import { ITEM_LABELS } from '../../../shared/inventory/items.ts';
import { Button } from '../../parts/controls.tsx';
import { useInventory } from '../../state/drafted-context.tsx';

const MOST_OFFERED = 6;

/** The open project's skills, subagents and tools that a search finds, each of which can be given a column. */
export function MoreColumns({
  query,
  shown,
  onAdd,
}: {
  query: string;
  shown: readonly string[];
  onAdd(id: string): void;
}): ReactNode {
  const { items, tools } = useInventory();
  const word = query.trim().toLowerCase();
  const offers = [
    ...items
      .filter(({ kind, fixed }) => !fixed && (kind === 'skill' || kind === 'subagent'))
      .map(({ id, name, kind }) => ({ id, name, of: ITEM_LABELS[kind].noun })),
    ...tools.filter(({ fixed }) => !fixed).map(({ id, name, server }) => ({ id, name, of: server ?? 'built-in' })),
  ].filter(({ id, name }) => word !== '' && name.toLowerCase().includes(word) && !shown.includes(id));
  if (offers.length === 0) return null;
  return (
    <div className="row wrapping project-offers">
      <span className="muted">Add a column for</span>
      {offers.slice(0, MOST_OFFERED).map(({ id, name, of }) => (
        <Button key={id} look="small" onClick={() => onAdd(id)}>
          <Plus />
          {plainLine(name)} <span className="muted">{plainLine(of)}</span>
        </Button>
      ))}
    </div>
  );
}
