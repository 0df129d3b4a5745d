// The edits that put the gateway into an entry, or take it out, and touch nothing else in it.
import type { EntryPlace, FileEdit } from '../clients/client.ts';
import { sameJson } from '../files/edits.ts';
import { parseJsonc } from '../files/jsonc-parse.ts';
import type { MarkList } from '../files/mark-list.ts';
import type { JsonObject } from '../json.ts';

/** For a stdio server: the original command and arguments stay where they stand, comments and all. */
export function commandEdits(
  before: JsonObject,
  after: JsonObject,
  { file, path }: EntryPlace,
  marks: MarkList,
): FileEdit[] {
  return Object.keys({ ...before, ...after }).flatMap((key): FileEdit[] => {
    const [old, value, place] = [before[key], after[key], { file, path: [...path, key] }];
    if (sameJson(old, value)) return [];
    const [oldItems, items] = [old ?? [], value ?? []];
    if (Array.isArray(oldItems) && Array.isArray(items)) return [{ ...place, op: 'items', from: oldItems, to: items }];
    const earlier = marks.value(place.path, old)?.before;
    if (earlier && sameJson(parseJsonc(earlier).value, value)) return [{ ...place, op: 'release' }];
    return [{ ...place, op: 'set', value }];
  });
}

/** The entry with `fields` where the keys in `replaced` stood. */
export function withFields(written: JsonObject, replaced: readonly string[], fields: JsonObject): JsonObject {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  const first = Object.keys(written).find((key) => replaced.includes(key));
  return Object.fromEntries(
    Object.entries(written).flatMap(([key, value]) =>
      key === first ? given : replaced.includes(key) ? [] : [[key, value]],
    ),
  );
}
