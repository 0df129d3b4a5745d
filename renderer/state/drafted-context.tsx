import { createContext, type ReactNode, useContext, useRef } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { once } from '../../shared/base/once.ts';
import type { Change, Switch } from '../../shared/changes/change.ts';
import type { Inventory, Tool } from '../../shared/inventory/inventory.ts';
import { type DraftedInventory, draftedOf, isSame, type ToolState, undrafted } from './drafted-inventory.ts';
import { type State, useStore } from './store.ts';

const InventoryContext = createContext<Inventory | null>(null);
const DraftedContext = createContext<DraftedInventory | null>(null);

const remembered = once((inventory: Inventory) =>
  once((changes: Change[]) => once((sideEffects: Switch[]) => draftedOf(inventory, changes, sideEffects))),
);
const NO_EFFECTS: Switch[] = [];

/** The same object for as long as it says the same. Most reviews find no side effects, and so redraw nothing. */
export function draftedWith(inventory: Inventory, changes: Change[], sideEffects: Switch[]): DraftedInventory {
  if (changes.length + sideEffects.length === 0) return undrafted(inventory);
  return remembered(inventory)(changes)(sideEffects.length > 0 ? sideEffects : NO_EFFECTS);
}

const draftedIn = (inventory: Inventory, { draft, sideEffects }: State): DraftedInventory =>
  draftedWith(inventory, draft.changes, sideEffects);

/** For event handlers. */
export function currentDrafted(): DraftedInventory | null {
  const state = useStore.getState();
  return state.view?.inventory ? draftedIn(state.view.inventory, state) : null;
}

export function DraftedProvider({ inventory, children }: { inventory: Inventory; children: ReactNode }): ReactNode {
  const draftedInventory = useStore((state) => draftedIn(inventory, state));
  return (
    <InventoryContext value={inventory}>
      <DraftedContext value={draftedInventory}>{children}</DraftedContext>
    </InventoryContext>
  );
}

/** Redraws only when what it picks changes. */
export function useFromDrafted<Picked>(pick: (draftedInventory: DraftedInventory, state: State) => Picked): Picked {
  const inventory = useInventory();
  return useStore(useShallow((state) => pick(draftedIn(inventory, state), state)));
}

/** As `useFromDrafted`, with a cheaper comparison, since every line in view makes it at every switch. */
export function useToolState(tool: Tool): ToolState {
  const inventory = useInventory();
  const last = useRef<ToolState>(null);
  return useStore((state) => {
    const next = draftedIn(inventory, state).stateOf(tool);
    if (!last.current || !isSame(last.current, next)) last.current = next;
    return last.current;
  });
}

function provided<Value>(value: Value | null): Value {
  if (!value) throw new Error('This part of the window needs a DraftedProvider above it.');
  return value;
}

export const useDrafted = (): DraftedInventory => provided(useContext(DraftedContext));

/** For what a switch does not change, and so must not redraw. */
export const useInventory = (): Inventory => provided(useContext(InventoryContext));
