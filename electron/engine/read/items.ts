// Counts what a client's providers declare.
import type { Inventory, Problem, Rule } from '../../../shared/inventory/inventory.ts';
import { ITEM_LABELS, type Item, type ItemKind, itemId } from '../../../shared/inventory/items.ts';
import type { Counter } from '../../base/counters/counter.ts';
import type { Mask } from '../../base/secrets.ts';
import type { Setup } from '../../clients/kit/client.ts';
import { type DeclaredItem, tokensIn } from '../../clients/kit/item-source.ts';
import type { Basis } from './priced-request.ts';

const LONGEST_SUMMARY = 300;
/** A bundle can pass for unused only where its provider has looked for hooks and the like, and says so with a list. */
const UNEXAMINED = ['parts that Tare does not examine'];

export interface PricedItems extends Pick<Inventory, 'items' | 'itemNotes'> {
  /** By id, with the texts that are too long to send along with every inventory. */
  declared: ReadonlyMap<string, DeclaredItem>;
  /** The client's wording around the items. */
  frames: number;
  problems: Problem[];
}

function itemOf(kind: ItemKind, declared: DeclaredItem, offBy: Rule | null, counter: Counter, mask: Mask): Item {
  const { name, summary, parent, source, fixed = null, text, sent, reduced, later, inTool, seenAt } = declared;
  const tokens = text === null ? null : tokensIn(text, counter);
  const upfront = sent === undefined ? tokens : tokensIn(sent, counter);
  return {
    id: itemId({ kind, name }),
    kind,
    name,
    summary: mask(summary.trim().split('\n', 1)[0] ?? '').slice(0, LONGEST_SUMMARY),
    parent: parent ? itemId(parent) : null,
    source,
    enabled: offBy === null,
    offBy,
    fixed,
    tokens,
    upfront: offBy ? 0 : upfront,
    reduced,
    later: later?.when,
    inTool: inTool && !offBy ? { name: inTool.name, tokens: tokensIn(inTool.text, counter) } : undefined,
    movesInto: declared.movesInto,
    seenAt,
    unrecorded: declared.unrecorded ?? (ITEM_LABELS[kind].isBundle ? UNEXAMINED : undefined),
  };
}

/** What a session held is counted, and goes no further. */
const withoutSessionText = (item: DeclaredItem): DeclaredItem =>
  item.seenAt === undefined ? item : { ...item, text: null, sent: undefined };

export function priceItems({ items: providers = [] }: Setup, { counter, ...basis }: Basis, mask: Mask): PricedItems {
  const listings = providers.map((provider) => ({ provider, ...provider.list(basis) }));
  const all = new Map(
    listings.flatMap(({ provider, items }) =>
      items.map((item) => [itemId({ kind: provider.kind, name: item.name }), { provider, item }] as const),
    ),
  );
  const offByOf = (id: string): Rule | null => {
    const { provider, item } = all.get(id) ?? {};
    return provider && item ? ((item.parent && offByOf(itemId(item.parent))) ?? provider.offBy(item.name)) : null;
  };
  return {
    items: [...all].map(([id, { provider, item }]) => itemOf(provider.kind, item, offByOf(id), counter, mask)),
    itemNotes: Object.fromEntries(listings.flatMap(({ provider, note }) => (note ? [[provider.kind, note]] : []))),
    declared: new Map([...all].map(([id, { item }]) => [id, withoutSessionText(item)])),
    frames: listings.reduce((sum, { frame = [] }) => sum + tokensIn(frame, counter), 0),
    problems: listings.flatMap(({ problems = [] }) => problems),
  };
}
