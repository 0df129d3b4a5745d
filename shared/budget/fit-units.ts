// What Fit may switch off, in the order in which it would be missed least.
import { changeId, type Switch } from '../changes/change.ts';
import { type ItemChange, itemChange } from '../changes/item.ts';
import type { Inventory, Tool } from '../inventory/inventory.ts';
import type { Item } from '../inventory/items.ts';
import { toolsOf } from '../inventory/tool-index.ts';
import { type Selection, weigh } from '../totals/totals.ts';
import { countsLoaded, type TotalName } from './budget.ts';
import { droppableItems } from './droppable.ts';
import { itemUseOf } from './item-use.ts';
import { callsOf, exposureOf, type Named, namesOfItem, type UsageReport } from './usage.ts';

export interface FitRequest {
  limit: number;
  total: TotalName;
  usage: UsageReport | null;
  /** Ids of tools and items. */
  keep: ReadonlySet<string>;
  /** Without it, only a budget for the whole request takes any, and only those that are unused. */
  builtins: boolean;
  /** Ids of changes that were tried, and cannot be made or save nothing. */
  barred?: ReadonlySet<string>;
}

/** How much a tool would be missed. Nothing goes while what ranks lower would do. */
export const NEED = { unused: 0, unusedHere: 1, unusedBuiltin: 2, unknown: 3, calledElsewhere: 4, called: 5 } as const;

export type FitSwitch = Switch | ItemChange;

/** Something that can go: an item, tools that share a rule, or a server once its other units have gone. */
export interface Unit {
  change: FitSwitch;
  item?: Item;
  /** The id of the plugin that it would go along with. */
  parent?: string | null;
  server: string | null;
  /** For a server, those that cannot go by themselves. */
  tools: Tool[];
  need: number;
  /** Those that make it needed: here, or else in other projects. */
  calls: number;
  /** What it saves by itself, roughly. */
  size: number;
}

export const isServer = ({ change }: Unit): boolean => change.kind === 'server';

/** Without `isRecorded`, no call does not mean unused. */
export function needOf(
  names: readonly Named[],
  usage: UsageReport | null,
  isRecorded = true,
): Pick<Unit, 'need' | 'calls'> {
  const [calls, elsewhere] = [callsOf(usage?.here, names), callsOf(usage?.everywhere, names)];
  if (calls > 0) return { need: NEED.called, calls };
  if (isRecorded && usage?.here && exposureOf(usage.here, names).telling)
    return { need: elsewhere > 0 ? NEED.unusedHere : NEED.unused, calls: 0 };
  return { need: elsewhere > 0 ? NEED.calledElsewhere : NEED.unknown, calls: elsewhere };
}

function itemUnits(inventory: Inventory, { total, usage, keep, barred }: FitRequest): Unit[] {
  if (total !== 'request') return [];
  return droppableItems(inventory, keep)
    .filter(({ item }) => !barred?.has(item.id))
    .map(({ item, tokens: size }) => {
      const need = needOf(namesOfItem(inventory, item), usage, itemUseOf(inventory, usage?.here, item).isUnused);
      return { change: itemChange(item, false), item, parent: item.parent, server: null, tools: [], size, ...need };
    });
}

/** A server's unit goes straight after the last of its tools. With none of its own, it has no other place. */
function inOrder(units: Unit[], { tools }: Inventory, usage: UsageReport | null): Unit[] {
  // A server with no call goes as a block, so that its instructions are within reach.
  const called = new Set(tools.filter((tool) => callsOf(usage?.here, [tool]) > 0).map(({ server }) => server));
  const idle = new Map<string | null, number>();
  for (const { server } of units.filter(isServer)) if (usage?.here && !called.has(server)) idle.set(server, 0);
  for (const { server, size } of units) if (idle.has(server)) idle.set(server, (idle.get(server) ?? 0) + size);
  const rate = ({ calls, size }: Unit): number => calls / Math.max(size, 1);
  const sorted = units
    .filter((unit) => unit.tools.length > 0 || unit.item)
    .sort(
      (a, b) =>
        a.need - b.need ||
        rate(a) - rate(b) ||
        (idle.get(b.server) ?? 0) - (idle.get(a.server) ?? 0) ||
        b.size - a.size,
    );
  const last = new Map(sorted.map((unit) => [unit.server, unit]));
  const servers = new Map(units.filter(isServer).map((unit) => [unit.server, unit]));
  return [
    ...[...servers.values()].filter(({ server }) => !last.has(server)).map((unit) => ({ ...unit, need: NEED.unused })),
    ...sorted.flatMap((unit) => {
      const server = last.get(unit.server) === unit && servers.get(unit.server);
      return [...(isServer(unit) ? [] : [unit]), ...(server ? [{ ...server, need: unit.need }] : [])];
    }),
  ];
}

