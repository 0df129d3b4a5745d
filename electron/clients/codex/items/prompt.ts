// How the system prompt departs from the measured one, which is that of an empty home.
import type { Counter } from '../../../base/counters/counter.ts';
import { setting } from '../../kit/config/layers.ts';
import type { Config } from '../config.ts';
import { neverAsks } from '../rules.ts';
import { replacesPrompt } from './other.ts';
import { SANDBOXES, shippedFor } from './shipped.ts';

export function promptChange(config: Config, model: string | null, counter: Counter): number {
  const { site, layers, trust } = config;
  const { bundledListing, basePrompt, permissions } = shippedFor(model);
  // The terminal interface starts only once the person has said whether to trust the folder.
  const measured = site.session === 'interactive' ? 'workspace-write' : 'read-only';
  const sandbox =
    SANDBOXES.find((mode) => mode === setting(layers, 'sandbox_mode')) ?? (trust ? 'workspace-write' : measured);
  // The items count the first two.
  const gone = [bundledListing, ...(replacesPrompt(config) ? [basePrompt] : []), permissions[measured].asks];
  const sent = permissions[sandbox][neverAsks(layers) ? 'never' : 'asks'];
  return gone.reduce((change, size) => change - counter.scale(size), counter.scale(sent));
}
