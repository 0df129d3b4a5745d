import type { Problem, Rule } from '../../../shared/inventory/inventory.ts';
import type { Item, ItemKind, ItemRef } from '../../../shared/inventory/items.ts';
import type { Counter, Size } from '../../base/counters/counter.ts';
import { isString } from '../../base/json.ts';

/** Of the client's own wording only the size is kept. The engine counts each piece, and adds them up. */
export type Wording = string | Size | readonly (string | Size)[];

export function tokensIn(wording: Wording, counter: Counter): number {
  const parts = [wording].flat().filter((part) => part !== '');
  return parts.reduce((sum, part) => sum + (isString(part) ? counter.count(part) : counter.scale(part)), 0);
}

/** A file's own text, which stands among the client's few words around it. */
export function ownTextIn(wording: Wording | null | undefined): string {
  const texts = [wording].flat().filter(isString);
  return texts.sort((one, other) => other.length - one.length)[0] ?? '';
}

export interface DeclaredItem
  extends Pick<Item, 'name' | 'summary' | 'source' | 'reduced' | 'movesInto' | 'seenAt' | 'unrecorded'> {
  parent?: ItemRef;
  fixed?: string;
  /** Where only a session shows its text: a digest of what makes it, by which a team's snapshot knows it. */
  basis?: string;
  /** As it is sent while on, with its heading and the newline that ends it. Null: unknown. A bundle's is empty. */
  text: Wording | null;
  /** What stands for it while on, where that is not `text`: a name alone, or nothing. */
  sent?: Wording;
  /** `text` is what then loads, where that is not the item's own, as with a skill's body. */
  later?: { when: string; text?: string };
  /** The part of what is sent that the client's `price` counts in this built-in's definition. */
  inTool?: { name: string; text: Wording };
}

export interface ItemListing {
  /** Those that are off too, and what they bring. No two have the same name. */
  items: DeclaredItem[];
  /** The client's wording around them, where its measured system prompt leaves that out. */
  frame?: Wording;
  /** As in `Inventory.itemNotes`. */
  note?: string;
  problems?: Problem[];
}

/** One kind of item in one client. It reads nothing until it is asked, since most readings never ask. */
export interface ItemSource {
  kind: ItemKind;
  /** It takes its figures from the last session. */
  readsSession?: true;
  list(basis: { model: string | null; window: number | null }): ItemListing;
  /** The rule that has this one itself off. The engine sees to those whose parent is off. */
  offBy(name: string): Rule | null;
}
