// The items' part of the request. A moved switch is only added up here: the engine's figure knows how a listing refills.
import { once } from '../base/once.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { descendantsOf, ITEM_LABELS, type Item, type ItemKind, itemWithId } from '../inventory/items.ts';
import type { Weighing } from './totals.ts';

/** By id: the items whose switch a draft sets. */
export type ItemSwitches = ReadonlyMap<string, boolean>;

export interface ItemFigures {
  enabled: boolean;
  tokens: number | null;
  upfront: number | null;
}

export interface ItemWeighing {
  /** What each kind adds to the tools. A bundle adds nothing of its own. */
  byKind: ReadonlyMap<ItemKind, number>;
  total: number;
  /** Items that are on and have no figure. */
  unknown: number;
  own(item: Item): ItemFigures;
}

const NO_SWITCHES: ItemSwitches = new Map();

function weighed(inventory: Inventory, switches: ItemSwitches): ItemWeighing {
  const isOn = (item: Item): boolean => {
    const parent = item.parent === null ? undefined : itemWithId(inventory, item.parent);
    if (parent && !isOn(parent)) return false;
    return switches.get(item.id) ?? (item.enabled || parent?.enabled === false);
  };
  const own = (item: Item): ItemFigures => {
    const [enabled, { tokens }] = [isOn(item), item];
    return { enabled, tokens, upfront: enabled === item.enabled ? item.upfront : enabled ? tokens : 0 };
  };
  const byKind = new Map<ItemKind, number>();
  let [total, unknown] = [0, inventory.problems.filter(({ hidesItems }) => hidesItems).length];
  for (const item of inventory.items) {
    const { upfront } = own(item);
    const added = (upfront ?? 0) - (item.inTool?.tokens ?? 0);
    if (upfront === null) unknown += 1;
    byKind.set(item.kind, (byKind.get(item.kind) ?? 0) + added);
    total += added;
  }
  return { byKind, total, unknown, own };
}

const remembered = once((inventory: Inventory) => once((switches: ItemSwitches) => weighed(inventory, switches)));

export const weighItems = (inventory: Inventory, switches = NO_SWITCHES): ItemWeighing =>
  remembered(inventory)(switches);

/** A bundle's are the sum of the items and servers that it brings, as far as those are known. With no figure of its own it has none. */
export function figuresOfItem(inventory: Inventory, { items, shares }: Weighing, item: Item): ItemFigures {
  const own = items.own(item);
  if (!ITEM_LABELS[item.kind].isBundle) return own;
  const parts = [own, ...descendantsOf(inventory, item).map(items.own)];
  const servers = inventory.servers.filter(({ parent }) => parent === item.id);
  const fromServers = servers.reduce((sum, { name }) => sum + (shares.get(name)?.upfront ?? 0), 0);
  const isPartial = servers.some(({ starts, measuredAt }) => starts && measuredAt === null);
  const sumOf = (figure: 'tokens' | 'upfront'): number | null => {
    if (own[figure] === null) return null;
    const sum = parts.reduce((total, part) => total + (part[figure] ?? 0), fromServers);
    return sum === 0 && (isPartial || parts.some((part) => part[figure] === null)) ? null : sum;
  };
  return { enabled: own.enabled, tokens: sumOf('tokens'), upfront: own.enabled ? sumOf('upfront') : 0 };
}

/** What a line shows of an item. */
export interface ItemStanding extends ItemFigures {
  reduced: string | undefined;
  /** The part of `upfront` that a built-in's definition counts. */
  inTool: number;
}

export function standingOf(inventory: Inventory, weighing: Weighing, item: Item): ItemStanding {
  const { enabled, tokens, upfront } = figuresOfItem(inventory, weighing, item);
  const { reduced, inTool }: Partial<Item> = enabled ? item : {};
  return { enabled, tokens, upfront, reduced, inTool: inTool?.tokens ?? 0 };
}
