import * as z from 'zod/mini';
import type { Inventory, LoadingOption } from '../inventory/inventory.ts';
import { type ChangeKind, common, positionOf, switchLabel } from './kind.ts';

export const loadingShape = z.extend(common, { kind: z.literal('loading'), enabled: z.boolean() });

/** `name` is a `LoadingOption`'s id. */
export type LoadingChange = z.infer<typeof loadingShape>;

const optionOf = ({ name }: LoadingChange, { loadingOptions }: Inventory): LoadingOption | undefined =>
  loadingOptions.find(({ id }) => id === name);

export const loading: ChangeKind<LoadingChange> = {
  id: ({ name }) => `loading:${name}`,
  label: (change) => switchLabel(change.name, change),
  setting: (change, inventory) => ({
    prefix: 'Loading, ',
    subject: optionOf(change, inventory)?.label ?? change.name,
    value: positionOf(change),
  }),
  subjects: () => ({}),
  isSatisfied(change, inventory): boolean | undefined {
    const option = optionOf(change, inventory);
    return option && option.enabled === change.enabled;
  },
  namesItsFile: false,
};
