// An item with the draft laid over it. The engine's figure counts for as long as its switch stands as it did then.
import { useShallow } from 'zustand/react/shallow';
import { once } from '../../shared/base/once.ts';
import type { Review } from '../../shared/changes/draft.ts';
import { itemChange } from '../../shared/changes/item.ts';
import type { Inventory } from '../../shared/inventory/inventory.ts';
import { ITEM_LABELS, type Item, itemWithId } from '../../shared/inventory/items.ts';
import { type ItemStanding, standingOf } from '../../shared/totals/items.ts';
import { draftedWith, useInventory } from './drafted-context.tsx';
import { figuredFor } from './figure.ts';
import { addChanges, type State, useStore } from './store.ts';

export interface ItemState extends ItemStanding {
  /** The draft changes it. */
  pending: boolean;
  /** What brings it is off, in the files or in the draft. */
  parentOff: boolean;
}

const foreseenIn = once(({ drawn }: Review) => new Map(drawn.items));

function itemStates(
  inventory: Inventory,
  { draft, sideEffects, figured }: Pick<State, 'draft' | 'sideEffects' | 'figured'>,
): (item: Item) => ItemState {
  const { saved, drafted } = draftedWith(inventory, draft.changes, sideEffects);
  const last = figuredFor(saved, figured);
  const then = last && draftedWith(inventory, last.changes, sideEffects).drafted;
  const isForeseen = (item: Item): boolean =>
    then === drafted ||
    (!ITEM_LABELS[item.kind].isBundle && then?.items.own(item).enabled === drafted.items.own(item).enabled);
  return (item) => {
    const { enabled, tokens, upfront, reduced, inTool } =
      last && isForeseen(item)
        ? (foreseenIn(last.review).get(item.id) ?? standingOf(inventory, saved, item))
        : standingOf(inventory, drafted, item);
    const parent = item.parent === null ? undefined : itemWithId(inventory, item.parent);
    const parentOff = parent !== undefined && !(parent.enabled && drafted.items.own(parent).enabled);
    return { enabled, tokens, upfront, reduced, inTool, pending: enabled !== item.enabled, parentOff };
  };
}

export function useItemState(item: Item): ItemState {
  const inventory = useInventory();
  return useStore(useShallow((state) => itemStates(inventory, state)(item)));
}

export function useItemStates(): (item: Item) => ItemState {
  const draft = useStore((state) => state.draft);
  const figured = useStore((state) => state.figured);
  const sideEffects = useStore((state) => state.sideEffects);
  return itemStates(useInventory(), { draft, figured, sideEffects });
}

/** One that is off shows what switching it on would add. */
export const shownTokens = ({ enabled, tokens, upfront }: ItemStanding): number | null => (enabled ? upfront : tokens);

export const hasSwitch = ({ fixed }: Item, { parentOff }: ItemState): boolean => !fixed && !parentOff;

/** Of these, the ones that have a switch. */
export function switchItems(items: readonly Item[], on: boolean): void {
  const state = useStore.getState();
  if (!state.view?.inventory) return;
  const stateOf = itemStates(state.view.inventory, state);
  const ids = new Set(items.map(({ id }) => id));
  // An import goes with its file, and needs no rule of its own.
  const isOwn = (item: Item): boolean => on || !ids.has(item.parent ?? '');
  addChanges(items.filter((item) => hasSwitch(item, stateOf(item)) && isOwn(item)).map((item) => itemChange(item, on)));
}
