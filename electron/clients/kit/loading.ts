import type { LoadingOption } from '../../../shared/inventory/inventory.ts';
import { valueAt } from '../../base/json.ts';
import type { CandidateEdit, EditContext, EntryPlace, Site } from './client.ts';

/** A loading option, and the key that sets it. */
export interface LoadingSetting extends LoadingOption {
  /** Undefined where it is not the user's to edit. */
  placeIn(scope: EditContext['scope']): EntryPlace | undefined;
  values: { on: unknown; off: unknown };
}

export const keyInEntry = (place: EntryPlace | undefined, key: string): EntryPlace | undefined =>
  place && { file: place.file, path: [...place.path, key] };

export function loadingCandidates(
  setting: LoadingSetting | undefined,
  enabled: boolean,
  site: Site,
  context: EditContext,
): CandidateEdit[] {
  const place = setting?.placeIn(context.scope);
  if (!setting || !place) return [];
  if (setting.enabled === enabled) return [{ edits: [] }];
  const own = context
    .ownershipOf(place.file)
    .value(place.path, valueAt(site.files.json(place.file).value, ...place.path));
  const released: CandidateEdit[] = own ? [{ edits: [{ ...place, op: 'release' }] }] : [];
  return [...released, { edits: [{ ...place, op: 'set', value: setting.values[enabled ? 'on' : 'off'] }] }];
}
