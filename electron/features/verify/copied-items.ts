// Which of the user's items the copy has just as they are, and so which the run can settle.

import { formatList } from '../../../shared/inventory/format.ts';
import { ITEM_LABELS, type Item } from '../../../shared/inventory/items.ts';
import { groupedBy } from '../../base/collections.ts';
import type { Counter, Size } from '../../base/counters/counter.ts';
import { isString } from '../../base/json.ts';
import type { Pricing, Setup } from '../../clients/kit/client.ts';
import type { DeclaredItem, Wording } from '../../clients/kit/item-source.ts';
import type { PricedReading } from '../../engine/read/engine.ts';
import { priceItems } from '../../engine/read/items.ts';
import { sameJson } from '../../files/edits/edits.ts';

export type Pieces = (string | Size)[];

/** An item that the copy has. */
export interface Awaited {
  item: Item;
  /** What stands for it in the request, or would if it were on. */
  pieces: Pieces;
  /** The built-in whose definition has all of that. Where it has only a part, `pieces` are the others. */
  within?: string;
  /** The user's own files have it otherwise or not at all, so it only has to be kept out of the other figures. */
  isStandIn: boolean;
}

export interface CopiedItems {
  awaited: Awaited[];
  /** The user's items that the run cannot settle. */
  unseen: Item[];
  /** With the client's wording around the copy's items, and whatever else the copy's settings change in the text. */
  systemPrompt: number;
}

const hasText = ({ kind, tokens }: Item): boolean => !ITEM_LABELS[kind].isBundle || tokens === null;

/** `real` gives a text of the copy the user's own paths. */
export function copiedItems(
  { setup, inventory, declared, maskListed }: PricedReading,
  { copied, model = copied.model.configured }: { copied: Setup; model?: string | null },
  real: (text: string) => string,
  estimate: Counter,
): CopiedItems {
  const counter = { ...estimate, count: (text: string): number => estimate.count(real(text)) };
  // A listing's budget goes by the window that the client takes in this run.
  const window = (model === null ? null : copied.model.resolve(model).window) ?? inventory.model.window;
  const basis = { model: inventory.model.id, window, counter };
  const copy = priceItems(copied, basis, maskListed);
  const piecesOf = (wording: Wording | null | undefined): Pieces =>
    [wording ?? []].flat().flatMap((piece): Pieces => (isString(piece) ? (piece ? [real(piece)] : []) : [piece]));
  const sentOf = (item?: DeclaredItem): Pieces => piecesOf(item?.sent ?? item?.text);

  const owns = new Map(inventory.items.map((item) => [item.id, item]));
  const awaited = copy.items.filter(hasText).map((item): Awaited => {
    const [own, wording] = [owns.get(real(item.id)), copy.declared.get(item.id)];
    const [all, inTool] = [sentOf(wording), piecesOf(wording?.inTool?.text)];
    const within = sameJson(all, inTool) ? wording?.inTool?.name : undefined;
    const pieces = within ? all : all.filter((piece) => !inTool.includes(piece));
    const isKnown = own !== undefined && own.tokens !== null && own.seenAt === undefined;
    const isCopy = isKnown && own.enabled === item.enabled && sameJson(sentOf(declared.get(own.id)), all);
    return { item: isCopy ? own : item, pieces, within, isStandIn: !isCopy };
  });
  const seen = new Set(awaited.filter(({ isStandIn }) => !isStandIn).map(({ item }) => item));
  const [ofUser, ofCopy] = [setup, copied].map((one) => one.price({ ...basis, listings: new Map() }));
  // Such as the commands that a person's rules allow, which are not copied.
  const settingsOf = (pricing?: Pricing): number => pricing?.pieces.reduce((sum, { tokens }) => sum + tokens, 0) ?? 0;
  return {
    awaited,
    unseen: inventory.items.filter((item) => hasText(item) && !seen.has(item)),
    systemPrompt: (ofCopy?.systemPrompt ?? 0) + copy.frames + settingsOf(ofCopy) - settingsOf(ofUser),
  };
}

function whyUnseen({ seenAt, tokens }: Item): string {
  if (seenAt !== undefined) return 'known only from the last session';
  return tokens === null ? 'of unknown size' : 'not the same in a copy';
}

export const sentencesOn = (unseen: Item[]): string[] =>
  [...groupedBy(unseen, (item) => `${ITEM_LABELS[item.kind].title}, ${whyUnseen(item)}`)].map(
    ([heading, items]) =>
      `${heading}: ${formatList(
        items.map(({ name }) => name),
        Infinity,
      )}.`,
  );
