import * as z from 'zod/mini';
import { type ChangeKind, common, isOffElsewhere, serverIn, switchLabel } from './kind.ts';

export const serverShape = z.extend(common, { kind: z.literal('server'), enabled: z.boolean() });

/** Switches a whole server. */
export type ServerChange = z.infer<typeof serverShape>;

export const server: ChangeKind<ServerChange> = {
  id: ({ name }) => `server:${name}`,
  label: (change) => switchLabel(`the server ${change.name}`, change),
  setting: () => null,
  subjects: ({ name }) => ({ server: name }),
  isSatisfied(change, inventory): boolean | undefined {
    const saved = serverIn(inventory, change.name);
    return saved && saved.enabled === change.enabled && !isOffElsewhere(change, saved.offBy);
  },
  namesItsFile: false,
};
