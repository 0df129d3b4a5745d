import { once } from '../base/once.ts';
import type { Catalog, CatalogEntry, CatalogNamespace, Inventory, Tool } from '../inventory/inventory.ts';
import type { Listed } from './listed.ts';

/** A catalog's budget is in quarters of a line's length, whatever the model's tokenizer. */
export const catalogCost = (characters: number): number => Math.round(characters / 4);

export function catalogHeading(name: string, count: number, shown: number): string {
  const tools = count === 1 ? '1 tool' : `${count} tools`;
  if (shown === count) return `- ${name} (${tools})`;
  return `- ${name} (${tools}, ${shown === 0 ? 'none' : shown} shown)`;
}

interface Line {
  tool: Tool;
  entry: CatalogEntry;
}

interface Shelf {
  namespace: CatalogNamespace;
  /** Of its tools that are sent: how many there are, and how many are listed. */
  count: number;
  shown: number;
  /** All its lines, sent or not, dearest first. Those from `next` on have had their turn. */
  lines: readonly Line[];
  next: number;
  /** The dearest line that won its place. */
  dearest: number;
}

const byText = (a: string, b: string): number => Number(a > b) - Number(a < b);

const namespacesInTurn = once(({ namespaces }: Catalog) => namespaces.toSorted((a, b) => byText(a.name, b.name)));

/** Sorted once, since a switch changes only which of the lines compete. */
const stockOf = once(({ tools, wrappers = [] }: Inventory) => {
  const pinned: Line[] = [];
  const waiting = new Map<string, Line[]>();
  for (const tool of [...tools, ...wrappers]) {
    const entry = tool.deferred?.catalog;
    if (!entry) continue;
    if (!waiting.has(entry.namespace)) waiting.set(entry.namespace, []);
    (entry.pinned ? pinned : waiting.get(entry.namespace))?.push({ tool, entry });
  }
  for (const lines of waiting.values())
    lines.sort(({ entry: a }, { entry: b }) => b.cost - a.cost || byText(b.path, a.path));
  return { pinned, waiting };
});

/**
 * Fills a budgeted catalog. Headings and pinned lines are paid first. Then the namespaces take
 * turns, each adding its cheapest line, and one whose line does not fit drops out.
 * `counts` has the number of tools that are sent in each namespace.
 */
export function fillCatalog(
  inventory: Inventory,
  catalog: Catalog,
  counts: ReadonlyMap<string, number>,
  isSent: (tool: Tool) => boolean,
): Listed {
  const { pinned, waiting } = stockOf(inventory);
  const shelves = new Map<string, Shelf>();
  for (const namespace of namespacesInTurn(catalog)) {
    const count = counts.get(namespace.name) ?? 0;
    if (count === 0) continue;
    const lines = waiting.get(namespace.name) ?? [];
    shelves.set(namespace.name, { namespace, count, shown: 0, lines, next: lines.length, dearest: 0 });
  }
  const stocked = [...shelves.values()];
  const winners = new Set<Tool>();
  let left = catalog.budget;
  const list = ({ tool, entry }: Line, shelf = shelves.get(entry.namespace)): void => {
    winners.add(tool);
    left -= entry.cost;
    if (shelf) shelf.shown += 1;
  };
  for (const line of pinned) if (isSent(line.tool)) list(line);
  for (const { namespace, count } of stocked) {
    left -= catalogCost(catalogHeading(namespace.name, count, 0).length + namespace.suffixLength);
  }

  const takeTurn = (shelf: Shelf): boolean => {
    let line: Line | undefined;
    do line = shelf.lines[--shelf.next];
    while (line && !isSent(line.tool));
    if (!line || line.entry.cost > left) return false;
    shelf.dearest = line.entry.cost;
    list(line, shelf);
    return true;
  };
  let playing = stocked;
  while (playing.length > 0) playing = playing.filter(takeTurn);

  const headings = stocked.map(({ namespace, count, shown }) => {
    const form = shown === count ? 'all' : shown === 0 ? 'none' : 'some';
    return { server: namespace.server, tokens: namespace.heading[form] };
  });
  const competing = [...counts.values()].reduce((sum, count) => sum + count, 0);
  const state = competing === 0 ? 'empty' : winners.size === competing ? 'complete' : 'partial';
  headings.push({ server: null, tokens: catalog.preamble[state] });

  const shows = (tool: Tool): boolean => {
    const entry = tool.deferred?.catalog;
    if (!entry) return false;
    if (isSent(tool)) return winners.has(tool);
    return entry.pinned || entry.cost <= Math.max(left, shelves.get(entry.namespace)?.dearest ?? 0);
  };
  return { shows, winners, headings };
}
