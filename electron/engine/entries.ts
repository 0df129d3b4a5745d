import type { EntryChange } from '../../shared/draft.ts';
import type { ServerSpec } from '../../shared/server-spec.ts';
import type { EntryPlace, Setup } from '../clients/client.ts';
import { CLIENTS } from '../clients/index.ts';
import { valueAt } from '../json.ts';
import type { Snapshot } from './engine.ts';
import { maskSpec } from './masked-spec.ts';

export const entryAt = ({ site }: Snapshot, { file, path }: EntryPlace): unknown =>
  valueAt(site.files.json(file).value, ...path);

/** Undefined where it is not the user's to edit. */
export function writtenSpec(name: string, snapshot: Snapshot): ServerSpec | undefined {
  const { entries } = snapshot.setup;
  const place = entries.placeOf(name);
  return place && entries.specOf(entryAt(snapshot, place));
}

/** Committed snapshots hold a digest of this, so its shape has to stay. */
export function describeEntry(name: string, snapshot: Snapshot): ServerSpec | null {
  const written = writtenSpec(name, snapshot);
  return written ? maskSpec(written, snapshot.mask) : null;
}

export const setupCopiedFrom = (
  { from }: Extract<EntryChange, { action: 'copy' }>,
  { site }: Snapshot,
): Setup | undefined => CLIENTS.find(({ id }) => id === from.client)?.read(site, from.version);
