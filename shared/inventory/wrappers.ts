import type { Inventory, Tool } from './inventory.ts';

/** The gateway's own tools that are presented while these tools are on. */
export const wrappersOn = ({ wrappers = [] }: Inventory, toolsOn: Pick<ReadonlySet<string>, 'has'>): Tool[] =>
  wrappers.filter(({ wraps = [] }) => wraps.some((id) => toolsOn.has(id)));

/** The inventory as the client sees it: each wrapper is a tool like any other, and has its operations' tokens. */
export function asPresented(inventory: Inventory): Inventory {
  const on = new Map(inventory.tools.filter(({ enabled }) => enabled).map((tool) => [tool.id, tool]));
  const wrappers = wrappersOn(inventory, new Set(on.keys())).map((wrapper): Tool => {
    const inside = (wrapper.wraps ?? [])
      .flatMap((id) => on.get(id) ?? [])
      .filter((tool) => tool.inside === wrapper.name);
    return { ...wrapper, tokens: inside.reduce((sum, { tokens }) => sum + (tokens ?? 0), wrapper.tokens ?? 0) };
  });
  return { ...inventory, tools: [...inventory.tools.filter(({ inside }) => !inside), ...wrappers], wrappers: [] };
}
