import type { LoadingOption } from '../../shared/inventory.ts';
import { valueAt } from '../json.ts';
import type { EditContext, EntryPlace, Site, Way } from './client.ts';

/** A loading option, and the key that sets it. */
export interface LoadingSetting extends LoadingOption {
  /** Undefined where it is not the user's to edit. */
  placeIn(scope: EditContext['scope']): EntryPlace | undefined;
  values: { on: unknown; off: unknown };
}

export const keyInEntry = (place: EntryPlace | undefined, key: string): EntryPlace | undefined =>
  place && { file: place.file, path: [...place.path, key] };

export function loadingWays(
  setting: LoadingSetting | undefined,
  enabled: boolean,
  site: Site,
  context: EditContext,
): Way[] {
  const place = setting?.placeIn(context.scope);
  if (!setting || !place) return [];
  if (setting.enabled === enabled) return [{ edits: [] }];
  const own = context.marksOf(place.file).value(place.path, valueAt(site.files.json(place.file).value, ...place.path));
  const released: Way[] = own ? [{ edits: [{ ...place, op: 'release' }] }] : [];
  return [...released, { edits: [{ ...place, op: 'set', value: setting.values[enabled ? 'on' : 'off'] }] }];
}
