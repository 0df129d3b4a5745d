import type { Rule } from '../../../shared/inventory/inventory.ts';
import { entriesOf, isString, itemsOf, stringsOf, valueAt } from '../../base/json.ts';
import { decidingLayer, setting, sourceOf } from '../kit/config/layers.ts';
import { counts } from '../kit/config/scopes.ts';
import { type Config, readForeign, readsClaudeFiles } from './config.ts';
import type { Declared } from './declared.ts';

interface Plugin {
  root: string;
  /** Its name where its manifest gives none. */
  name: string;
  ofFolder: boolean;
  /** Claude Code's settings switch it on. */
  enabled?: boolean;
}

export const MANIFESTS = ['plugin.json', '.grok-plugin/plugin.json', '.claude-plugin/plugin.json'];

function installedPlugins(config: Config): Plugin[] {
  const { join } = config.site.paths;
  const registry = readForeign(config, join(config.locations.home, 'installed-plugins', 'registry.json'));
  return entriesOf(valueAt(registry, 'repos')).flatMap(([, repo]) =>
    entriesOf(valueAt(repo, 'plugins')).map(([name, plugin]) => {
      const root = join(...[valueAt(repo, 'path'), valueAt(plugin, 'subdir')].filter(isString));
      return { root, name, ofFolder: false };
    }),
  );
}

function claudePlugins(config: Config): Plugin[] {
  const { environment, project, paths } = config.site;
  const read = (...path: string[]): unknown => readForeign(config, paths.join(environment.home, '.claude', ...path));
  return entriesOf(valueAt(read('plugins', 'installed_plugins.json'), 'plugins')).flatMap(([id, installs]) => {
    const install = itemsOf(installs).find((candidate) => (valueAt(candidate, 'projectPath') ?? project) === project);
    const root = valueAt(install, 'installPath');
    const enabled = readsClaudeFiles(config) && valueAt(read('settings.json'), 'enabledPlugins', id) === true;
    return isString(root) ? [{ root, name: id.replace(/@[^@]*$/, ''), ofFolder: false, enabled }] : [];
  });
}

export function findPlugins(config: Config): Plugin[] {
  const { site, locations } = config;
  const { home } = site.environment;
  const { basename, join, sep } = site.paths;
  const under = (parent: string, ofFolder: boolean): Plugin[] =>
    site.files.list(join(parent, 'plugins')).map((name) => ({ root: join(parent, 'plugins', name), name, ofFolder }));
  const folders = counts(site, 'project') ? locations.folders.filter((folder) => folder !== home) : [];
  const inProject = folders.flatMap((folder) => ['.grok', '.claude'].flatMap((own) => under(join(folder, own), true)));
  if (!counts(site, 'plugin')) return inProject;
  // Grok trusts a listed path only inside the home.
  const listed = stringsOf(setting(config.layers, 'plugins', 'paths')).filter((root) => root.startsWith(home + sep));
  return [
    ...inProject,
    ...under(locations.home, false),
    ...under(join(home, '.claude'), false),
    ...installedPlugins(config),
    ...claudePlugins(config),
    ...listed.map((root) => ({ root, name: basename(root), ofFolder: false })),
  ];
}

export interface KnownPlugin extends Plugin {
  manifestFile: string | undefined;
  manifest: unknown;
  /** The entries of `plugins.disabled` that name it. */
  disabledBy: (Rule & { written: string })[];
  /** It is among those to be loaded, unless it is disabled. */
  isWanted: boolean;
}

/** A list holds names, or ids that end in one. */
const entriesNaming = (list: unknown, name: string): string[] =>
  stringsOf(list).filter((id) => id.split('/').at(-1) === name);

/** Under the names that their manifests give. */
export function knownPlugins(config: Config): KnownPlugin[] {
  const { files, paths } = config.site;
  const disabling = [decidingLayer(config.layers, 'plugins', 'disabled') ?? [], config.project].flat();
  return findPlugins(config).map((plugin) => {
    const manifestFile = MANIFESTS.map((file) => paths.resolve(plugin.root, file)).find((file) => files.exists(file));
    const manifest = manifestFile && readForeign(config, manifestFile);
    const name = [valueAt(manifest, 'name')].find(isString) ?? plugin.name;
    const disabledBy = disabling.flatMap((layer) =>
      entriesNaming(valueAt(layer.value, 'plugins', 'disabled'), name).map((written) => ({
        ...sourceOf(layer),
        written,
        text: `plugins.disabled: "${written}"`,
      })),
    );
    const isWanted = !!plugin.enabled || entriesNaming(setting(config.layers, 'plugins', 'enabled'), name).length > 0;
    return { ...plugin, name, manifestFile, manifest, disabledBy, isWanted };
  });
}

export const isLoaded = ({ isWanted, disabledBy }: KnownPlugin): boolean => isWanted && disabledBy.length === 0;

/** Grok gives a plugin's servers their own names, with no prefix. */
export function pluginServers(config: Config): Declared[] {
  return knownPlugins(config)
    .filter(isLoaded)
    .flatMap(({ name: plugin, root, ofFolder, manifest, manifestFile }) => {
      const declared = valueAt(manifest, 'mcpServers') ?? '.mcp.json';
      const file = isString(declared) ? config.site.paths.resolve(root, declared) : (manifestFile ?? root);
      const servers = isString(declared) ? valueAt(readForeign(config, file), 'mcpServers') : declared;
      const common = { source: { file, scope: 'plugin' }, native: false, ofFolder, pluginRoot: root, plugin } as const;
      return entriesOf(servers).map(([name, entry]): Declared => ({ name, entry, ...common }));
    });
}
