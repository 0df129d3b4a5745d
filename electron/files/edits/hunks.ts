// The changes between two lists, and how they fit a list that someone else has changed too.
import { diffArrays } from 'diff';
import { keyOf, sameJson } from './edits.ts';

/** From `at`, `removed` items give way to those in `inserted`. */
export interface Hunk<Item> {
  at: number;
  removed: number;
  inserted: Item[];
}

/** Comparing takes the square of the differences. Past this many, all between the first and the last is one hunk. */
const MOST_DIFFERENCES = 200;

/** In order. The common end is matched first, so a command that Slim wraps stays the very items that it was. */
export function hunksBetween<Item>(before: readonly Item[], after: readonly Item[]): Hunk<Item>[] {
  const [old, now] = [before.map(keyOf), after.map(keyOf)];
  while (old.length > 0 && old.at(-1) === now.at(-1)) for (const keys of [old, now]) keys.pop();
  const parts = diffArrays(old, now, { maxEditLength: MOST_DIFFERENCES });
  if (!parts) {
    const at = [...old, null].findIndex((key, index) => key !== now[index]);
    return [{ at, removed: old.length - at, inserted: after.slice(at, now.length) }];
  }
  const hunks: Hunk<Item>[] = [];
  let [at, taken] = [0, 0];
  for (const { added, removed, count } of parts) {
    if (added || removed) {
      const last = hunks.at(-1);
      const hunk = last && last.at + last.removed === at ? last : { at, removed: 0, inserted: [] };
      if (hunk !== last) hunks.push(hunk);
      if (added) hunk.inserted.push(...after.slice(taken, taken + count));
      else hunk.removed += count;
    }
    if (!added) at += count;
    if (!removed) taken += count;
  }
  return hunks;
}

const endOf = ({ at, removed }: Hunk<unknown>): number => at + removed;

function clash(one: Hunk<unknown>, other: Hunk<unknown>): boolean {
  if (one.at < endOf(other) && other.at < endOf(one)) return true;
  // Both may add at one place, but not the same flag.
  const meet = one.at <= endOf(other) && other.at <= endOf(one);
  return meet && one.inserted.some((item) => other.inserted.some((theirs) => sameJson(item, theirs)));
}

/** The hunks that make the change from `before` to `after` in `current`. Null where both changed the same items. */
export function hunksOnto<Item>(
  current: readonly Item[],
  before: readonly Item[],
  after: readonly Item[],
): Hunk<Item>[] | null {
  const theirs = hunksBetween(before, current);
  const ours = hunksBetween(before, after).filter((hunk) => !theirs.some((other) => sameJson(other, hunk)));
  if (ours.some((hunk) => theirs.some((other) => clash(hunk, other)))) return null;
  return ours.map((hunk) => ({
    ...hunk,
    at: theirs
      .filter((other) => endOf(other) <= hunk.at)
      .reduce((at, { removed, inserted }) => at + inserted.length - removed, hunk.at),
  }));
}

export const withHunks = <Item>(items: readonly Item[], hunks: readonly Hunk<Item>[]): Item[] =>
  hunks.reduceRight((list, { at, removed, inserted }) => list.toSpliced(at, removed, ...inserted), [...items]);
