import type { Inventory } from '../../shared/inventory/inventory.ts';

/** As many as theme.css defines. */
const SERIES = 9;

/** A server keeps its colour while switches move, because it follows the config's order and not the weights. */
export function colourOf(inventory: Inventory, server: string | null): string {
  if (server === null) return 'var(--series-built-in)';
  const index = inventory.servers.findIndex(({ name }) => name === server);
  // One that the draft adds will come last.
  return `var(--series-${(index < 0 ? inventory.servers.length : index) % SERIES})`;
}
