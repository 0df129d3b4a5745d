import { once } from '../base/once.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { CUT_TO_FIT, ITEM_KINDS, NO_ROOM } from '../inventory/items.ts';
import { type ItemWeighing, weighItems } from '../totals/items.ts';

const cutItems = once(({ items }: Inventory) =>
  items.filter(({ enabled, reduced }) => enabled && (reduced === NO_ROOM || reduced === CUT_TO_FIT)),
);

/** About how much of what some switches free a full listing gives to the items that it had cut. */
export function refillOf(inventory: Inventory, { byKind, own }: ItemWeighing): number {
  const waiting = cutItems(inventory).filter((item) => own(item).enabled);
  return ITEM_KINDS.reduce((refill, kind) => {
    const freed = (weighItems(inventory).byKind.get(kind) ?? 0) - (byKind.get(kind) ?? 0);
    const wanted = waiting
      .filter((item) => item.kind === kind)
      .reduce((sum, { tokens, upfront }) => sum + (tokens ?? 0) - (upfront ?? 0), 0);
    return refill + Math.max(0, Math.min(freed, wanted));
  }, 0);
}
