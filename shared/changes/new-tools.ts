import * as z from 'zod/mini';
import { type ChangeKind, common, type Label, positionOf, serverIn } from './kind.ts';

export const newToolsShape = z.extend(common, { kind: z.literal('new-tools'), enabled: z.boolean() });

/** Whether the tools that the server `name` adds later are on. */
export type NewToolsChange = z.infer<typeof newToolsShape>;

export const newTools: ChangeKind<NewToolsChange> = {
  id: ({ name }) => `new-tools:${name}`,
  label(change): Label {
    const words = `set new tools of % to ${positionOf(change)}`;
    return { subject: change.name, wish: words, done: words };
  },
  setting: (change) => ({ prefix: 'New tools of ', subject: change.name, value: positionOf(change) }),
  subjects: ({ name }) => ({ server: name }),
  isSatisfied(change, inventory): boolean | undefined {
    const saved = serverIn(inventory, change.name);
    return saved && saved.newTools === positionOf(change);
  },
  namesItsFile: false,
};
