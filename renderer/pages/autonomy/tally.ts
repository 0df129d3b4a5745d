import { once } from '../../../shared/base/once.ts';
import { formatCost, formatCount, formatTokens, plural } from '../../../shared/inventory/format.ts';
import type { Autonomy, Tool } from '../../../shared/inventory/inventory.ts';
import type { Weighing } from '../../../shared/totals/totals.ts';
import {
  type DraftedInventory,
  goesWithOthers,
  isAdjustable,
  type ToolState,
  undrafted,
} from '../../state/drafted-inventory.ts';
import { isFoundBySearch } from '../../state/wrappers.ts';

/** What a section says of its tools. */
export interface Tally {
  on: number;
  /** Those that the client would send if they were on. */
  available: number;
  /** On, and without figures. */
  unknown: number;
  /** On, and left out of the request by Slim until the model searches. */
  searched: number;
  tokens: number;
  upfront: number;
  tokensByServer: Map<string | null, number>;
  autonomy: Record<Autonomy, number>;
  /** Those that can be set to Runs or Asks. */
  adjustable: number;
  /** The switches that can be moved. An idle tool is not sent either way. */
  switches: Record<'on' | 'off' | 'idleOn' | 'idleOff', number>;
}

/** With `sign` −1, takes the tool out. */
function add(sum: Tally, tool: Tool, state: ToolState, sign: number): void {
  const idle = state.unmet || Boolean(tool.dropped);
  if (!idle) sum.available += sign;
  if (goesWithOthers(tool, state))
    sum.switches[idle ? (state.on ? 'idleOn' : 'idleOff') : state.on ? 'on' : 'off'] += sign;
  // As in the total: with every tool loaded, a loader is not sent.
  const tokens = state.sent && !tool.loader ? sign * (state.tokens ?? 0) : 0;
  sum.tokensByServer.set(tool.server, (sum.tokensByServer.get(tool.server) ?? 0) + tokens);
  if (!state.sent) return;
  sum.on += sign;
  sum.autonomy[state.autonomy] += sign;
  if (isAdjustable(tool, state)) sum.adjustable += sign;
  if (state.tokens === null) sum.unknown += sign;
  if (isFoundBySearch(tool)) sum.searched += sign;
  sum.tokens += tokens;
  sum.upfront += sign * (state.upfront ?? 0);
}

export function tallyAfresh(draftedInventory: DraftedInventory, tools: readonly Tool[]): Tally {
  const sum: Tally = {
    on: 0,
    available: 0,
    unknown: 0,
    searched: 0,
    tokens: 0,
    upfront: 0,
    tokensByServer: new Map(),
    autonomy: { runs: 0, asks: 0, refused: 0 },
    adjustable: 0,
    switches: { on: 0, off: 0, idleOn: 0, idleOff: 0 },
  };
  for (const tool of tools) add(sum, tool, draftedInventory.stateOf(tool), 1);
  return sum;
}

const remembered = once((draftedInventory: DraftedInventory) =>
  once((tools: readonly Tool[]) => tallyAfresh(draftedInventory, tools)),
);
const membersOf = once((tools: readonly Tool[]) => new Set(tools));

/** Starts from the files' own tally, which is kept for as long as `tools` is the same array. */
export function tally(draftedInventory: DraftedInventory, tools: readonly Tool[]): Tally {
  const saved = undrafted(draftedInventory.inventory);
  const start = remembered(saved)(tools);
  const { touched } = draftedInventory;
  if (touched.size === 0) return start;
  const own =
    tools.length < touched.size
      ? tools.filter((tool) => touched.has(tool))
      : [...touched].filter((tool) => membersOf(tools).has(tool));
  if (own.length === 0) return start;
  if (own.length * 2 > tools.length) return tallyAfresh(draftedInventory, tools);
  const { tokensByServer, autonomy, switches } = start;
  const sum = {
    ...start,
    tokensByServer: new Map(tokensByServer),
    autonomy: { ...autonomy },
    switches: { ...switches },
  };
  for (const tool of own) {
    add(sum, tool, saved.stateOf(tool), -1);
    add(sum, tool, draftedInventory.stateOf(tool), 1);
  }
  return sum;
}

/** Where a switch for all of them stands. Null where none can be moved. Idle tools decide only when there are no others. */
export function positionOf({ switches }: Tally): boolean | 'mixed' | null {
  const [on, off] = switches.on + switches.off > 0 ? [switches.on, switches.off] : [switches.idleOn, switches.idleOff];
  if (on + off === 0) return null;
  return on > 0 && off > 0 ? 'mixed' : on > 0;
}

/** For all of a server's tools, whose figure takes in its instructions and its gateway, as on every page. */
export function asServer(shares: Weighing['shares'], sum: Tally, server: string | null): Tally {
  const share = shares.get(server);
  return share
    ? { ...sum, tokens: share.loaded, upfront: share.upfront, tokensByServer: new Map([[server, share.loaded]]) }
    : sum;
}

/** "26 of 32 tools on · ~7.7 K tokens" */
export function describeTally({ on, available, unknown, searched, tokens, upfront }: Tally): string {
  if (on === 0) return 'No tool on';
  const count = on === available ? plural(on, 'tool') : `${formatCount(on)} of ${plural(available, 'tool')}`;
  if (unknown === on) return `${count} on · ${formatTokens(null)}`;
  if (searched === on && tokens === 0) return `${count} on · found by search`;
  // Only loaders are left, which no loaded figure counts.
  if (tokens === 0 && upfront > 0 && unknown + searched === 0) return `${count} on · ${formatTokens(upfront)} up front`;
  const parts = [`${count} on`, formatCost({ upfront, loaded: tokens })];
  if (searched > 0) parts.push(`${formatCount(searched)} found by search`);
  if (unknown > 0) parts.push(`${formatCount(unknown)} unknown`);
  return parts.join(' · ');
}

export const AUTONOMY_TITLES: Record<Autonomy, string> = { runs: 'Runs', asks: 'Asks', refused: 'Refused' };

/** "Runs", "Off", or "Runs 3 · Asks 9" where the tools differ. */
export function describeAutonomy({ autonomy }: Tally): string {
  const kinds = (Object.keys(autonomy) as Autonomy[]).filter((kind) => autonomy[kind] > 0);
  const titles = kinds.map(
    (kind) => AUTONOMY_TITLES[kind] + (kinds.length > 1 ? ` ${formatCount(autonomy[kind])}` : ''),
  );
  return titles.join(' · ') || 'Off';
}
