import type { EntryFormat } from '../kit/client.ts';
import { keyInEntry, type LoadingSetting } from '../kit/loading.ts';
import type { Config } from './config.ts';
import type { OpenCodeServer } from './servers.ts';

export function loadingSettings({ major }: Config, servers: OpenCodeServer[], entries: EntryFormat): LoadingSetting[] {
  return servers
    .filter(({ starts }) => starts && major === 2)
    .map(({ name, codemode }) => ({
      id: `codemode:${name}`,
      label: `codemode for ${name}`,
      effect: `With codemode, the tools of ${name} share the catalog and are not sent whole.`,
      server: name,
      enabled: codemode,
      placeIn: () => keyInEntry(entries.placeOf(name), 'codemode'),
      values: { on: true, off: false },
    }));
}
