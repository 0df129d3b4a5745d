import { valueAt } from '../../base/json.ts';
import { sourceOf } from '../kit/config/layers.ts';
import { GUARD_TIMEOUT, type GuardPlace } from '../kit/guard-place.ts';
import type { Config } from './config.ts';

const MANAGED_ONLY = 'allow_managed_hooks_only';

export function guardPlace({ site, locations, layers }: Config): GuardPlace {
  const policy = layers.find(({ scope, value }) => scope === 'managed' && valueAt(value, MANAGED_ONLY) === true);
  return {
    files: [site.paths.join(locations.home, 'hooks', 'tare.json')],
    // No matcher: Grok calls a fresh session `new`, where its documentation says `startup`.
    groupOf: (command) => ({ hooks: [{ type: 'command', command, timeout: GUARD_TIMEOUT }] }),
    silencedBy: policy ? { ...sourceOf(policy), text: `${MANAGED_ONLY} = true` } : null,
  };
}
