// A plugin's servers keep their bare names, and their switches stand under the plugin's own table.
// They are laid out here as any other server's, so that one reader and one editor serve both.
import type { Problem, Rule } from '../../../shared/inventory/inventory.ts';
import { memoized } from '../../base/collections.ts';
import { entriesOf, isObject, isString, type JsonObject, valueAt } from '../../base/json.ts';
import type { ConfigFile } from '../../files/config-files.ts';
import { isJsonEdit, type OwnershipRecord } from '../../files/edits/edits.ts';
import { OwnershipList } from '../../files/edits/ownership-list.ts';
import type { JsonPath } from '../../files/jsonc/document.ts';
import type { EditContext, FileEdit, Setup, Site } from '../kit/client.ts';
import { decidingLayer, keysAt, type Layer, merged, setting, sourceOf } from '../kit/config/layers.ts';
import { counts } from '../kit/config/scopes.ts';
import { pick } from '../kit/verify/pick.ts';
import { entryFlaw } from './entry-check.ts';

export interface Plugin {
  /** Its key under `plugins`. */
  id: string;
  /** What its skills' names start with. */
  name: string;
  root: string;
  manifest: ConfigFile;
  offBy: Rule | null;
}

export interface PluginServer {
  name: string;
  /** Its plugin's key under `plugins`. */
  id: string;
  /** What the model is told that plugin is called. */
  title: string;
  file: string;
  entry: JsonObject;
}

/** All that a config can say about a plugin's server. */
const SWITCHES = ['enabled', 'enabled_tools', 'disabled_tools', 'default_tools_approval_mode', 'tools'];

export const MANIFEST_FOLDERS = ['.codex-plugin', '.claude-plugin'];

export function rootOf({ files, paths }: Site, home: string, id: string): string | undefined {
  const [name = '', market = ''] = id.split('@');
  const folder = paths.join(home, 'plugins', 'cache', market, name);
  const versions = files.list(folder).toSorted((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  const version = versions.includes('local') ? 'local' : versions.at(-1);
  return version && paths.join(folder, version);
}

export const manifestIn = ({ files, paths }: Site, root: string): ConfigFile | undefined =>
  MANIFEST_FOLDERS.map((folder) => files.json(paths.join(root, folder, 'plugin.json'))).find(({ exists }) => exists);

function offByOf(layers: readonly Layer[], id: string): Rule | null {
  const path = [
    ['features', 'plugins'],
    ['plugins', id, 'enabled'],
  ].find((keys) => setting(layers, ...keys) === false);
  const layer = path && decidingLayer(layers, ...path);
  return layer ? { ...sourceOf(layer), text: `${path.join('.')} = false` } : null;
}

/** Those that a config names and Codex has installed, on or off. */
export function installedPlugins(site: Site, home: string, layers: readonly Layer[]): Plugin[] {
  if (!counts(site, 'plugin')) return [];
  return keysAt(layers, 'plugins')
    .sort()
    .flatMap((id) => {
      const root = rootOf(site, home, id);
      const manifest = root ? manifestIn(site, root) : undefined;
      if (!root || !manifest?.value) return [];
      const named = valueAt(manifest.value, 'name');
      const name = (isString(named) && named.trim()) || site.paths.basename(root);
      return [{ id, name, root, manifest, offBy: offByOf(layers, id) }];
    });
}

function serversOf(site: Site, { id, name: ownName, root, manifest }: Plugin, problems: Problem[]): PluginServer[] {
  const { resolve } = site.paths;
  const shown = valueAt(manifest.value, 'interface', 'displayName');
  const title = (isString(shown) && shown.trim()) || ownName;
  const declared = valueAt(manifest.value, 'mcpServers') ?? '.mcp.json';
  const file = isString(declared) ? resolve(root, declared) : manifest.path;
  const map = isString(declared) ? site.files.json(file).value : declared;
  return entriesOf(valueAt(map, 'mcpServers') ?? map).flatMap(([name, written]): PluginServer[] => {
    if (!isObject(written)) return [];
    const entry = { ...written, ...(isString(written.cwd) && { cwd: resolve(root, written.cwd) }) };
    const flaw = entryFlaw(entry);
    if (flaw)
      problems.push({
        kind: 'notice',
        file,
        message: `Codex skips the server "${name}": ${flaw}. Update the plugin ${id}.`,
      });
    return flaw ? [] : [{ name, id, title, file, entry }];
  });
}

/** A server in a config wins over a plugin's of the same name, and so does one of a plugin that sorts earlier. */
export function readPlugins(site: Site, home: string, layers: readonly Layer[], problems: Problem[]): PluginServer[] {
  return installedPlugins(site, home, layers)
    .flatMap((plugin) => (plugin.offBy ? [] : serversOf(site, plugin, problems)))
    .filter(
      ({ name }, index, all) =>
        !setting(layers, 'mcp_servers', name) && all.findIndex((other) => other.name === name) === index,
    );
}

/** Each plugin's server becomes a layer beneath the configs, and their switches for it an override. */
export function withPlugins(layers: readonly Layer[], servers: readonly PluginServer[]): Layer[] {
  const overridden = (config: unknown, { name, id }: PluginServer): unknown => {
    const switches = valueAt(config, 'plugins', id, 'mcp_servers', name);
    return switches === undefined ? config : merged(config, { mcp_servers: { [name]: pick(switches, SWITCHES) } });
  };
  return [
    ...servers.map(
      ({ name, file, entry }): Layer => ({ file, scope: 'plugin', value: { mcp_servers: { [name]: entry } } }),
    ),
    ...layers.map((layer) => ({ ...layer, value: servers.reduce(overridden, layer.value) })),
  ];
}

/** Lets an editor of those layers write to the files as they are. */
export function throughPlugins(
  servers: readonly PluginServer[],
  context: EditContext,
  editorOf: Setup['editor'],
): ReturnType<Setup['editor']> {
  if (servers.length === 0) return editorOf(context);
  const pluginOf = ([key, name]: JsonPath): string | undefined =>
    servers.find((server) => key === 'mcp_servers' && server.name === name)?.id;
  const onDisk = (edit: FileEdit): FileEdit => {
    const id = isJsonEdit(edit) && pluginOf(edit.path);
    return id ? { ...edit, path: ['plugins', id, ...edit.path] } : edit;
  };
  const laidOut = (owned: OwnershipRecord): OwnershipRecord =>
    owned.path[0] === 'plugins' && pluginOf(owned.path.slice(2)) ? { ...owned, path: owned.path.slice(2) } : owned;
  const ownershipOf = memoized((file: string) => new OwnershipList(context.ownershipOf(file).all().map(laidOut)));
  const candidatesOf = editorOf({ ...context, ownershipOf });
  const moved = memoized(onDisk);
  return (change) => candidatesOf(change).map((candidate) => ({ ...candidate, edits: candidate.edits.map(moved) }));
}
