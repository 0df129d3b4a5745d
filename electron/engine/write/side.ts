import { once } from '../../../shared/base/once.ts';
import { type Change, changeId } from '../../../shared/changes/change.ts';
import { weighSaved } from '../../../shared/changes/selection.ts';
import type { Inventory, Tool } from '../../../shared/inventory/inventory.ts';
import { toolWithId } from '../../../shared/inventory/tool-index.ts';
import type { ToolFigures, Weighing } from '../../../shared/totals/totals.ts';

/** The request on one side of a change. */
export interface Side {
  inventory: Inventory;
  weighing: Weighing;
}

export const sideOf = (inventory: Inventory): Side => ({ inventory, weighing: weighSaved(inventory) });

/** A tool as it will be and as it `was`, each with its figures. */
export interface ToolPair {
  tool: Tool;
  was: Tool;
  old: ToolFigures;
  now: ToolFigures;
}

/** The tools that both sides have. */
export const pairsOf = once((before: Side) =>
  once((after: Side): ToolPair[] =>
    after.inventory.tools.flatMap((tool) => {
      const was = toolWithId(before.inventory, tool.id);
      return was ? [{ tool, was, old: before.weighing.figures(was), now: after.weighing.figures(tool) }] : [];
    }),
  ),
);

/** Whether the changes name a tool, or its whole server. */
export function isAskedIn(changes: readonly Change[]): (tool: Tool) => boolean {
  const asked = new Set(changes.map(changeId));
  return ({ id, server }) => asked.has(id) || asked.has(`server:${server}`);
}
