import type { CandidateEdit, EditContext } from '../../kit/client.ts';
import { type KeySwitch, keyCandidatesIn, offByKey } from '../../kit/items/key-switch.ts';
import { isEditable } from '../../kit/rules/candidates.ts';
import { type Config, settingsFile } from '../config.ts';

export const flagAt = (...path: string[]): KeySwitch => ({ path, on: true, off: [false] });

export function keyCandidates(
  config: Config,
  key: KeySwitch,
  enabled: boolean,
  { scope }: EditContext,
): CandidateEdit[] {
  const settings = { settings: config.layers };
  const state = { enabled, isOn: offByKey(settings, key) === null };
  const all = keyCandidatesIn(settings, key, state, { scope, file: settingsFile(config, scope) });
  return all.filter(({ touches = [] }) => touches.every(isEditable));
}
