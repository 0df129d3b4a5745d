// The whole request, in sentences and as a list of its heaviest things.
import { formatPercent, formatRange, formatShort, formatTokens, plural } from '../../../shared/inventory/format.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import { ITEM_KINDS, ITEM_LABELS, type Item, type ItemKind, itemWithId } from '../../../shared/inventory/items.ts';
import { figuresOfItem, type ItemFigures } from '../../../shared/totals/items.ts';
import type { Totals, Weighing } from '../../../shared/totals/totals.ts';

/** "2 servers and 1 item". Empty where all is known. */
export const unknownParts = ({ unknown, unknownItems }: Pick<Totals, 'unknown' | 'unknownItems'>): string =>
  [unknown > 0 && plural(unknown, 'server'), unknownItems > 0 && plural(unknownItems, 'item')]
    .filter(Boolean)
    .join(' and ');

/** Negative where the request does not fit. Null where the window or the request is unknown. */
export const leftToWorkIn = ({ model, unverified }: Inventory, { request }: Totals): number | null =>
  model.window === null || unverified ? null : model.window - request;

/** The figure first. */
export function requestSentences(inventory: Inventory, { totals }: Weighing): string[] {
  const { client, counter, model } = inventory;
  if (inventory.unverified)
    return [`Only the tools are counted: Tare cannot run ${client.title}, so the rest of its request is unknown.`];
  const [unknown, left] = [unknownParts(totals), leftToWorkIn(inventory, totals)];
  const range = formatRange(totals.request, counter);
  const size = `${unknown && 'at least '}${formatTokens(totals.request)}${range ? ` (${range})` : ''}`;
  const share =
    model.window === null
      ? ''
      : `, ${formatPercent(totals.request, model.window)} of the ${formatShort(model.window)} window`;
  const room = (tokens: number): string =>
    tokens > 0
      ? `That leaves ${unknown && 'at most '}~${formatShort(tokens)} to work in.`
      : `It does not fit: it is ${formatTokens(-tokens)} over the window before your first word.`;
  return [
    `The whole request takes ${size}${share}.`,
    ...(left === null ? [] : [room(left)]),
    ...(unknown ? [`It leaves out ${unknown} with tokens unknown.`] : []),
  ];
}

export interface ItemEntry extends ItemFigures {
  item: Item;
  /** Why it is off, cut or has no switch. Empty where there is nothing to say. */
  note: string;
}

function noteOn(inventory: Inventory, { offBy, reduced, fixed, inTool, seenAt, parent }: Item): string {
  if (offBy) return `off by ${offBy.text} in ${offBy.file}`;
  const seen = seenAt !== undefined && `as seen on ${new Date(seenAt).toISOString().slice(0, 10)}`;
  const owner = parent === null ? undefined : itemWithId(inventory, parent);
  // A plugin may bring dozens, each with the same two sentences.
  const goesWith = owner && ITEM_LABELS[owner.kind].isBundle && fixed?.endsWith(owner.name);
  const unswitched = goesWith ? `off only with its ${ITEM_LABELS[owner.kind].noun}` : fixed && `no switch: ${fixed}`;
  return [reduced, inTool && `counted in ${inTool.name}`, seen, unswitched].filter(Boolean).join('; ');
}

/** The kinds that have any, each with its heaviest first. */
export function itemsByKind(inventory: Inventory, weighing: Weighing): [ItemKind, ItemEntry[]][] {
  const entries = inventory.items
    .map((item): ItemEntry => ({ item, ...figuresOfItem(inventory, weighing, item), note: noteOn(inventory, item) }))
    .sort((one, other) => (other.upfront ?? 0) - (one.upfront ?? 0) || (other.tokens ?? 0) - (one.tokens ?? 0));
  return ITEM_KINDS.map((kind): [ItemKind, ItemEntry[]] => [
    kind,
    entries.filter(({ item }) => item.kind === kind),
  ]).filter(([, { length }]) => length > 0);
}

/** "8 of 9 on · ~1.2 K tokens up front". */
export function sizeOfKind(kind: ItemKind, entries: readonly ItemEntry[]): string {
  const on = entries.filter(({ enabled }) => enabled);
  const tokens = on.reduce((sum, { upfront }) => sum + (upfront ?? 0), 0);
  const isPartial = on.some(({ upfront }) => upfront === null);
  const figure =
    isPartial && tokens === 0 ? formatTokens(null) : `${isPartial ? 'at least ' : ''}${formatTokens(tokens)} up front`;
  const counted = ITEM_LABELS[kind].isBundle && tokens > 0 ? ', counted under the other kinds' : '';
  return `${on.length} of ${entries.length} on · ${figure}${counted}`;
}

export interface Heavy {
  kind: ItemKind | 'tool';
  /** Of a tool. Null for a built-in and for an item. */
  server: string | null;
  name: string;
  tokens: number;
}

/** The items that are sent. A plugin stands for the items that it brings. */
export function heavyItems(inventory: Inventory, weighing: Weighing): Heavy[] {
  const bundles = new Set(inventory.items.filter(({ kind }) => ITEM_LABELS[kind].isBundle).map(({ id }) => id));
  return inventory.items
    .filter(({ parent }) => !bundles.has(parent ?? ''))
    .map((item) => {
      const tokens = figuresOfItem(inventory, weighing, item).upfront ?? 0;
      return { kind: item.kind, server: null, name: item.name, tokens };
    })
    .filter(({ tokens }) => tokens > 0);
}

export const heavyTools = ({ tools }: Inventory, { figures }: Weighing, figure: 'tokens' | 'upfront'): Heavy[] =>
  tools
    .filter((tool) => figures(tool).sent)
    .map((tool) => ({ kind: 'tool', server: tool.server, name: tool.name, tokens: figures(tool)[figure] ?? 0 }));

export const heaviestOf = (things: readonly Heavy[], most: number): Heavy[] =>
  things.toSorted((one, other) => other.tokens - one.tokens).slice(0, most);

/** Its server, or its kind. */
export const sortOf = ({ kind, server }: Heavy): string =>
  kind === 'tool' ? (server ?? 'built in') : ITEM_LABELS[kind].noun;
