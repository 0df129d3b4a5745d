// What a plugin can do without leaving a use in any transcript.
import { valueAt } from '../../../base/json.ts';
import type { Config } from '../config.ts';
import type { Plugin } from '../plugins.ts';
import { hookLayersOf } from './hook-files.ts';

/** Each with its key in a manifest, and its usual place. */
const PARTS = [
  ['a language server', 'lspServers', '.lsp.json'],
  ['programs', 'bin', 'bin'],
  ['monitors', 'monitors', 'monitors'],
  ['output styles', 'outputStyles', 'output-styles'],
  ['themes', 'themes', 'themes'],
  ['workflows', 'workflows', 'workflows'],
  ['settings', 'settings', 'settings.json'],
  ['channels', 'channels', null],
] as const;

export function unrecordedIn(config: Config, plugin: Plugin): string[] {
  const names = config.site.files.list(plugin.root);
  const holders = [plugin.manifest, plugin.listed?.value].flatMap((holder) => [
    holder,
    valueAt(holder, 'experimental'),
  ]);
  const parts = PARTS.filter(
    ([, key, place]) => (place !== null && names.includes(place)) || holders.some((holder) => valueAt(holder, key)),
  );
  return [...(hookLayersOf(config, plugin).length > 0 ? ['hooks'] : []), ...parts.map(([words]) => words)];
}
