// The edits for a change to an entry: one variable, header or argument at a time, so that all else stays as written.

import { entriesOf, isObject, itemsOf, valueAt } from '../../base/json.ts';
import type { EntryPlace, FileEdit } from '../../clients/kit/client.ts';
import { sameJson } from '../../files/edits/edits.ts';
import { hunksBetween, withHunks } from '../../files/edits/hunks.ts';

/** `written` can hold more than the form knows of, and can spell a variable otherwise than `before` does. */
interface Sides {
  written: unknown;
  before: unknown;
  after: unknown;
}

function listEdits({ written, before, after }: Sides, place: EntryPlace): FileEdit[] {
  const hunks = hunksBetween(itemsOf(before), itemsOf(after));
  if (!Array.isArray(written)) return [{ ...place, op: 'put', value: hunks.flatMap(({ inserted }) => inserted) }];
  const from = written.length === itemsOf(before).length ? written : itemsOf(before);
  return [{ ...place, op: 'items', from, to: withHunks(from, hunks) }];
}

const sizeOf = (value: unknown): number => itemsOf(value).length + entriesOf(value).length;

export function fieldEdits(sides: Sides, place: EntryPlace): FileEdit[] {
  const { written, before, after } = sides;
  if (sameJson(before, after)) return [];
  if (after === undefined && sizeOf(written) <= sizeOf(before)) return [{ ...place, op: 'delete', withComments: true }];
  if (Array.isArray(after ?? before)) return listEdits(sides, place);
  if (!isObject(written) || !isObject(after ?? {})) return [{ ...place, op: 'put', value: after }];
  const keys = new Set([...entriesOf(before), ...entriesOf(after)].map(([key]) => key));
  return [...keys].flatMap((key) =>
    fieldEdits(
      { written: valueAt(written, key), before: valueAt(before, key), after: valueAt(after, key) },
      { ...place, path: [...place.path, key] },
    ),
  );
}
