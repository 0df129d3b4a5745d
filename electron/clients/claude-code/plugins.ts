// Which plugins Claude Code loads, and from where.
import { once } from '../../../shared/base/once.ts';
import type { Problem } from '../../../shared/inventory/inventory.ts';
import { lazy, memoized } from '../../base/collections.ts';
import { entriesOf, isObject, isString, itemsOf, type JsonObject, valueAt } from '../../base/json.ts';
import { checkoutOf, isWithin } from '../kit/config/folders.ts';
import { decidingLayer } from '../kit/config/layers.ts';
import { counts } from '../kit/config/scopes.ts';
import { type Config, isTrusted, readStrict } from './config.ts';
import { manifestFlaw, SERVERS } from './manifest-check.ts';

export interface Plugin {
  id: string;
  name: string;
  /** The folder that `${CLAUDE_PLUGIN_ROOT}` stands for. */
  root: string;
  /** Its own, or else its entry in its marketplace. */
  manifest: unknown;
  /** The file that holds that. */
  file: string;
  /** Its entry in its marketplace, which can add to a manifest of its own. */
  listed?: { file: string; value: unknown };
  /** The project's files decide what it runs. */
  ofProject: boolean;
}

interface Marketplace {
  file: string;
  entries: unknown[];
  /** Set for one on this disk, whose plugins are read in place and need no install. */
  folder?: string;
  ofProject: boolean;
}

/** What this person has fetched or installed. Without it, only the plugins that the project's own files bring are found. */
function ownRecord({ site, locations, problems }: Config, name: string): unknown {
  return counts(site, 'plugin') ? readStrict(site, site.paths.join(locations.plugins, name), problems) : undefined;
}

const INSTALLS = 'installed_plugins.json';

function marketplaceOf(config: Config, name: string): Marketplace | undefined {
  const { site, problems } = config;
  const { dirname, join, resolve } = site.paths;
  const known = valueAt(ownRecord(config, 'known_marketplaces.json'), name);
  const heeded = config.settings.filter(({ scope }) => isTrusted(config) || scope === 'user' || scope === 'managed');
  const layer = decidingLayer(heeded, 'extraKnownMarketplaces', name);
  const source = valueAt(valueAt(layer?.value, 'extraKnownMarketplaces', name) ?? known, 'source');
  const kind = valueAt(source, 'source');
  const isLocal = kind === 'directory' || kind === 'file';
  const written = isLocal ? valueAt(source, 'path') : valueAt(known, 'installLocation');
  if (!isString(written)) return undefined;
  const place = resolve(site.project, written);
  const isFile = kind === 'file' || (kind === 'url' && !site.files.exists(join(place, '.claude-plugin')));
  const file = isFile ? place : join(place, '.claude-plugin', 'marketplace.json');
  return {
    file,
    entries: itemsOf(valueAt(readStrict(site, file, problems), 'plugins')),
    folder: isLocal ? dirname(dirname(file)) : undefined,
    ofProject: isLocal && (layer?.scope === 'project' || layer?.scope === 'local'),
  };
}

/** One that is enabled here and installed only for another project loads too, from the second start. */
function installFolder({ site, locations }: Config, installed: unknown, id: string): string | undefined {
  const installs = [valueAt(installed, 'plugins', id)].flat();
  const here = [undefined, site.project, locations.projectKey];
  const own = installs.find((install) => here.some((project) => project === valueAt(install, 'projectPath')));
  const folder = valueAt(own ?? installs[0], 'installPath');
  return isString(folder) && site.files.list(folder).length > 0 ? folder : undefined;
}

const manifestIn = ({ site }: Config, root: string): string => site.paths.join(root, '.claude-plugin', 'plugin.json');

/** Undefined where it is not sound, which is added to the problems. */
function readManifest({ site, problems }: Config, file: string, listed?: unknown): JsonObject | undefined {
  const manifest = readStrict(site, file, problems);
  if (!isObject(manifest)) return undefined;
  const flaw = manifestFlaw(manifest, listed);
  if (!flaw) return manifest;
  problems.push({
    kind: 'ignored',
    file,
    message: `${flaw}. Until that is mended, Claude Code loads nothing of this plugin.`,
  });
  return undefined;
}

function fromMarketplaces(config: Config, ids: string[]): Plugin[] {
  const { site } = config;
  const { resolve } = site.paths;
  const marketplaces = memoized((name: string) => marketplaceOf(config, name));
  const installed = lazy(() => ownRecord(config, INSTALLS));
  return ids.flatMap((id): Plugin[] => {
    const [name = '', from = ''] = id.split('@');
    const marketplace = marketplaces(from);
    const entry = marketplace?.entries.find((candidate) => valueAt(candidate, 'name') === name);
    if (!marketplace || !isObject(entry)) return [];
    // Of a flawed entry only the name counts, so the plugin is read from its installed copy.
    const listed = SERVERS[1](entry.mcpServers ?? {}) ? entry : { name };
    const { folder, ofProject } = marketplace;
    const root =
      folder && isString(listed.source) ? resolve(folder, listed.source) : installFolder(config, installed(), id);
    if (root === undefined || !site.files.exists(root)) return [];
    const file = manifestIn(config, root);
    if (!site.files.json(file).exists) return [{ id, name, root, manifest: listed, file: marketplace.file, ofProject }];
    const manifest = readManifest(config, file, listed);
    if (!manifest) return [];
    return [
      {
        id,
        name: String(manifest.name),
        root,
        manifest,
        file,
        listed: { file: marketplace.file, value: entry },
        ofProject,
      },
    ];
  });
}

