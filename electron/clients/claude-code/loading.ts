import type { EntryFormat } from '../kit/client.ts';
import { keyInEntry, type LoadingSetting } from '../kit/loading.ts';
import { type Config, settingsFile } from './config.ts';
import type { ClaudeServer } from './servers.ts';

export function loadingSettings(
  config: Config,
  servers: ClaudeServer[],
  entries: EntryFormat,
  searches: boolean,
): LoadingSetting[] {
  const toolSearch: LoadingSetting = {
    id: 'tool-search',
    label: 'tool search',
    effect: 'With tool search, Claude Code sends a name in place of each definition.',
    server: null,
    enabled: searches,
    placeIn: (scope) => ({ file: settingsFile(config, scope), path: ['env', 'ENABLE_TOOL_SEARCH'] }),
    values: { on: 'true', off: 'false' },
  };
  const alwaysLoad = servers
    .filter(({ starts }) => starts && searches)
    .map(
      ({ name, alwaysLoad: enabled = false }): LoadingSetting => ({
        id: `always-load:${name}`,
        label: `alwaysLoad for ${name}`,
        effect: `With alwaysLoad, the tools of ${name} are sent whole in spite of tool search.`,
        server: name,
        enabled,
        placeIn: () => keyInEntry(entries.placeOf(name), 'alwaysLoad'),
        values: { on: true, off: false },
      }),
    );
  return [toolSearch, ...alwaysLoad];
}
