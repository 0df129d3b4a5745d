import { type Inventory, SCOPES, type Tool } from '../../../shared/inventory/inventory.ts';
import type { Selection } from '../../../shared/totals/totals.ts';

/** A first profile, which holds what its card says. */
export interface Preset {
  name: string;
  purpose: string;
  /** Which MCP tools it has on. Without it, the present switches. */
  keeps?(tool: Tool): boolean;
}

export const PRESETS: Preset[] = [
  { name: 'core', purpose: 'The switches as you have them now.' },
  { name: 'review', purpose: 'MCP tools that read, and none that change.', keeps: ({ reading }) => reading },
  { name: 'full', purpose: 'Every MCP tool on, to come back to.', keeps: () => true },
];

/** Built-ins and items stay as they are, and so does what an administrator has switched off. */
export function selectionFor({ tools }: Inventory, present: Selection, keeps: Preset['keeps']): Selection {
  if (!keeps) return present;
  const isOpen = ({ server, offBy }: Tool): boolean =>
    server !== null && (!offBy || SCOPES.some((scope) => scope === offBy.scope));
  const on = tools.filter((tool) => (isOpen(tool) ? keeps(tool) : present.tools.has(tool.id)));
  return { ...present, tools: new Set(on.map(({ id }) => id)) };
}
