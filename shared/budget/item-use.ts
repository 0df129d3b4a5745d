import { formatAge, formatList, plural } from '../inventory/format.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { descendantsOf, ITEM_LABELS, type Item } from '../inventory/items.ts';
import { type Exposure, exposureOf, namesOfItem, type Usage, usesOf } from './usage.ts';

export interface ItemUse {
  /** A plugin's are those of all that it brings. Null: unknown. */
  calls: number | null;
  lastUsed: number | null;
  /** The part of the history in which it could have been used. Null where `calls` is. */
  exposure: Exposure | null;
  /** What it brings whose use this history does not show, such as "hooks". */
  unrecorded: string[];
  /** It had no call, and that is telling: the history is long enough, and would show any use. */
  isUnused: boolean;
}

function unrecordedIn(inventory: Inventory, usage: Usage | null | undefined, item: Item): string[] {
  if (!ITEM_LABELS[item.kind].isBundle) return [];
  const kinds = descendantsOf(inventory, item)
    .filter(({ kind }) => (usage ? !usage.itemKinds?.includes(kind) : !ITEM_LABELS[kind].hasUse))
    .map(({ kind }) => `${ITEM_LABELS[kind].noun}s`);
  const isUnlisted = inventory.servers.some(({ parent, measuredAt }) => parent === item.id && measuredAt === null);
  return [
    ...new Set([...(item.unrecorded ?? []), ...kinds, ...(isUnlisted ? ['a server that is not listed yet'] : [])]),
  ];
}

export function itemUseOf(inventory: Inventory, usage: Usage | null | undefined, item: Item): ItemUse {
  const unrecorded = unrecordedIn(inventory, usage, item);
  const names = namesOfItem(inventory, item);
  const uses = usage ? names.flatMap(({ wireName }) => usesOf(usage).get(wireName) ?? []) : [];
  if (!usage || (uses.length === 0 && !usage.itemKinds?.includes(item.kind)))
    return { calls: null, lastUsed: null, exposure: null, unrecorded, isUnused: false };
  const exposure = exposureOf(usage, names);
  return {
    calls: uses.reduce((sum, { calls }) => sum + calls, 0),
    lastUsed: uses.length > 0 ? Math.max(...uses.map(({ lastUsed }) => lastUsed)) : null,
    exposure,
    unrecorded,
    isUnused: uses.length === 0 && exposure.telling && unrecorded.length === 0,
  };
}

export function formatItemUse({ calls, lastUsed, exposure, unrecorded }: ItemUse, now: number): string {
  if (calls === null || !exposure) return 'use unknown';
  if (lastUsed !== null) return `${plural(calls, 'use')}, last ${formatAge(lastUsed, now)}`;
  if (exposure.isNew && !exposure.telling) return 'new, not used yet';
  if (unrecorded.length > 0) return `use unknown: it has ${formatList(unrecorded)}`;
  return `never used in ${plural(exposure.coveredDays, 'day')}`;
}
