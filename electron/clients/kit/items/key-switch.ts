// A switch that is one key of the settings, in which the strongest file has the last word.
import type { Rule, Scope } from '../../../../shared/inventory/inventory.ts';
import { valueAt } from '../../../base/json.ts';
import type { CandidateEdit, FileEdit } from '../client.ts';
import { decidingLayer, type Layer, sourceOf } from '../config/layers.ts';

export interface KeySwitch {
  path: string[];
  on: unknown;
  /** Tare writes the first. */
  off: unknown[];
}

/** A client's settings files, weakest first. */
interface Settings {
  settings: readonly Layer[];
}

const isOffIn = ({ path, off }: KeySwitch, { value }: Layer): boolean => off.includes(valueAt(value, ...path));

export function offByKey({ settings }: Settings, key: KeySwitch): Rule | null {
  const layer = decidingLayer(settings, ...key.path);
  if (!layer || !isOffIn(key, layer)) return null;
  return { ...sourceOf(layer), text: `${key.path.join('.')}: ${JSON.stringify(valueAt(layer.value, ...key.path))}` };
}

export const offByVariable = (name: string): Rule => ({ file: name, scope: 'environment', text: name });

/** Why it has no switch, where a managed file has set it. */
export function managedKey({ settings }: Settings, { path }: KeySwitch): string | undefined {
  const layer = decidingLayer(settings, ...path);
  return layer?.scope === 'managed' ? `${layer.file} decides it. Ask whoever administers this machine` : undefined;
}

/** In the scope's file, and then also in the stronger ones that say otherwise. `isOn` is how it stands now. */
export function keyCandidatesIn(
  config: Settings,
  key: KeySwitch,
  { enabled, isOn }: { enabled: boolean; isOn: boolean },
  { scope, file }: { scope: Scope; file: string },
): CandidateEdit[] {
  const { path, on, off } = key;
  const saying = config.settings.filter(({ value }) => valueAt(value, ...path) !== undefined);
  const own = saying.find((layer) => layer.file === file);
  const isOffHere = own !== undefined && isOffIn(key, own);
  if (isOn === enabled && (enabled ? !isOffHere : isOffHere || scope === 'local')) return [{ edits: [] }];

  const editOf = (file: string): FileEdit => ({
    file,
    op: 'set',
    path,
    value: enabled ? on : off[0],
    releaseFirst: true,
  });
  const isAgainst = (layer: Layer): boolean => isOffIn(key, layer) === enabled;
  const weaker = { user: ['user'], project: ['user', 'project'], local: ['user', 'project', 'local'] }[scope];
  const stronger = saying.filter((layer) => !weaker.includes(layer.scope) && isAgainst(layer));
  const inScope = own && !isAgainst(own) ? [] : [editOf(file)];
  if (stronger.length === 0) return [{ edits: inScope }];
  const alsoThere = [...inScope, ...stronger.map((layer) => editOf(layer.file))];
  return [{ edits: inScope }, { edits: alsoThere, touches: stronger.map(sourceOf) }];
}
