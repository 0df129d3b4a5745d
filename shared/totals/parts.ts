import type { Inventory } from '../inventory/inventory.ts';
import { ITEM_KINDS, ITEM_LABELS, type ItemKind } from '../inventory/items.ts';
import type { Totals, Weighing } from './totals.ts';

export interface RequestPart {
  kind: ItemKind | 'builtins' | 'mcp' | 'prompt';
  title: string;
  tokens: number;
}

/** The request by kind, heaviest first and the system prompt last. The parts add up to `totals.request`. */
export function requestParts({ systemPrompt }: Inventory, { totals, items }: Weighing): RequestPart[] {
  const parts: RequestPart[] = [
    { kind: 'builtins', title: 'Built-in tools', tokens: totals.upfront - totals.mcpUpfront },
    { kind: 'mcp', title: 'MCP tools', tokens: totals.mcpUpfront },
    ...ITEM_KINDS.map((kind) => ({ kind, title: ITEM_LABELS[kind].title, tokens: items.byKind.get(kind) ?? 0 })),
  ];
  const prompt: RequestPart = { kind: 'prompt', title: 'System prompt', tokens: systemPrompt ?? 0 };
  return [...parts.sort((one, other) => other.tokens - one.tokens), prompt].filter(({ tokens }) => tokens !== 0);
}

/** Whether the request has parts with no figure. */
export const isPartial = ({ systemPrompt }: Inventory, { unknown, unknownItems }: Totals): boolean =>
  systemPrompt === null || unknown + unknownItems > 0;
