// One switch of a profile, read and moved by name. What else the profile names stays, though it is not here.

import type { AnySwitch, ChangeOf } from './changes/change.ts';
import { itemChange } from './changes/item.ts';
import { type Inventory, type Rule, type Server, type Tool, toolId } from './inventory/inventory.ts';
import { type Item, itemId, itemWithId } from './inventory/items.ts';
import { toolWithId } from './inventory/tool-index.ts';
import type { Profile } from './profile.ts';
import { idInProfile } from './profile-items.ts';

export const EMPTY_OVERLAY: Profile = { overlay: true, servers: [] };

/** Everything here that has a switch, as the change that switches it off. */
export const everyOff = ({ servers, tools, items }: Inventory): AnySwitch[] => [
  ...servers.map(({ name }): AnySwitch => ({ kind: 'server', name, enabled: false })),
  ...tools
    .filter(({ fixed }) => !fixed)
    .map(({ server, name }): AnySwitch => ({ kind: 'tool', server, name, enabled: false })),
  ...items.filter(({ fixed }) => !fixed).map((item) => itemChange(item, false)),
];

/** What it switches, as the files have it. */
export function switchedIn(inventory: Inventory, toggle: AnySwitch): Server | Tool | Item | undefined {
  if (toggle.kind === 'tool') return toolWithId(inventory, toolId(toggle));
  if (toggle.kind === 'server') return inventory.servers.find(({ name }) => name === toggle.name);
  return itemWithId(inventory, itemId({ kind: toggle.item, name: toggle.name }));
}

export const offByOf = (inventory: Inventory, toggle: AnySwitch): Rule | null =>
  switchedIn(inventory, toggle)?.offBy ?? null;

function idOfItem(inventory: Inventory, { item: kind, name }: ChangeOf<'item'>): string {
  const id = itemId({ kind, name });
  const item = itemWithId(inventory, id);
  return item ? idInProfile(inventory, item) : id;
}

/** Whether the profile asks for it to be off. */
export function hasOff(inventory: Inventory, profile: Profile, toggle: AnySwitch): boolean {
  const { id } = inventory.client;
  if (toggle.kind === 'item') return profile.items?.[id]?.off?.includes(idOfItem(inventory, toggle)) === true;
  const server = toggle.kind === 'tool' ? toggle.server : toggle.name;
  if (server === null) return profile.builtinsOff?.[id]?.includes(toggle.name) === true;
  const own = profile.servers.find(({ name }) => name === server);
  const closed = !profile.overlay && (own?.newTools ?? profile.newTools) === 'off';
  if (toggle.kind === 'server') return own ? own.enabled === false : closed;
  return own?.off?.includes(toggle.name) === true || (closed && !own?.on?.includes(toggle.name));
}

/** What the profile has off, and is on here with no switch. */
export function stuckOn(inventory: Inventory, profile: Profile): string[] {
  const isOff = (toggle: AnySwitch): boolean => hasOff(inventory, profile, toggle);
  const goesWithParent = ({ parent }: Item): boolean => {
    const above = itemWithId(inventory, parent ?? '');
    return above !== undefined && (!above.enabled || isOff(itemChange(above, false)));
  };
  const stuck = [
    ...inventory.tools.filter(
      ({ fixed, server, name }) => fixed && isOff({ kind: 'tool', server, name, enabled: false }),
    ),
    ...inventory.items.filter(
      (item) => item.fixed && item.enabled && isOff(itemChange(item, false)) && !goesWithParent(item),
    ),
  ];
  return stuck.map(({ name, fixed }) => `${name} stays on, as it has no switch here. ${fixed}.`);
}

const listed = (names: readonly string[] = [], name: string, isIn: boolean): string[] => [
  ...names.filter((other) => other !== name),
  ...(isIn ? [name] : []),
];

/** In an overlay, on means that it is left alone. */
export function withToggle(inventory: Inventory, profile: Profile, toggle: AnySwitch): Profile {
  const [{ id }, { enabled }, { overlay }] = [inventory.client, toggle, profile];
  const moved = (
    lists: { on?: string[]; off?: string[] } | undefined,
    name: string,
  ): { on?: string[]; off: string[] } => ({
    ...(!overlay && { on: listed(lists?.on, name, enabled) }),
    off: listed(lists?.off, name, !enabled),
  });
  if (toggle.kind === 'item')
    return { ...profile, items: { ...profile.items, [id]: moved(profile.items?.[id], idOfItem(inventory, toggle)) } };
  const name = toggle.kind === 'tool' ? toggle.server : toggle.name;
  if (name === null)
    return {
      ...profile,
      builtinsOff: { ...profile.builtinsOff, [id]: listed(profile.builtinsOff?.[id], toggle.name, !enabled) },
    };
  const earlier = profile.servers.find((server) => server.name === name);
  const own = { ...earlier, name, ...(toggle.kind === 'tool' ? moved(earlier, toggle.name) : { enabled }) };
  const servers = earlier
    ? profile.servers.map((server) => (server === earlier ? own : server))
    : [...profile.servers, own];
  return {
    ...profile,
    servers: servers.filter((server) => !overlay || server.enabled === false || server.off?.length),
  };
}

export const overlayOf = (inventory: Inventory, offs: readonly AnySwitch[]): Profile =>
  offs.reduce((profile, off) => withToggle(inventory, profile, off), EMPTY_OVERLAY);
