import { formatList, plural } from '../../shared/inventory/format.ts';
import { ITEM_KINDS, ITEM_LABELS } from '../../shared/inventory/items.ts';
import type { DraftedInventory } from '../state/drafted-inventory.ts';

/** What the request's total leaves out beside servers, in a sentence. */
export function describeUncounted({ inventory, drafted }: DraftedInventory): string | null {
  const { client, items, problems, systemPrompt, unverified } = inventory;
  if (unverified) return `Only MCP tools are counted: the rest of what ${client.title} sends is unknown.`;
  const unknown = drafted.items.unknown > 0 ? items.filter((item) => drafted.items.own(item).upfront === null) : [];
  const kinds = ITEM_KINDS.flatMap((kind) => {
    const { length } = unknown.filter((item) => item.kind === kind);
    const { noun, needsSession } = ITEM_LABELS[kind];
    return length > 0 ? `${plural(length, noun)}${needsSession ? ' that only a session shows' : ''}` : [];
  });
  const parts = [
    ...(systemPrompt === null ? ['the system prompt'] : []),
    ...kinds,
    ...(problems.some(({ hidesItems }) => hidesItems) ? ['what Tare could not look through'] : []),
  ];
  return parts.length > 0 ? `Unknown, and not counted: ${formatList(parts, 8)}.` : null;
}