/** A folder among the skills that has a manifest is a plugin. */
function amongSkills(config: Config): Plugin[] {
  const { site, locations } = config;
  const { dirname, join } = site.paths;
  const beside = new Set([
    ...(counts(site, 'plugin') ? [locations.userSettings] : []),
    ...(counts(site, 'project') && isTrusted(config) ? [locations.projectSettings] : []),
  ]);
  return [...beside].flatMap((settings) => {
    const skills = join(dirname(settings), 'skills');
    return site.files.list(skills).flatMap((entry): Plugin[] => {
      const root = join(skills, entry);
      const file = manifestIn(config, root);
      const manifest = site.files.exists(file) ? readManifest(config, file) : undefined;
      const [name, ofProject] = [String(manifest?.name), settings !== locations.userSettings];
      const id = `${name}@skills-dir`;
      return manifest ? [{ id, name, root, manifest, file, ofProject }] : [];
    });
  });
}

/** A plugin loads only together with those that it depends on. */
export function withDependenciesMet(plugins: Plugin[]): Plugin[] {
  const ids = new Set(plugins.map(({ id }) => id));
  const met = plugins.filter(({ id, manifest }) =>
    itemsOf(valueAt(manifest, 'dependencies')).every((dependency) => {
      const [name, from] = isString(dependency)
        ? dependency.split('@')
        : ['name', 'marketplace'].map((key) => valueAt(dependency, key));
      return ids.has(`${name}@${isString(from) && !from.startsWith('^') ? from : id.split('@')[1]}`);
    }),
  );
  return met.length === plugins.length ? met : withDependenciesMet(met);
}

const switchesIn = ({ settings }: Config): Map<string, unknown> =>
  new Map(settings.flatMap((layer) => entriesOf(valueAt(layer.value, 'enabledPlugins'))));

/** With what is wrong in their files. Reading the servers reports that, and nothing else needs to. */
export const pluginReading = once((given: Config): { plugins: Plugin[]; loose: Plugin[]; problems: Problem[] } => {
  const config: Config = { ...given, problems: [] };
  const loose = amongSkills(config);
  return { plugins: enabledPlugins(config, loose), loose, problems: config.problems };
});

/** The plugins that are on. */
export const loadedPlugins = (config: Config): Plugin[] => pluginReading(config).plugins;

/** Those that are off too: named in the settings, installed for this project, or among the skills. The ones that are on come first. */
export const knownPlugins = once((given: Config): Plugin[] => {
  const config: Config = { ...given, problems: [] };
  const { site, locations } = config;
  const { plugins, loose } = pluginReading(given);
  const here = [undefined, site.project, locations.projectKey];
  const installed = entriesOf(valueAt(ownRecord(config, INSTALLS), 'plugins')).filter(([, installs]) =>
    [installs].flat().some((install) => here.some((project) => project === valueAt(install, 'projectPath'))),
  );
  const named = new Set([...switchesIn(config), ...installed].map(([id]) => id));
  const isIdle = (id: string): boolean => !plugins.some((plugin) => plugin.id === id);
  const idle = [...fromMarketplaces(config, [...named].filter(isIdle)), ...loose.filter(({ id }) => isIdle(id))];
  return [...plugins, ...new Map(idle.map((plugin) => [plugin.id, plugin])).values()];
});

/** One among the skills is on unless something says otherwise. */
function enabledPlugins(config: Config, amongSkills: Plugin[]): Plugin[] {
  const { site, locations } = config;
  const { home, platform } = site.environment;
  const switches = switchesIn(config);
  const listed = fromMarketplaces(
    config,
    [...switches].filter(([, on]) => on === true).map(([id]) => id),
  );
  // A name that managed settings speak of, on or off, is not for a folder among the skills to take.
  const locked = config.settings
    .filter(({ scope }) => scope === 'managed')
    .flatMap(({ value }) => entriesOf(valueAt(value, 'enabledPlugins')).map(([id]) => ({ name: id.split('@')[0] })));
  const loose = amongSkills
    .filter(({ id, manifest }) => switches.get(id) ?? valueAt(manifest, 'defaultEnabled') ?? true)
    .filter(
      (plugin, index, all) => ![...locked, ...listed, ...all.slice(0, index)].some(({ name }) => name === plugin.name),
    );
  const checkout = checkoutOf(site)?.root ?? site.project;
  const inCheckout = (root: string): boolean =>
    !isWithin(checkout, home, platform) &&
    !isWithin(locations.plugins, root, platform) &&
    isWithin(checkout, root, platform);
  return withDependenciesMet([...listed, ...loose]).map((plugin) => ({
    ...plugin,
    ofProject: plugin.ofProject || inCheckout(plugin.root),
  }));
}
