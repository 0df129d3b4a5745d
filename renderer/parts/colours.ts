import type { Inventory } from '../../shared/inventory/inventory.ts';
import { ITEM_KINDS } from '../../shared/inventory/items.ts';
import type { RequestPart } from '../../shared/totals/parts.ts';

/** As many as theme.css defines. */
const [SERIES, KIND_SERIES] = [9, 7];

/** A server keeps its colour while switches move, because it follows the config's order and not the weights. */
export function colourOf(inventory: Inventory, server: string | null): string {
  if (server === null) return 'var(--series-built-in)';
  const index = inventory.servers.findIndex(({ name }) => name === server);
  // One that the draft adds will come last.
  return `var(--series-${(index < 0 ? inventory.servers.length : index) % SERIES})`;
}

/** The kinds of item have a series of their own, since they stand in one bar with the servers. */
export function colourOfPart(kind: RequestPart['kind']): string {
  if (kind === 'builtins') return 'var(--series-built-in)';
  if (kind === 'mcp') return 'var(--series-0)';
  return kind === 'prompt' ? 'var(--series-prompt)' : `var(--kind-${ITEM_KINDS.indexOf(kind) % KIND_SERIES})`;
}
