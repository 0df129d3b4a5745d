import type { Inventory } from '../../shared/inventory/inventory.ts';

/** As many as theme.css defines. */
const SERIES = 9;

/** A server keeps its colour while switches move, because it follows the config's order and not the weights. */
export function colourOf(inventory: Inventory, server: string | null): string {
  const index = inventory.servers.findIndex(({ name }) => name === server);
  return index < 0 ? 'var(--series-built-in)' : `var(--series-${index % SERIES})`;
}
