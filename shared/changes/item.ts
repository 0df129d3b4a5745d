import * as z from 'zod/mini';
import { ITEM_KINDS, ITEM_LABELS, type ItemRef, itemId, itemWithId } from '../inventory/items.ts';
import { type ChangeKind, common, isOffElsewhere, positionOf, switchLabel } from './kind.ts';

export const itemShape = z.extend(common, {
  kind: z.literal('item'),
  item: z.enum(ITEM_KINDS),
  enabled: z.boolean(),
});

/** Switches a skill, a plugin or any other item, in the client's settings. */
export type ItemChange = z.infer<typeof itemShape>;

export const itemChange = ({ kind, name }: ItemRef, enabled: boolean): ItemChange => ({
  kind: 'item',
  item: kind,
  name,
  enabled,
});

const idOf = ({ item: kind, name }: ItemChange): string => itemId({ kind, name });

export const item: ChangeKind<ItemChange> = {
  id: idOf,
  label: (change) => switchLabel(`the ${ITEM_LABELS[change.item].noun} ${change.name}`, change),
  setting: (change) => ({
    prefix: `${ITEM_LABELS[change.item].noun.replace(/^./, (letter) => letter.toUpperCase())} `,
    subject: change.name,
    value: positionOf(change),
    noun: ITEM_LABELS[change.item].noun,
  }),
  subjects: () => ({}),
  isSatisfied(change, inventory): boolean | undefined {
    const saved = itemWithId(inventory, idOf(change));
    return saved && saved.enabled === change.enabled && !isOffElsewhere(change, saved.offBy);
  },
  namesItsFile: false,
};
