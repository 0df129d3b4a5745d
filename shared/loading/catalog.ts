import type { Catalog, CatalogEntry, CatalogNamespace, Tool } from '../inventory.ts';
import type { Listed } from './listed.ts';

/** A catalog's budget is in quarters of a line's length, whatever the model's tokenizer. */
export const catalogCost = (characters: number): number => Math.round(characters / 4);

export function catalogHeading(name: string, count: number, shown: number): string {
  const tools = count === 1 ? '1 tool' : `${count} tools`;
  if (shown === count) return `- ${name} (${tools})`;
  return `- ${name} (${tools}, ${shown === 0 ? 'none' : shown} shown)`;
}

interface Shelf {
  namespace: CatalogNamespace;
  count: number;
  /** Dearest first, so that the next to be listed is popped. */
  waiting: CatalogEntry[];
  /** The dearest line that won its place. */
  dearest: number;
}

const byText = (a: string, b: string): number => Number(a > b) - Number(a < b);

function shelve(catalog: Catalog, entries: CatalogEntry[]): Map<string, Shelf> {
  const shelves = new Map<string, Shelf>();
  for (const namespace of catalog.namespaces.toSorted((a, b) => byText(a.name, b.name))) {
    shelves.set(namespace.name, { namespace, count: 0, waiting: [], dearest: 0 });
  }
  for (const entry of entries) {
    const shelf = shelves.get(entry.namespace);
    if (!shelf) continue;
    shelf.count += 1;
    if (!entry.pinned) shelf.waiting.push(entry);
  }
  for (const shelf of shelves.values()) shelf.waiting.sort((a, b) => b.cost - a.cost || byText(b.path, a.path));
  return shelves;
}

/**
 * Fills a budgeted catalog. Headings and pinned lines are paid first. Then the namespaces take
 * turns, each adding its cheapest line, and one whose line does not fit drops out.
 */
export function fillCatalog(catalog: Catalog, tools: readonly Tool[]): Listed {
  const entries = tools.flatMap((tool) => tool.deferred?.catalog ?? []);
  const shelves = shelve(catalog, entries);
  const stocked = [...shelves.values()].filter((shelf) => shelf.count > 0);
  const shown = new Set(entries.filter((entry) => entry.pinned));
  let left = catalog.budget;
  for (const entry of shown) left -= entry.cost;
  for (const { namespace, count } of stocked) {
    left -= catalogCost(catalogHeading(namespace.name, count, 0).length + namespace.suffixLength);
  }

  const takeTurn = (shelf: Shelf): boolean => {
    const next = shelf.waiting.at(-1);
    if (!next || next.cost > left) return false;
    shelf.waiting.pop();
    shelf.dearest = next.cost;
    shown.add(next);
    left -= next.cost;
    return true;
  };
  let playing = stocked;
  while (playing.length > 0) playing = playing.filter(takeTurn);

  const headings = stocked.map(({ namespace, count, waiting }) => {
    const form = waiting.length === 0 ? 'all' : waiting.length === count ? 'none' : 'some';
    return { server: namespace.server, tokens: namespace.heading[form] };
  });
  const state = entries.length === 0 ? 'empty' : shown.size === entries.length ? 'complete' : 'partial';
  headings.push({ server: null, tokens: catalog.preamble[state] });

  const competing = new Set(entries);
  const shows = (tool: Tool): boolean => {
    const entry = tool.deferred?.catalog;
    if (!entry) return false;
    if (competing.has(entry)) return shown.has(entry);
    return entry.pinned || entry.cost <= Math.max(left, shelves.get(entry.namespace)?.dearest ?? 0);
  };
  return { shows, headings };
}
