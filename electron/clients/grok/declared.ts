import type { Source } from '../../../shared/inventory/inventory.ts';
import { entriesOf, valueAt } from '../../base/json.ts';
import { type Layer, merged, sourceOf } from '../kit/config/layers.ts';
import { misplacedServers } from '../kit/config/problems.ts';
import { counts } from '../kit/config/scopes.ts';
import { type Config, flag, readForeign, readsClaudeFiles } from './config.ts';
import { pluginServers } from './plugins.ts';

/** One server's entry in one place. */
export interface Declared {
  name: string;
  source: Source;
  entry: unknown;
  /** It stands in one of Grok's own config files. */
  native: boolean;
  /** It belongs to this folder, so it needs the folder's trust. */
  ofFolder: boolean;
  plugin?: string;
  pluginRoot?: string;
}

function fromLayers(layers: Layer[]): Declared[] {
  const byName = new Map<string, Declared>();
  for (const layer of layers) {
    for (const [name, own] of entriesOf(valueAt(layer.value, 'mcp_servers'))) {
      const earlier = byName.get(name);
      const defines = (valueAt(own, 'command') ?? valueAt(own, 'url')) !== undefined;
      const source = earlier && !defines ? earlier.source : sourceOf(layer);
      const ofFolder = layer.scope === 'project';
      byName.set(name, { name, source, entry: merged(earlier?.entry, own), native: true, ofFolder });
    }
  }
  return [...byName.values()];
}

function fromOtherClients(config: Config): Declared[] {
  const { site, locations } = config;
  const { join } = site.paths;
  const { home } = site.environment;
  const from = (file: string, scope: Source['scope'], ...path: string[]): Declared[] => {
    const holder = counts(site, scope) ? valueAt(readForeign(config, file), ...path) : undefined;
    if (file.endsWith('mcp.json')) config.problems.push(...misplacedServers('Grok', file, holder, 'mcpServers'));
    const entries = valueAt(holder, 'mcpServers');
    const common = { source: { file, scope }, native: false, ofFolder: scope !== 'user' };
    return entriesOf(entries).map(([name, entry]) => ({ name, entry, ...common }));
  };
  const scans = (vendor: string): boolean =>
    flag(config, ['compat', vendor, 'mcps'], `GROK_${vendor.toUpperCase()}_MCPS_ENABLED`)?.value !== false;
  const claude = join(home, '.claude.json');
  const cursor = (folder: string): string => join(folder, '.cursor', 'mcp.json');
  return [
    ...(readsClaudeFiles(config) && scans('claude')
      ? [...from(claude, 'local', 'projects', site.project), ...from(claude, 'user')]
      : []),
    ...(scans('cursor') && site.project !== home ? from(cursor(site.project), 'project') : []),
    ...(scans('cursor') ? from(cursor(home), 'user') : []),
    ...(readsClaudeFiles(config)
      ? locations.folders.flatMap((folder) => from(join(folder, '.mcp.json'), 'project'))
      : []),
  ];
}

/** Highest priority first. A project's entry replaces another whole. */
export function declaredServers(config: Config): Declared[] {
  return [
    ...config.project.flatMap((layer) => fromLayers([layer])),
    ...fromLayers(config.layers),
    ...fromOtherClients(config),
    ...pluginServers(config),
  ];
}
