import type { CandidateEdit, EditContext } from '../../kit/client.ts';
import { type KeySwitch, keyCandidatesIn } from '../../kit/items/key-switch.ts';
import { type Config, settingsFile } from '../config.ts';

export const keyCandidates = (
  config: Config,
  key: KeySwitch,
  state: { enabled: boolean; isOn: boolean },
  { scope }: EditContext,
): CandidateEdit[] => keyCandidatesIn(config, key, state, { scope, file: settingsFile(config, scope) });
