import * as z from 'zod/mini';
import { toolId } from '../inventory/inventory.ts';
import { hasArrived, toolWithId } from '../inventory/tool-index.ts';
import { type ChangeKind, common, isOffElsewhere, serverIn, switchLabel } from './kind.ts';

export const toolShape = z.extend(common, {
  kind: z.literal('tool'),
  server: z.nullable(z.string()),
  enabled: z.boolean(),
});

/** Switches a server's tool, or a built-in. */
export type ToolChange = z.infer<typeof toolShape>;

export const tool: ChangeKind<ToolChange> = {
  id: toolId,
  label: (change) => switchLabel(change.name, change),
  setting: () => null,
  subjects: ({ server, name }) => ({ server, tool: name }),
  isSatisfied(change, inventory): boolean | undefined {
    const saved = toolWithId(inventory, toolId(change));
    if (saved && isOffElsewhere(change, saved.offBy)) return false;
    if (saved) return saved.enabled === change.enabled && !hasArrived(inventory, saved);
    // A profile can deny a tool of a server that has never been listed.
    return serverIn(inventory, change.server)?.measuredAt === null ? change.enabled : undefined;
  },
  namesItsFile: false,
};
