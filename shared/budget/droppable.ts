// What advice and Fit may propose to switch off, of the items.
import { weighSaved } from '../changes/selection.ts';
import { type Inventory, type Tool, toolId } from '../inventory/inventory.ts';
import { descendantsOf, ITEM_LABELS, type Item } from '../inventory/items.ts';
import { toolsOf, toolWithId } from '../inventory/tool-index.ts';
import { figuresOfItem } from '../totals/items.ts';

export interface Droppable {
  item: Item;
  /** Up front, with all that it brings. */
  tokens: number;
}

const toolsBroughtBy = (inventory: Inventory, { id }: Item): Tool[] =>
  inventory.servers.filter(({ parent }) => parent === id).flatMap(({ name }) => toolsOf(inventory, name));

/** Never an instruction file, or any other kind whose use no history could show. The heaviest first. */
export function droppableItems(inventory: Inventory, keep: ReadonlySet<string>): Droppable[] {
  const weighing = weighSaved(inventory);
  const backfires = ({ movesInto: name }: Item): boolean => {
    const tool = name !== undefined && toolWithId(inventory, toolId({ server: null, name }));
    return tool ? weighing.figures(tool).sent : false;
  };
  const isKept = (item: Item): boolean =>
    [item, ...descendantsOf(inventory, item), ...toolsBroughtBy(inventory, item)].some(({ id }) => keep.has(id));
  return inventory.items
    .filter((item) => item.enabled && !item.fixed && ITEM_LABELS[item.kind].hasUse && !backfires(item) && !isKept(item))
    .map((item) => ({ item, tokens: figuresOfItem(inventory, weighing, item).upfront ?? 0 }))
    .filter(({ tokens }) => tokens > 0)
    .sort((one, other) => other.tokens - one.tokens);
}
