// Look-ups into an inventory, so that moving one switch does not search thousands of tools.

import { once } from '../base/once.ts';
import { type Inventory, type Tool, toolId } from './inventory.ts';

function groupedBy<Key>(keyOf: (tool: Tool) => Key): (inventory: Inventory, key: Key) => readonly Tool[] {
  const groupsOf = once(({ tools }: Inventory) => {
    const groups = new Map<Key, Tool[]>();
    for (const tool of tools) {
      const group = groups.get(keyOf(tool));
      if (group) group.push(tool);
      else groups.set(keyOf(tool), [tool]);
    }
    return groups;
  });
  return (inventory, key) => groupsOf(inventory).get(key) ?? [];
}

const byId = once(({ tools }: Inventory) => new Map(tools.map((tool) => [tool.id, tool])));

export const toolWithId = (inventory: Inventory, id: string): Tool | undefined => byId(inventory).get(id);

/** Null: the built-ins. */
export const toolsOf = groupedBy((tool) => tool.server);

/** The tools that switch together. */
export const toolsUnderRule = groupedBy((tool) => tool.ruleName);

const arrivedIn = once(
  ({ servers }: Inventory) =>
    new Set(servers.flatMap((server) => server.arrived.map((name) => toolId({ server: server.name, name })))),
);

/** It is on and still waits for a switch, so that even "on" is a change. */
export const hasArrived = (inventory: Inventory, tool: Tool): boolean => arrivedIn(inventory).has(tool.id);
