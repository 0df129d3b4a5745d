import { createContext, type ReactNode, useContext, useMemo } from 'react';
import type { Inventory } from '../../shared/inventory.ts';
import { type Sheet, sheetOf } from './sheet.ts';
import { useStore } from './store.ts';

const SheetContext = createContext<Sheet | null>(null);

export function SheetProvider({ inventory, children }: { inventory: Inventory; children: ReactNode }): ReactNode {
  const changes = useStore((state) => state.draft.changes);
  const sideEffects = useStore((state) => state.sideEffects);
  const sheet = useMemo(() => sheetOf(inventory, changes, sideEffects), [inventory, changes, sideEffects]);
  return <SheetContext value={sheet}>{children}</SheetContext>;
}

export function useSheet(): Sheet {
  const sheet = useContext(SheetContext);
  if (!sheet) throw new Error('useSheet needs a SheetProvider above it.');
  return sheet;
}
