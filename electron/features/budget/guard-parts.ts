// A request in the parts that the guard can name as a cause.
import path from 'node:path';
import { weighSaved } from '../../../shared/changes/selection.ts';
import { plainLine } from '../../../shared/inventory/format.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import { ITEM_LABELS, type Item, itemWithId } from '../../../shared/inventory/items.ts';
import type { Share } from '../../../shared/totals/totals.ts';

const LONGEST_NAME = 48;

export interface Part {
  id: string;
  /** "the skill notes". What a plugin brings shares the plugin's. */
  label: string;
  kind: 'server' | 'item' | 'client';
  /** Null while unknown. */
  size: Share | null;
  /** Only a session's record shows it, so it may have been there long before Tare could tell. */
  needsSession?: boolean;
}

/** A server's name may be anyone's text, and has to stay on the line. */
function labelOf(noun: string, name: string): string {
  const letters = [...plainLine(name)];
  return `the ${noun} ${letters.length > LONGEST_NAME ? `…${letters.slice(-LONGEST_NAME).join('')}` : letters.join('')}`;
}

function itemLabel({ project }: Inventory, { kind, name }: Item): string {
  const isInProject = kind === 'instructions' && name.startsWith(project + path.sep);
  return labelOf(ITEM_LABELS[kind].noun, isInProject ? path.relative(project, name) : name);
}

/** All that is on. The sizes that are known add up to the request. */
export function partsOf(inventory: Inventory): Part[] {
  const { totals, shares } = weighSaved(inventory);
  const bundleLabel = (id: string | null | undefined): string | undefined => {
    const parent = id ? itemWithId(inventory, id) : undefined;
    return parent && (ITEM_LABELS[parent.kind].isBundle ? itemLabel(inventory, parent) : bundleLabel(parent.parent));
  };
  const servers = inventory.servers
    .filter(({ starts }) => starts)
    .map(({ name, parent, measuredAt }): Part => {
      const size = measuredAt === null ? null : (shares.get(name) ?? { upfront: 0, loaded: 0 });
      return { id: `server:${name}`, label: bundleLabel(parent) ?? labelOf('server', name), kind: 'server', size };
    });
  const items = inventory.items
    .filter(({ enabled }) => enabled)
    .map((item): Part => {
      const { id, kind, parent, upfront } = item;
      const [label, size] = [
        bundleLabel(parent) ?? itemLabel(inventory, item),
        upfront === null ? null : { upfront, loaded: upfront },
      ];
      return { id, label, kind: 'item', size, needsSession: ITEM_LABELS[kind].needsSession };
    });
  const rest = [...servers, ...items].reduce((left, { size }) => left - (size?.upfront ?? 0), totals.request);
  const label = `${inventory.client.title}'s own tools and prompt`;
  return [...servers, ...items, { id: 'client', label, kind: 'client', size: { upfront: rest, loaded: rest } }];
}
