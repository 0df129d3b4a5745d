// Sorts tools into the page's sections. It ignores the draft, so nothing jumps when a switch moves.

import { ROWS, type Row } from '../../../shared/base/rows.ts';
import type { Inventory, Server, Tool } from '../../../shared/inventory/inventory.ts';
import { searchBy } from '../../parts/search.ts';

/** Tools of one server, heaviest first. */
export interface Group {
  /** Null for the built-ins. */
  server: Server | null;
  tools: Tool[];
}

const weightOf = (tools: readonly Tool[]): number => tools.reduce((sum, tool) => sum + (tool.tokens ?? 0), 0);

export const search = searchBy(
  (tool: Tool) => `${tool.name} ${tool.wireName} ${tool.server ?? 'built-in'} ${tool.summary}`,
);

/** One group for every server, with tools or without, heaviest first. */
export function byServer(inventory: Inventory, tools: readonly Tool[]): Group[] {
  const groups = new Map<string | null, Group>(
    [null, ...inventory.servers].map((server) => [server?.name ?? null, { server, tools: [] }]),
  );
  for (const tool of tools.toSorted((a, b) => (b.tokens ?? -1) - (a.tokens ?? -1))) {
    groups.get(tool.server)?.tools.push(tool);
  }
  return [...groups.values()].sort((a, b) => weightOf(b.tools) - weightOf(a.tools));
}

export function byRow(inventory: Inventory, tools: readonly Tool[]): { row: Row; tools: Tool[]; groups: Group[] }[] {
  return ROWS.map((row) => {
    const inRow = tools.filter((tool) => tool.row === row);
    const groups = byServer(inventory, inRow).filter((group) => group.tools.length > 0);
    return { row, tools: groups.flatMap((group) => group.tools), groups };
  });
}
