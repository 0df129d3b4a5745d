import { weighSaved } from '../../../shared/changes/selection.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import type { Weighing } from '../../../shared/totals/totals.ts';

/** The request on one side of a change. */
export interface Side {
  inventory: Inventory;
  weighing: Weighing;
}

export const sideOf = (inventory: Inventory): Side => ({ inventory, weighing: weighSaved(inventory) });