/** With `mayGrow`, a tool goes by itself if that lowers a loaded total, though its rule adds more up front than it saves. */
export function rankedUnits(inventory: Inventory, start: Selection, request: FitRequest, mayGrow = false): Unit[] {
  const { total, usage, keep, barred } = request;
  const { figures, totals } = weigh(inventory, start);
  const sent = inventory.tools.filter((tool) => figures(tool).sent);
  const mustStay = ({ id, tokens, essential, loader }: Tool): boolean =>
    keep.has(id) || tokens === null || essential === true || loader === true;
  const upfrontOf = (tool: Tool): number =>
    (figures(tool).form === 'whole' ? figures(tool).tokens : tool.deferred?.tokens) ?? 0;
  const sizeOf = (tool: Tool): number => (countsLoaded(total) ? (figures(tool).tokens ?? 0) : upfrontOf(tool));
  const parents = new Map<string | null, string | undefined>(
    inventory.servers.map(({ name, parent }) => [name, parent]),
  );
  const unitOf = (change: Switch, server: string | null, tools: Tool[]): Unit => {
    const size = tools.reduce((sum, tool) => sum + sizeOf(tool), 0);
    const parent = parents.get(server);
    return { change, parent, server, tools, size, ...needOf(tools, usage) };
  };
  /** Without some built-ins others grow, arrive or leave. */
  const builtinSaving = (tools: readonly Tool[]): number => {
    const on = new Set(start.tools);
    for (const { id } of tools) on.delete(id);
    const without = weigh(inventory, { ...start, tools: on });
    const leaves = (tool: Tool): boolean => !tool.loader && !without.figures(tool).sent;
    return sent.some((tool) => mustStay(tool) && leaves(tool)) ? 0 : totals[total] - without.totals[total];
  };

  const byRule = new Map<string, Tool[]>();
  for (const tool of sent) if (!tool.fixed) byRule.set(tool.ruleName, [...(byRule.get(tool.ruleName) ?? []), tool]);
  const ofTools = [...byRule.values()].flatMap((tools): Unit[] => {
    const [first] = tools;
    if (!first || tools.some(mustStay) || barred?.has(first.id)) return [];
    const { server, name } = first;
    const unit = unitOf({ kind: 'tool', server, name, enabled: false }, server, tools);
    // One whose rule costs as much as it does can only go with its server.
    const saves = mayGrow ? unit.size : tools.reduce((sum, tool) => sum + upfrontOf(tool), 0);
    if (server !== null) return first.whileOff && saves <= first.whileOff ? [] : [unit];
    const size = request.builtins || (total === 'request' && unit.need < NEED.unknown) ? builtinSaving(tools) : 0;
    return size > 0 ? [{ ...unit, size, need: request.builtins ? unit.need : NEED.unusedBuiltin }] : [];
  });

  const alone = new Set(ofTools.flatMap(({ tools }) => tools));
  const ofServers = inventory.servers.flatMap(({ name, measuredAt }): Unit[] => {
    const change: Switch = { kind: 'server', name, enabled: false };
    const own = toolsOf(inventory, name).filter((tool) => figures(tool).sent);
    if (measuredAt === null || !start.servers.has(name) || own.some(mustStay) || barred?.has(changeId(change)))
      return [];
    const rest = own.filter((tool) => !alone.has(tool));
    // A rule that cannot be written is no reason to take the tools in use along with the server.
    if (own.some(({ id }) => barred?.has(id)) && needOf(own, usage).need >= NEED.calledElsewhere) return [];
    return [unitOf(change, name, rest)];
  });
  return inOrder([...ofTools, ...ofServers, ...itemUnits(inventory, request)], inventory, usage);
}
