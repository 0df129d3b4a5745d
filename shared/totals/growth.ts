// A switch can make the request larger: by its own rule, or by what takes a built-in's place.
import { once } from '../base/once.ts';
import type { Inventory, Tool } from '../inventory/inventory.ts';
import { type Selection, type Weighing, weigh } from './totals.ts';

/**
 * For the tools that are sent: how much larger the request gets when one alone is switched off, or 0.
 * `moved` is as for `weigh`.
 */
export function growthFrom(
  inventory: Inventory,
  selection: Selection,
  weighing: Weighing,
  moved: readonly Tool[],
): (tool: Tool) => number {
  const { denyList } = inventory;
  const heading = denyList && weighing.denyList === denyList.always ? denyList.heading : 0;
  const weighed = once((tool: Tool): number => {
    const tools = { has: (id: string): boolean => id !== tool.id && selection.tools.has(id) };
    const differing = tool.enabled ? [...moved, tool] : moved.filter((other) => other !== tool);
    return weigh(inventory, { tools, servers: selection.servers }, differing).totals.upfront - weighing.totals.upfront;
  });
  return (tool) => {
    const { sent, upfront } = weighing.figures(tool);
    if (!sent || tool.fixed) return 0;
    if (tool.server === null) return Math.max(0, weighed(tool));
    return tool.whileOff ? Math.max(0, Math.round(heading + tool.whileOff - (upfront ?? 0))) : 0;
  };
}
