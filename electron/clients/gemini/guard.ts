import { stringsOf, valueAt } from '../../base/json.ts';
import { decidingLayer, sourceOf } from '../kit/config/layers.ts';
import { GUARD_TIMEOUT, type GuardPlace } from '../kit/guard-place.ts';
import type { Config } from './config.ts';

/** Gemini CLI puts it after the line, in place of the whole command. */
const NAME = 'tare';

function silencedBy({ layers }: Config): GuardPlace['silencedBy'] {
  const deciding = decidingLayer(layers, 'hooksConfig', 'enabled');
  if (deciding && valueAt(deciding.value, 'hooksConfig', 'enabled') === false)
    return { ...sourceOf(deciding), text: 'hooksConfig.enabled: false' };
  const naming = layers.find(({ value }) => stringsOf(valueAt(value, 'hooksConfig', 'disabled')).includes(NAME));
  return naming ? { ...sourceOf(naming), text: `hooksConfig.disabled: "${NAME}"` } : null;
}

export const guardPlace = (config: Config): GuardPlace => ({
  files: [config.locations.userSettings],
  groupOf: (command) => ({
    matcher: 'startup',
    hooks: [{ name: NAME, type: 'command', command, timeout: GUARD_TIMEOUT * 1000 }],
  }),
  silencedBy: silencedBy(config),
  note: 'Gemini CLI runs hooks only in the folders that you have told it to trust.',
});
