// Each server's tools added up, in a form that one tool can be put into or taken out of.

import { once } from '../base/once.ts';
import type { Inventory, Tool } from '../inventory/inventory.ts';

export interface Sums {
  tools: number;
  /** Those with figures, and their definitions with and without the loaders. */
  priced: number;
  whole: number;
  loaded: number;
  /** Those that can be deferred: their bulk, their definitions, and the lines that stand in for them. */
  deferrable: number;
  bulk: number;
  deferrableWhole: number;
  lines: number;
  /** Those that a look-up can find, and what they would all add. */
  findable: number;
  lookups: number;
  /** What their rules would add to a list of denies, were they off. */
  spared: number;
  /** Catalog entries, by namespace. */
  entries: Map<string, number>;
}

export type SumsByServer = Map<string | null, Sums>;

const NOTHING: Omit<Sums, 'entries'> = {
  tools: 0,
  priced: 0,
  whole: 0,
  loaded: 0,
  deferrable: 0,
  bulk: 0,
  deferrableWhole: 0,
  lines: 0,
  findable: 0,
  lookups: 0,
  spared: 0,
};

/** With `sign` −1, takes the tool out. */
function add(sums: Sums, tool: Tool, tokens: number | null, sign: number): void {
  const { deferred } = tool;
  sums.tools += sign;
  sums.spared += sign * (tool.whileOff ?? 0);
  if (deferred) {
    sums.deferrable += sign;
    sums.bulk += sign * (deferred.bulk ?? 0);
    const namespace = deferred.catalog?.namespace;
    if (namespace !== undefined) sums.entries.set(namespace, (sums.entries.get(namespace) ?? 0) + sign);
  }
  if (tokens === null) return;
  sums.priced += sign;
  sums.whole += sign * tokens;
  if (!tool.loader) sums.loaded += sign * tokens;
  if (!deferred) return;
  sums.deferrableWhole += sign * tokens;
  sums.lines += sign * deferred.tokens;
  if (tool.server === null || tool.inside || tool.tokens === null) return;
  sums.findable += sign;
  sums.lookups += sign * (tool.lookup ?? tool.tokens);
}

/** Leaves `start` as it is. */
export function summedWith(
  start: SumsByServer,
  tools: readonly Tool[],
  signOf: (tool: Tool) => number,
  tokensOf = (tool: Tool): number | null => tool.tokens,
): SumsByServer {
  const all = new Map(start);
  for (const tool of tools) {
    let sums = all.get(tool.server);
    if (!sums || sums === start.get(tool.server)) {
      sums = { ...(sums ?? NOTHING), entries: new Map(sums?.entries) };
      all.set(tool.server, sums);
    }
    const sign = signOf(tool);
    if (sign !== 0) add(sums, tool, tokensOf(tool), sign);
  }
  return all;
}

/** Other switches decide whether it is sent, or how large it is. */
const isConditional = (tool: Tool): boolean => tool.needs !== undefined || tool.variants !== undefined;
export const isPlain = (tool: Tool): boolean => !tool.dropped && !isConditional(tool);

export const conditionalTools = once(({ tools }: Inventory) => tools.filter(isConditional));

const savedSums = once(({ tools }: Inventory) =>
  summedWith(new Map(), tools, (tool) => Number(tool.enabled && isPlain(tool))),
);

/** The tools that are on and not conditional. `moved`, if given, has all those whose switch differs from the files. */
export function plainSums(
  inventory: Inventory,
  on: Pick<ReadonlySet<string>, 'has'>,
  moved?: readonly Tool[],
): SumsByServer {
  if (!moved) return summedWith(new Map(), inventory.tools, (tool) => Number(isPlain(tool) && on.has(tool.id)));
  return sumsAfter(savedSums(inventory), moved, (tool) => !tool.enabled);
}

/** The plain sums once the switch of each tool in `moved` has gone over to `isOn`. */
export const sumsAfter = (plain: SumsByServer, moved: readonly Tool[], isOn: (tool: Tool) => boolean): SumsByServer =>
  summedWith(plain, moved.filter(isPlain), (tool) => (isOn(tool) ? 1 : -1));
