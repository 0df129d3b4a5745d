import type { LoadingOption } from '../../../shared/inventory/inventory.ts';
import type { EditContext, EntryPlace } from './client.ts';

/** A loading option, and the key that sets it. */
export interface LoadingSetting extends LoadingOption {
  /** Undefined where it is not the user's to edit. */
  placeIn(scope: EditContext['scope']): EntryPlace | undefined;
  values: { on: unknown; off: unknown };
}

export const keyInEntry = (place: EntryPlace | undefined, key: string): EntryPlace | undefined =>
  place && { file: place.file, path: [...place.path, key] };
