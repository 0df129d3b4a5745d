import type { Surroundings } from '../jsonc/container.ts';
import type { JsoncDocument, JsonPath } from '../jsonc/document.ts';
import type { Comments } from '../jsonc/gaps.ts';

/** Marks a value as a set of names that is written whole. `absent` is what holds without it, where that is a list too. */
export interface NameList {
  absent?: string[];
}

/** A change to one file, by meaning, so that it also fits a file that was reformatted since. */
export type JsonEdit =
  /** Adds to an array, before the item `next` or else last. `inherited`: the item stands for one that a person wrote, so it is not Tare's own. */
  | { op: 'add'; path: JsonPath; value: unknown; inherited?: boolean; purpose?: string; next?: unknown }
  /** Removes every equal item from an array. */
  | { op: 'drop'; path: JsonPath; value: unknown }
  /** Makes in an array the changes that lead from one list to the other. Items that it has gained or lost since stay so. */
  | { op: 'items'; path: JsonPath; from: unknown[]; to: unknown[] }
  /** Takes back a write of a `NameList`, name by name, so that later writes to the same list stay. */
  | ({ op: 'names'; path: JsonPath; from: string[]; to: string[] } & NameList)
  /** Replaces the items that an array starts with. Journals of earlier releases hold it. */
  | { op: 'lead'; path: JsonPath; remove: unknown[]; insert: unknown[] }
  /** Replaces a value where it stands, or adds its key last. */
  | { op: 'set'; path: JsonPath; value: unknown; purpose?: string; names?: NameList }
  /** As `set`, for what a person typed: it leaves no ownership record. `text` and `comments`, or TOML's `section`, are as another file had them. */
  | { op: 'put'; path: JsonPath; value: unknown; text?: string; comments?: Comments; section?: string }
  /** Takes back Tare's last `set` at this path. */
  | { op: 'release'; path: JsonPath }
  /** `withComments`: those above the key and beside it go too. */
  | { op: 'delete'; path: JsonPath; withComments?: boolean; names?: NameList }
  /** Spells a shorthand out as the object that it stands for, until that object holds nothing more. */
  | { op: 'expand'; path: JsonPath; value: unknown }
  /**
   * Puts `text` back, or nothing, if the value is still `expect`. A key that returns goes before `next`, into
   * what was `around` it. One that goes takes along the `comments` that it came with.
   */
  | {
      op: 'restore';
      path: JsonPath;
      expect?: unknown;
      text: string | null;
      next?: string;
      around?: Surroundings;
      comments?: Comments;
      /** In TOML: the table's own lines, comments and all. */
      section?: string;
    };

/** A change to a file of lines, such as git's list of ignored files. `drop-line` removes only a line that Tare added. */
export type LineEdit = { op: 'add-line' | 'drop-line'; line: string; companionOf?: string };

/** Writes a whole file, or with null deletes it. `expect` is the text that it must still have; without it, one that Tare wrote. */
export type WholeEdit = { op: 'write'; whole: string | null; expect?: string | null };

export type Edit = JsonEdit | LineEdit | WholeEdit;

export const isJsonEdit = (edit: Edit): edit is JsonEdit => 'path' in edit;

export interface Contents {
  /** Null where there is no file. */
  text: string | null;
  /** For a large file, the text cut into its parts. */
  outline?: JsoncDocument;
}

export interface Edited extends Contents {
  ownership: OwnershipRecord[];
  /** The edits that take these back. */
  inverse: Edit[];
}

/**
 * What Tare wrote into a file, and what stood there. These are how switching back gives the same
 * bytes, and how Tare tells its own entries from a person's.
 */
export interface OwnershipRecord {
  /** A `container` is put back as it was once it equals `wrote` again. At the empty path it is the file. */
  kind: 'item' | 'value' | 'container';
  path: JsonPath;
  wrote: unknown;
  /** The text that it replaced. Null where there was nothing. */
  before: string | null;
  /** Tells apart writes that look the same in the file. */
  purpose?: string;
}

/** Equal for equal JSON with its keys in the same order, which matters in rules. */
export const keyOf = (value: unknown): string => JSON.stringify(value) ?? 'undefined';

export const sameJson = (a: unknown, b: unknown): boolean => keyOf(a) === keyOf(b);

/** An edit does not fit what the file holds. */
export class EditConflict extends Error {}
