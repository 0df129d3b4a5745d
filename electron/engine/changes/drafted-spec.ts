// Lays a draft's fields over an entry as it stands now, which may not be as it stood when they were drafted.

import { createHmac, randomBytes } from 'node:crypto';
import { MASK } from '../../../shared/base/secrets.ts';
import type { ServerSpec } from '../../../shared/base/server-spec.ts';
import {
  type FieldChange,
  type FieldValue,
  fieldsIn,
  type ShownEntry,
  specFrom,
} from '../../../shared/base/spec-fields.ts';
import type { Reply } from '../../../shared/ipc.ts';
import type { Mask } from '../../base/secrets.ts';
import { unwrapSpec } from '../../clients/kit/slim/spec.ts';
import { keyOf, sameJson } from '../../files/edits/edits.ts';
import { hunksOnto, withHunks } from '../../files/edits/hunks.ts';
import type { PricedReading } from '../read/engine.ts';
import { writtenSpec } from '../read/entries.ts';
import { maskSpec } from '../read/masked-spec.ts';

/** It never leaves the engine, so nobody can try guesses against a seal. */
const SEAL_KEY = randomBytes(32);

const wordsOf = (value: FieldValue | null | undefined): string[] => [value ?? []].flat();
const isMasked = (word: string): boolean => word.includes(MASK);

function showEntry(written: ServerSpec, mask: Mask): ShownEntry {
  const [spec, real] = [maskSpec(written, mask), fieldsIn(written)];
  const seals = [...fieldsIn(spec)].flatMap(([field, shown]) => {
    const hidden = wordsOf(real.get(field)).filter((_word, index) => isMasked(wordsOf(shown)[index] ?? ''));
    return hidden.length > 0 ? [[field, createHmac('sha256', SEAL_KEY).update(keyOf(hidden)).digest('hex')]] : [];
  });
  return { spec, seals: Object.fromEntries(seals) };
}

/** A field as it is now. */
interface SavedField {
  value: FieldValue | null;
  shown: FieldValue | null;
  seal: string | undefined;
}

/** Undefined where the file has changed what the draft changes. */
function merged({ from, to, seal }: FieldChange, now: SavedField): FieldValue | null | undefined {
  if (sameJson(now.value, to)) return to;
  const sameSecrets = seal === now.seal;
  if (!Array.isArray(from) || !Array.isArray(to) || !Array.isArray(now.shown))
    return sameJson(now.shown, from) && sameSecrets ? to : undefined;
  const shown = now.shown;
  const hunks = hunksOnto(shown, from, to);
  const dropsSecret = hunks?.some(({ at, removed }) => shown.slice(at, at + removed).some(isMasked));
  return hunks && (sameSecrets || !dropsSecret) ? withHunks(wordsOf(now.value), hunks) : undefined;
}

/**
 * `conflicts` names the fields that the file has changed too, which stay as the file has them.
 * With `masked`, what the draft leaves alone is as `showEntry` shows it.
 */
export function draftedSpec(
  written: ServerSpec,
  changes: readonly FieldChange[],
  mask: Mask,
  masked = false,
): { spec: ServerSpec; conflicts: string[] } {
  const { spec: shownSpec, seals } = showEntry(written, mask);
  const start = masked ? shownSpec : written;
  const [fields, shown] = [fieldsIn(start), fieldsIn(shownSpec)];
  const conflicts: string[] = [];
  for (const change of changes) {
    const { field } = change;
    const value = merged(change, {
      value: fields.get(field) ?? null,
      shown: shown.get(field) ?? null,
      seal: seals[field],
    });
    if (value === undefined) conflicts.push(field);
    else if (value === null) fields.delete(field);
    else fields.set(field, value);
  }
  const spec = specFrom(fields);
  // One side changed the transport, and the other a field that only the old transport has.
  const kept = fieldsIn(spec);
  const stranded = [...fields.keys()].filter((field) => !kept.has(field));
  return { spec: stranded.length > 0 ? start : spec, conflicts: [...new Set([...conflicts, ...stranded])] };
}

/** What the form starts from. */
export function entryForForm(
  name: string,
  priced: PricedReading,
  fields: readonly FieldChange[] = [],
): Reply<'describeServer'> {
  const whole = writtenSpec(name, priced);
  if (!whole) return null;
  // The gateway's own line is Tare's to write.
  const written = unwrapSpec(whole);
  return { ...showEntry(written, priced.mask), drafted: draftedSpec(written, fields, priced.mask, true).spec };
}
