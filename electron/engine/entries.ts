import type { EntryChange } from '../../shared/draft.ts';
import type { Reply } from '../../shared/ipc.ts';
import type { FieldChange } from '../../shared/spec-fields.ts';
import type { EntryPlace, Setup } from '../clients/client.ts';
import { CLIENTS } from '../clients/index.ts';
import { valueAt } from '../json.ts';
import { draftedSpec, showEntry } from './drafted-spec.ts';
import type { Snapshot } from './engine.ts';

export const entryAt = ({ site }: Snapshot, { file, path }: EntryPlace): unknown =>
  valueAt(site.files.json(file).value, ...path);

export function describeEntry(
  name: string,
  snapshot: Snapshot,
  fields: readonly FieldChange[] = [],
): Reply<'describeServer'> {
  const { setup, mask } = snapshot;
  const place = setup.entries.placeOf(name);
  if (!place) return null;
  const written = setup.entries.specOf(entryAt(snapshot, place));
  return { ...showEntry(written, mask), drafted: draftedSpec(written, fields, mask, true).spec };
}

export const setupCopiedFrom = (
  { from }: Extract<EntryChange, { action: 'copy' }>,
  { site }: Snapshot,
): Setup | undefined => CLIENTS.find(({ id }) => id === from.client)?.read(site, from.version);
