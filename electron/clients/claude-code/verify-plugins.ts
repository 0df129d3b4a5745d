// The copy's plugins: their Markdown, their servers' replays and a manifest of Tare's. They keep their names.
import path from 'node:path';
import { itemId } from '../../../shared/inventory/items.ts';
import type { JsonObject } from '../../base/json.ts';
import type { ServerEntry } from '../kit/client.ts';
import { isWithin } from '../kit/config/folders.ts';
import { mirrored } from '../kit/items/mirror.ts';
import { pick } from '../kit/verify/pick.ts';
import type { Copy, Stage } from '../kit/verify-adapter.ts';
import type { Config } from './config.ts';
import { holdersIn, type Part } from './holders.ts';
import { knownPlugins, loadedPlugins, type Plugin } from './plugins.ts';
import { isOfPlugin } from './servers.ts';

const MARKET = 'replays';
const PARTS: Part[] = ['skills', 'commands', 'agents', 'outputStyles'];

export function entryOf(server: ServerEntry, { replay }: Stage): JsonObject {
  return { ...replay(server.name), ...pick(server, ['alwaysLoad']) };
}

const pluginOf = ({ name }: ServerEntry): string => name.split(':')[1] ?? '';

/** Its Markdown below `root`, and the keys of a manifest that lead there. */
function markdownOf(stage: Stage, plugin: Plugin, root: string): { files: Copy['files']; keys: JsonObject } {
  const { site } = stage;
  const holds = (folder: string, file: string): boolean => isWithin(folder, file, site.environment.platform);
  const placeOf = (file: string): string => path.join(root, path.relative(plugin.root, file));
  const id = itemId({ kind: 'plugin', name: plugin.id });
  const files = mirrored(stage, (file, { parent }) =>
    parent === id && holds(plugin.root, file) ? placeOf(file) : undefined,
  );
  const keys = PARTS.flatMap((part) => {
    const usual = holdersIn(site, { ...plugin, manifest: {}, listed: undefined }, part)[0]?.place;
    const places = holdersIn(site, plugin, part)
      .map(({ place }) => place)
      .filter((place) => Object.keys(files).some((file) => holds(placeOf(place), file)));
    const written = places.map((place) => `./${path.relative(plugin.root, place).replaceAll(path.sep, '/')}`);
    return places.every((place) => place === usual) ? [] : [[part, written]];
  });
  return { files, keys: Object.fromEntries(keys) };
}

/** `folder` is the copy's folder of plugins. */
export function pluginFiles(
  stage: Stage,
  config: Config,
  folder: string,
): { files: Copy['files']; enabledPlugins: JsonObject } {
  const servers = stage.setup.servers.filter(isOfPlugin);
  const market = path.join(folder, 'marketplaces', MARKET);
  const known = knownPlugins(config);
  const plugins = [...new Set([...known.map(({ name }) => name), ...servers.map(pluginOf)])].map((name, index) => ({
    name,
    id: `${name}@${MARKET}`,
    source: `./${index}`,
    root: path.join(market, String(index)),
    original: known.find((plugin) => plugin.name === name),
  }));
  const contents = plugins.map(({ name, root, original }) => {
    const own = servers.filter((server) => pluginOf(server) === name);
    const entries = own.map((server) => [server.name.slice(`plugin:${name}:`.length), entryOf(server, stage)]);
    const markdown = original && markdownOf(stage, original, root);
    const manifest = { name, ...markdown?.keys, mcpServers: Object.fromEntries(entries) };
    return { ...markdown?.files, [path.join(root, '.claude-plugin', 'plugin.json')]: manifest };
  });
  const installs = plugins.map(({ id, root }) => [id, [{ scope: 'user', installPath: root, version: '1.0.0' }]]);
  const files = {
    ...Object.assign({}, ...contents),
    [path.join(folder, 'installed_plugins.json')]: { version: 2, plugins: Object.fromEntries(installs) },
    [path.join(folder, 'known_marketplaces.json')]: {
      [MARKET]: {
        source: { source: 'directory', path: market },
        installLocation: market,
        lastUpdated: new Date().toISOString(),
      },
    },
    [path.join(market, '.claude-plugin', 'marketplace.json')]: {
      name: MARKET,
      owner: { name: 'Tare' },
      plugins: plugins.map(({ name, source }) => ({ name, source })),
    },
  };
  const switches = plugins.map(({ id, original }) => [id, !original || loadedPlugins(config).includes(original)]);
  return { files: plugins.length > 0 ? files : {}, enabledPlugins: Object.fromEntries(switches) };
}
