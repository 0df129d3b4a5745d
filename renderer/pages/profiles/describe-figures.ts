import { formatShort, formatTokens, plural } from '../../../shared/inventory/format.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import type { ProfileFigures } from '../../../shared/profile.ts';

export function describeFigures({ tools, totals }: ProfileFigures, { unverified }: Inventory): string {
  const { mcpUpfront, mcpLoaded, unknown } = totals;
  const open = `${plural(unknown, 'server')} not connected`;
  if (unknown > 0 && tools === 0) return `${formatTokens(null)} · ${open}`;
  const cost = `${unknown > 0 ? 'at least ' : ''}${formatTokens(mcpUpfront)}`;
  const costs = mcpLoaded === mcpUpfront ? [cost] : [`${cost} up front`, `~${formatShort(mcpLoaded)} loaded`];
  const whole = unverified ? [] : [`request ~${formatShort(totals.request)}`];
  return [plural(tools, 'MCP tool'), ...costs, ...whole, ...(unknown > 0 ? [open] : [])].join(' · ');
}
