import type { EntryFormat } from '../kit/client.ts';
import { keyInEntry, type LoadingSetting } from '../kit/loading.ts';
import type { CodexServer } from './servers.ts';

/** Left out for a server whose `omit_tools_from` says more, which a switch would overwrite. */
export function loadingSettings(servers: readonly CodexServer[], entries: EntryFormat): LoadingSetting[] {
  return servers
    .filter(({ starts, omitted }) => starts && omitted.every((route) => route === 'deferred'))
    .map(({ name, omitted }) => ({
      id: `up-front:${name}`,
      label: `up-front loading for ${name}`,
      effect: `With omit_tools_from = ["deferred"], the tools of ${name} are sent whole, and need no look-up.`,
      server: name,
      enabled: omitted.length > 0,
      placeIn: () => keyInEntry(entries.placeOf(name), 'omit_tools_from'),
      values: { on: ['deferred'], off: [] },
    }));
}
