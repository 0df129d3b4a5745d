import type { ServerSpec } from '../../../shared/base/server-spec.ts';
import type { EntryChange } from '../../../shared/changes/entry.ts';
import { valueAt } from '../../base/json.ts';
import type { EntryPlace, Setup } from '../../clients/kit/client.ts';
import type { PricedReading } from './engine.ts';
import { maskSpec } from './masked-spec.ts';

export const entryAt = ({ site }: PricedReading, { file, path }: EntryPlace): unknown =>
  valueAt(site.files.json(file).value, ...path);

/** Undefined where it is not the user's to edit. */
export function writtenSpec(name: string, priced: PricedReading): ServerSpec | undefined {
  const { entries } = priced.setup;
  const place = entries.placeOf(name);
  return place && entries.specOf(entryAt(priced, place));
}

/** Committed snapshots hold a digest of this, so its shape has to stay. */
export function describeEntry(name: string, priced: PricedReading): ServerSpec | null {
  const written = writtenSpec(name, priced);
  return written ? maskSpec(written, priced.mask) : null;
}

export const setupCopiedFrom = (
  { from }: Extract<EntryChange, { action: 'copy' }>,
  { site, otherReaders }: PricedReading,
): Setup | undefined =>
  otherReaders?.get(from.client)?.(from.asTeam ? { ...site, scopes: ['project'] } : site, from.version);
