// Sorts items into the page's rows. It ignores the draft, so nothing jumps when a switch moves.

import { groupedBy } from '../../../shared/base/grouped.ts';
import { formatCount, formatShort, formatTokens, plural } from '../../../shared/inventory/format.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import { descendantsOf, ITEM_KINDS, ITEM_LABELS, type Item, type ItemKind } from '../../../shared/inventory/items.ts';
import { figuresOfItem } from '../../../shared/totals/items.ts';
import { undrafted } from '../../state/drafted-inventory.ts';
import { hasSwitch, type ItemState } from '../../state/item-state.ts';

export interface Line {
  item: Item;
  /** How many imports lead to it. */
  depth: number;
}

export interface ItemRow {
  title: string;
  kinds: [ItemKind, ...ItemKind[]];
  items: Item[];
  lines: Line[];
}

/** The heaviest first, each with what it imports under it. */
function linesOf(inventory: Inventory, items: Item[]): Line[] {
  const { saved } = undrafted(inventory);
  const weights = new Map(items.map((item) => [item.id, figuresOfItem(inventory, saved, item).tokens ?? 0]));
  const sorted = items.toSorted((one, other) => (weights.get(other.id) ?? 0) - (weights.get(one.id) ?? 0));
  const byParent = groupedBy(sorted, ({ parent }) => (parent !== null && weights.has(parent) ? parent : null));
  const under = (parent: string | null, depth: number): Line[] =>
    (byParent.get(parent) ?? []).flatMap((item) => [{ item, depth }, ...under(item.id, depth + 1)]);
  return under(null, 0);
}

/** A row for each kind, and one for all that only a session shows. */
export function rowsOf(inventory: Inventory, found: readonly Item[]): ItemRow[] {
  const isSeen = (kind: ItemKind): number => Number(ITEM_LABELS[kind].needsSession ?? false);
  const titleOf = (kind: ItemKind): string => (isSeen(kind) ? 'Seen in your last session' : ITEM_LABELS[kind].title);
  const groups = groupedBy(
    ITEM_KINDS.toSorted((one, other) => isSeen(one) - isSeen(other)),
    titleOf,
  );
  return [...groups].flatMap(([title, [first, ...others]]): ItemRow[] => {
    const items = found.filter(({ kind }) => kind === first || others.includes(kind));
    return first && items.length > 0
      ? [{ title, kinds: [first, ...others], items, lines: linesOf(inventory, items) }]
      : [];
  });
}

export interface ItemTally {
  all: number;
  on: number;
  /** On, and without a figure. */
  unknown: number;
  /** On, and in no request until something calls for them. */
  waiting: number;
  upfront: number;
  inTool: number;
  /** Where a switch for all of them stands. Null where none can be moved. */
  position: boolean | 'mixed' | null;
}

export function tallyOf(items: readonly Item[], stateOf: (item: Item) => ItemState): ItemTally {
  const sum: ItemTally = { all: items.length, on: 0, unknown: 0, waiting: 0, upfront: 0, inTool: 0, position: null };
  for (const item of items) {
    const state = stateOf(item);
    const { enabled, upfront, inTool } = state;
    if (hasSwitch(item, state)) sum.position = (sum.position ?? enabled) === enabled ? enabled : 'mixed';
    if (!enabled) continue;
    sum.on += 1;
    sum.unknown += Number(upfront === null);
    sum.waiting += Number(upfront === 0 && item.later !== undefined);
    sum.upfront += upfront ?? 0;
    sum.inTool += inTool;
  }
  return sum;
}

/** "12 of 14 on · ~3.1 K tokens · 2 load later" */
export function describeTally({ all, on, unknown, waiting, upfront, inTool }: ItemTally): string {
  if (on === 0 && upfront === 0) return 'None on';
  const parts = [
    `${formatCount(on)}${on < all ? ` of ${formatCount(all)}` : ''} on`,
    upfront === 0 && unknown === 0 ? 'nothing up front' : formatTokens(unknown === on ? null : upfront),
    inTool > 0 && `${inTool === upfront ? 'all' : `~${formatShort(inTool)}`} counted with the built-in tools`,
    waiting > 0 && `${formatCount(waiting)} ${waiting === 1 ? 'loads' : 'load'} later`,
    unknown > 0 && unknown < on && `${formatCount(unknown)} unknown`,
  ];
  return parts.filter(Boolean).join(' · ');
}

/** "8 skills, 3 subagents, 1 server" */
export function describeBrought(inventory: Inventory, item: Item): string {
  const nouns = [
    ...descendantsOf(inventory, item).map(({ kind }) => ITEM_LABELS[kind].noun),
    ...inventory.servers.filter(({ parent }) => parent === item.id).map(() => 'server'),
  ];
  return [...groupedBy(nouns, (noun) => noun)].map(([noun, { length }]) => plural(length, noun)).join(', ');
}
