// A client prices the tools that the gateway presents. The operations inside then get their share of them.
import type { ToolRef } from '../../../../shared/inventory/inventory.ts';
import type { Counter } from '../../../base/counters/counter.ts';
import type { Listing, RawTool } from '../../../mcp/protocol/listing.ts';
import { descriptionOf, hintsOf } from '../../../mcp/protocol/mcp-tools.ts';
import { present } from '../../../slim/present.ts';
import type { Operation, Presentation, ToolRules, Wrapper } from '../../../slim/presentation.ts';
import type { PricedTool, ServerEntry } from '../client.ts';
import { foreseenDoubt, type Reading } from './doubt.ts';
import { doubtedRules, toolRulesOf } from './rules.ts';

/** One server behind the gateway. */
export interface Front {
  /** As the server lists them. */
  tools: readonly RawTool[];
  now: Presentation;
  /** With every tool switched on, which shows what one that is off would add. */
  allOn: Presentation;
}

export function frontOf(reading: Reading, entry: ServerEntry, { tools }: Listing): Front | undefined {
  const settings = entry.gateway?.settings;
  if (!settings) return undefined;
  const { setup } = reading;
  const rulesKnown = (entry.gateway?.homeDoubt ?? foreseenDoubt(reading, entry)) === undefined;
  const rulesOf = (on: ReadonlySet<string>): ToolRules =>
    rulesKnown ? toolRulesOf(setup, entry.name, on) : doubtedRules(setup, entry.name);
  const now = present(tools, settings, rulesOf(new Set()));
  const isAnyOff = tools.some(({ name }) => setup.verdict({ server: entry.name, name }).offBy);
  const everything = new Set(tools.map(({ name }) => name));
  return { tools, now, allOn: isAnyOff ? present(tools, { ...settings, off: [] }, rulesOf(everything)) : now };
}

const carriers = ({ wrappers }: Presentation): Wrapper[] =>
  wrappers.filter(({ kind }) => kind === 'group' || kind === 'execute');

/** What the gateway presents, and what it would with more tools on. It answers in one page. */
export function listingToPrice(listing: Listing, { now, allOn }: Front): Listing {
  const wrapped = carriers(now).flatMap(({ operations }) => operations.map(({ tool }) => tool));
  const placed = new Set([...now.tools, ...wrapped].map(({ name }) => name));
  return {
    ...listing,
    firstPage: undefined,
    beforeEmptyCursor: undefined,
    tools: [...now.tools, ...allOn.tools.filter(({ name }) => !placed.has(name))],
  };
}

export interface PricedWrapper extends PricedTool {
  wraps: ToolRef[];
}

function operationIn(wrapper: PricedTool, { tool, line }: Operation, counter: Counter): PricedTool {
  return {
    server: wrapper.server,
    name: tool.name,
    description: descriptionOf(tool),
    placement: { hints: hintsOf(tool) },
    tokens: line === '' ? 0 : counter.count(JSON.stringify(`\n${line}`).slice(1, -1)),
    deferred: wrapper.deferred && { tokens: 0 },
    dropped: wrapper.dropped,
    json: wrapper.json,
    line: line || null,
    inside: wrapper.name,
  };
}

/** Splits one server's priced tools into those with a switch, in the server's order, and the gateway's own. */
export function splitFront(
  priced: readonly PricedTool[],
  { tools, now, allOn }: Front,
  counter: Counter,
): { tools: PricedTool[]; wrappers: PricedWrapper[] } {
  const byName = new Map(priced.map((tool) => [tool.name, tool]));
  const operations = new Map<string, PricedTool>();
  const carried = new Map<string, number>();
  for (const presentation of new Set([now, allOn])) {
    for (const { tool, operations: inside } of carriers(presentation)) {
      const wrapper = byName.get(tool.name);
      if (!wrapper) continue;
      const added = inside
        .filter(({ tool: { name } }) => !operations.has(name) && !byName.has(name))
        .map((operation) => operationIn(wrapper, operation, counter));
      for (const operation of added) operations.set(operation.name, operation);
      // A wrapper was priced with the operations of the first presentation that has it.
      if (!carried.has(tool.name))
        carried.set(
          tool.name,
          added.reduce((sum, { tokens }) => sum + (tokens ?? 0), 0),
        );
    }
  }
  const kinds = new Map([...allOn.wrappers, ...now.wrappers].map(({ tool, kind }) => [tool.name, kind]));
  const members = new Map<string | undefined, ToolRef[]>([...kinds.keys()].map((name) => [name, []]));
  for (const { server, name, inside } of operations.values()) members.get(inside)?.push({ server, name });
  const searched = [...kinds].flatMap(([name, kind]) => (kind === 'execute' && members.get(name)) || []);
  const grouped = [...kinds].flatMap(([name, kind]) => (kind === 'group' && members.get(name)) || []);
  const shortened = new Set([...now.shortened, ...allOn.shortened].map(({ name }) => name));
  const own = priced.filter(({ name }) => !kinds.has(name));
  const servedBy = ({ server, name }: ToolRef): ToolRef[] => {
    if (kinds.get(name) === 'result')
      return [...own, ...operations.values()].map((tool) => ({ server, name: tool.name }));
    if (kinds.get(name) === 'describe') return [...grouped, ...[...shortened].map((tool) => ({ server, name: tool }))];
    return kinds.get(name) === 'search' ? searched : (members.get(name) ?? []);
  };
  const wrappers = priced
    .filter(({ name }) => kinds.has(name))
    .map((wrapper) => ({
      ...wrapper,
      tokens: wrapper.tokens === null ? null : wrapper.tokens - (carried.get(wrapper.name) ?? 0),
      wraps: servedBy(wrapper),
    }));
  const order = new Map(tools.map(({ name }, index) => [name, index]));
  const switched = [...own, ...operations.values()];
  return { tools: switched.sort((a, b) => (order.get(a.name) ?? 0) - (order.get(b.name) ?? 0)), wrappers };
}
