import type { Inventory, Tool } from '../../shared/inventory/inventory.ts';
import type { Share, Weighing } from '../../shared/totals/totals.ts';

/** It adds nothing to a request, because the model has to ask the gateway for it. */
export const isFoundBySearch = ({ inside, tokens }: { inside?: string | null; tokens: number | null }): boolean =>
  Boolean(inside) && tokens === 0;

const wrappersOf = (inventory: Inventory, server: string | null): Tool[] =>
  inventory.wrappers?.filter((wrapper) => wrapper.server === server) ?? [];

/** What the gateway's own tools take beyond the operations inside them. */
export function wrapperShare(inventory: Inventory, weighing: Weighing, server: string | null): Share {
  const sent = wrappersOf(inventory, server)
    .map(weighing.figures)
    .filter((figures) => figures.sent);
  return {
    upfront: sent.reduce((sum, { upfront }) => sum + (upfront ?? 0), 0),
    loaded: sent.reduce((sum, { tokens }) => sum + (tokens ?? 0), 0),
  };
}
