// The edits that put the gateway into an entry, or take it out, and touch nothing else in it.

import { isObject, itemsOf, type JsonObject } from '../../../base/json.ts';
import { sameJson } from '../../../files/edits/edits.ts';
import type { OwnershipList } from '../../../files/edits/ownership-list.ts';
import { parseJsonc } from '../../../files/jsonc/parse.ts';
import type { EntryPlace, FileEdit } from '../client.ts';

/** Only names change among the variables. Their values stay as written, also those that are no strings. */
function renamed(written: JsonObject, before: JsonObject, after: JsonObject): JsonObject {
  const [old, names] = [Object.keys(before), Object.keys(after)];
  if (old.length !== names.length) return after;
  return Object.fromEntries(Object.entries(written).map(([name, value]) => [names[old.indexOf(name)] ?? name, value]));
}

/** For a stdio server: the original command and arguments stay where they stand, comments and all. */
export function commandEdits(
  entry: JsonObject,
  [before, after]: [JsonObject, JsonObject],
  { file, path }: EntryPlace,
  ownership: OwnershipList,
): FileEdit[] {
  return Object.keys({ ...before, ...after }).flatMap((key): FileEdit[] => {
    const [written, was, now, place] = [entry[key], before[key], after[key], { file, path: [...path, key] }];
    const [old, value] =
      isObject(written) && isObject(was) && isObject(now) ? [written, renamed(written, was, now)] : [was, now];
    if (sameJson(old, value)) return [];
    // A list that is there for the gateway alone comes and goes whole.
    if (old === undefined && itemsOf(written).length === 0) return [{ ...place, op: 'set', value }];
    if (value === undefined && sameJson(written, old))
      return [{ ...place, op: ownership.value(place.path, old) ? 'release' : 'delete' }];
    const [oldItems, items] = [old ?? [], value ?? []];
    if (Array.isArray(oldItems) && Array.isArray(items)) return [{ ...place, op: 'items', from: oldItems, to: items }];
    const earlier = ownership.value(place.path, old)?.before;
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
