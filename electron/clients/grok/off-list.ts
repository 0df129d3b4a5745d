import { stringsOf, valueAt } from '../../base/json.ts';
import { sameJson } from '../../files/edits/edits.ts';
import type { EditContext, FileEdit } from '../kit/client.ts';
import { setting } from '../kit/config/layers.ts';
import { namesIn } from '../kit/rules/rule-index.ts';
import type { Config } from './config.ts';

interface Move {
  name: string;
  enabled: boolean;
}

/** Moves a name into or out of a list of what is off, in the user's file. `moves` are all of the draft's for that list. */
export function offListEdits(
  { site, layers, locations }: Config,
  context: EditContext,
  path: string[],
  change: Move,
  moves: () => Move[],
): FileEdit[] {
  const place = { file: locations.user, path };
  const current = namesIn(setting(layers, ...path));
  if (current.has(change.name) !== change.enabled) return [];
  const defaults = layers.filter(({ file }) => locations.managed.includes(file));
  const inherited = stringsOf(setting(defaults, ...path));
  if (inherited.length === 0) return [{ ...place, op: change.enabled ? 'drop' : 'add', value: change.name }];

  // The user's list replaces a managed one, so it has to repeat what that one holds.
  const names = new Set(current);
  for (const { name, enabled } of moves()) names[enabled ? 'delete' : 'add'](name);
  const value = [...names];
  const owned = context.ownershipOf(place.file).value(path, valueAt(site.files.json(place.file).value, ...path));
  const before = owned && (owned.before === null ? inherited : JSON.parse(owned.before));
  return [
    sameJson(before, value)
      ? { ...place, op: 'release' }
      : { ...place, op: 'set', value, names: { absent: inherited } },
  ];
}
