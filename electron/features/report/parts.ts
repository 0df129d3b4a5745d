import { formatCount, formatTokens, plural } from '../../../shared/inventory/format.ts';
import type { Inventory, Tool } from '../../../shared/inventory/inventory.ts';
import { toolsOf } from '../../../shared/inventory/tool-index.ts';
import type { ToolFigures, Weighing } from '../../../shared/totals/totals.ts';

export interface ToolEntry extends ToolFigures {
  tool: Tool;
  /** Why it is not sent, or not sent whole. Empty where there is nothing to say. */
  note: string;
}

export const countOf = (tokens: number | null): string => (tokens === null ? 'unknown' : formatCount(tokens));

function noteOn({ offBy, refusedBy, dropped, needs, cut, inside }: Tool, { unmet }: ToolFigures): string {
  if (offBy) return `off by ${offBy.text} in ${offBy.file}`;
  if (refusedBy && !dropped) return `sent, but refused by ${refusedBy.text} in ${refusedBy.file}`;
  return dropped ?? (unmet ? needs?.why : cut) ?? (inside ? `through ${inside}` : '');
}

/** The heaviest first. */
export function entriesOf(tools: readonly Tool[], { figures }: Weighing): ToolEntry[] {
  return tools
    .map((tool) => ({ tool, ...figures(tool), note: noteOn(tool, figures(tool)) }))
    .sort((one, other) => (other.tokens ?? 0) - (one.tokens ?? 0));
}

/** In a table that people add up, a tool that is not sent has nothing up front. */
export const exportedEntriesOf = (tools: readonly Tool[], weighing: Weighing): ToolEntry[] =>
  entriesOf(tools, weighing).map((entry) => (entry.sent ? entry : { ...entry, upfront: 0 }));

export const isMeasured = ({ servers, unverified }: Inventory, server: string | null): boolean =>
  server === null ? !unverified : servers.some(({ name, measuredAt }) => name === server && measuredAt !== null);

/** "8 of 9 tools on · ~1.2 K tokens up front". */
export function sizeOf(inventory: Inventory, server: string | null, { shares, figures }: Weighing): string {
  if (!isMeasured(inventory, server)) return formatTokens(null);
  const tools = toolsOf(inventory, server);
  const on = tools.filter((tool) => figures(tool).sent).length;
  const count = on === tools.length ? plural(on, 'tool') : `${on} of ${plural(tools.length, 'tool')} on`;
  return `${count} · ${formatTokens(shares.get(server)?.upfront ?? 0)} up front`;
}
