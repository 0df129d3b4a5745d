// The skills, subagents, plugins and files of a profile. Each client has its own.
import * as z from 'zod/mini';
import type { Change } from './changes/change.ts';
import { itemChange } from './changes/item.ts';
import { type Inventory, isOffOnlyHere } from './inventory/inventory.ts';
import { ITEM_LABELS, type Item, itemId, itemWithId } from './inventory/items.ts';
import { type ItemSwitches, weighItems } from './totals/items.ts';

/** By id. One that is in neither list stays as it is. */
export const profileItemsShape = z.object({
  on: z.optional(z.array(z.string())),
  off: z.optional(z.array(z.string())),
});
export type ProfileItems = z.infer<typeof profileItemsShape>;

function pathFrom(project: string, file: string): string {
  const [from = [], to = []] = [project, file].map((path) => path.split(/[\\/]/).filter(Boolean));
  const differs = from.findIndex((name, at) => name !== to[at]);
  const shared = differs === -1 ? from.length : differs;
  return [...from.slice(shared).map(() => '..'), ...to.slice(shared)].join('/');
}

/** A project's file goes by its path from the project, so that the profile holds in every checkout. */
export function idInProfile({ project }: Inventory, { id, kind, name, source }: Item): string {
  const isOfProject = source?.file === name && (source.scope === 'project' || source.scope === 'local');
  return isOfProject ? itemId({ kind, name: pathFrom(project, name) }) : id;
}

export function itemsOfProfile(inventory: Inventory, switches?: ItemSwitches): ProfileItems {
  const { own } = weighItems(inventory, switches);
  const hasSwitch = ({ fixed, parent }: Item): boolean => {
    const above = itemWithId(inventory, parent ?? '');
    return fixed === null && (!above || own(above).enabled);
  };
  const idsOf = (on: boolean): string[] =>
    inventory.items
      .filter((item) => hasSwitch(item) && own(item).enabled === on)
      .map((item) => idInProfile(inventory, item));
  return { on: idsOf(true), off: idsOf(false) };
}

export interface ItemChanges {
  changes: Change[];
  offOnlyHere: Change[];
  missing: string[];
  skipped: string[];
}

export function changesForItems(
  inventory: Inventory,
  { on = [], off = [] }: ProfileItems,
  shared: boolean,
): ItemChanges {
  const known = new Map(inventory.items.map((item) => [idInProfile(inventory, item), item]));
  const named = (ids: string[]): Item[] => ids.flatMap((id) => known.get(id) ?? []).filter(({ fixed }) => !fixed);
  const coming = named(on.filter((id) => !off.includes(id))).filter(({ enabled }) => !enabled);
  // A plugin can run code, so a team's file may keep one out and may not let one in.
  const barred = coming.filter(({ kind }) => shared && ITEM_LABELS[kind].isBundle);
  const allowed = new Set(coming.filter((item) => !barred.includes(item)));
  const canCome = (item: Item): boolean => {
    const above = itemWithId(inventory, item.parent ?? '');
    return allowed.has(item) && (!above || above.enabled || canCome(above));
  };
  const going = named(off);
  return {
    changes: [
      ...going.filter(({ enabled }) => enabled).map((item) => itemChange(item, false)),
      ...coming.filter(canCome).map((item) => itemChange(item, true)),
    ],
    offOnlyHere: going.filter(isOffOnlyHere).map((item) => itemChange(item, false)),
    missing: on.filter((id) => !known.has(id)),
    skipped: barred.map(
      ({ kind, name }) => `${name} stays off: a team's profile does not switch on a ${ITEM_LABELS[kind].noun}.`,
    ),
  };
}

/** It comes from this person's own files or account, so that its name is not the team's to see. */
const isPersonalItem = ({ source, seenAt }: Item): boolean =>
  source ? source.scope !== 'project' && source.scope !== 'managed' : seenAt !== undefined;

export function withoutPersonalItems(
  inventory: Inventory,
  { on = [], off = [] }: ProfileItems,
): { items: ProfileItems; leftOut: string[] } {
  const personal = new Map(
    inventory.items.filter(isPersonalItem).map((item) => [idInProfile(inventory, item), item.name]),
  );
  const here = new Set(inventory.items.map((item) => idInProfile(inventory, item)));
  // One that is not here comes from another of this person's projects.
  for (const id of [...on, ...off]) if (!here.has(id)) personal.set(id, id);
  const kept = (ids: string[]): string[] => ids.filter((id) => !personal.has(id));
  return { items: { on: kept(on), off: kept(off) }, leftOut: [...on, ...off].flatMap((id) => personal.get(id) ?? []) };
}
