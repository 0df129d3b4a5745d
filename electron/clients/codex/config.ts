import type { Problem, Rule, Source } from '../../../shared/inventory/inventory.ts';
import { entriesOf, isObject, stringsOf, valueAt } from '../../base/json.ts';
import { isUtf8Text } from '../../files/encoding.ts';
import type { Site } from '../kit/client.ts';
import { checkoutOf, foldersUp } from '../kit/config/folders.ts';
import { decidingLayer, type Layer, merged, setting } from '../kit/config/layers.ts';
import { brokenFile, misplacedServers, wrongEncoding } from '../kit/config/problems.ts';
import { counts, takesTrustAsGiven } from '../kit/config/scopes.ts';
import { settingProblems } from './config-check.ts';
import { flagLayers, flagsOf } from './flags.ts';
import { codexHome, projectFile, systemFolder, userFile } from './locations.ts';
import { type PluginServer, readPlugins, withPlugins } from './plugins.ts';
import { fixedSettings, requirementProblems } from './requirements.ts';

export interface Config {
  site: Site;
  /** Codex's own folder. */
  home: string;
  /** From the project's root down to the folder in which Codex starts. */
  folders: string[];
  /** The project's `trust_level`. Undefined until the person has said. */
  trust: unknown;
  /** Weakest first. Tables merge key by key, and any other value replaces what is below it. */
  layers: Layer[];
  plugins: PluginServer[];
  /** An administrator's limits. The settings that they fix are also the last of the layers. */
  requirements: Layer;
  problems: Problem[];
}

export const WILL_NOT_START = 'Codex will not start.';

/** `shown` stands for a value that is too long to quote. */
export function ruleAt(layers: readonly Layer[], path: readonly string[], shown?: string): Rule | null {
  const layer = decidingLayer(layers, ...path);
  if (!layer) return null;
  const text = `${path.join('.')} ${shown ?? `= ${JSON.stringify(setting(layers, ...path))}`}`;
  return { file: layer.file, scope: layer.scope, text };
}

/** The rule that sets this key, with dots between its parts, to false. */
export const offByFlag = (layers: readonly Layer[], key: string): Rule | null =>
  setting(layers, ...key.split('.')) === false ? ruleAt(layers, key.split('.')) : null;

/** A path in a config starts from that file's folder. */
export const pathFrom = ({ paths, environment }: Site, file: string, written: string): string =>
  paths.resolve(
    paths.dirname(file),
    written.replace(/^~(?=$|[\\/])/, () => environment.home),
  );

function projectFolders(site: Site, own: readonly Layer[]): string[] {
  const { join } = site.paths;
  const markers = stringsOf(setting(own, 'project_root_markers') ?? ['.git']);
  const root = foldersUp(site).find((folder) => markers.some((marker) => site.files.exists(join(folder, marker))));
  return foldersUp(site, root ?? site.project).reverse();
}

/** The first of these folders that is named decides. Trust in a folder further up does not reach down. */
function trustIn(site: Site, own: readonly Layer[], folder: string, root: string): unknown {
  if (takesTrustAsGiven(site) || flagsOf(site).has('trust')) return 'trusted';
  const spell = (name: string): string => (site.environment.platform === 'win32' ? name.toLowerCase() : name);
  const levels = new Map(
    own.flatMap(({ value }) =>
      entriesOf(valueAt(value, 'projects')).map(([name, table]) => [spell(name), valueAt(table, 'trust_level')]),
    ),
  );
  const checkout = checkoutOf(site);
  const names = [folder, root, checkout?.linked ? checkout.main : root].flatMap((name) => [
    site.files.realPathOf(name),
    name,
  ]);
  return names.map((name) => levels.get(spell(name))).find(Boolean);
}

export function readConfig(site: Site): Config {
  const problems: Problem[] = [];
  const read = (file: string, scope: Source['scope']): Layer[] => {
    if (!counts(site, scope)) return [];
    const { value, error, encoding, hasStrayBytes } = site.files.json(file);
    const misencoded = !isUtf8Text({ encoding, hasStrayBytes });
    if (misencoded) problems.push(wrongEncoding('broken', file, WILL_NOT_START, encoding));
    else if (error) problems.push(brokenFile(file, error, WILL_NOT_START));
    else if (isObject(valueAt(value, 'mcp_servers') ?? {}))
      problems.push(...misplacedServers('Codex', file, value, 'mcp_servers'));
    return [{ file, scope, value: misencoded ? undefined : value }];
  };
  const system = (name: string): Layer[] => read(site.paths.join(systemFolder(site.environment), name), 'managed');

  const home = codexHome(site.environment, site.project);
  const profile = flagsOf(site).last('profile');
  const ownFiles = [userFile(site), ...(profile ? [site.paths.join(home, `${profile}.config.toml`)] : [])];
  const own = [...system('config.toml'), ...ownFiles.flatMap((file) => read(file, 'user'))];
  const folders = projectFolders(site, own);
  const projects = folders.flatMap((folder) => {
    const file = projectFile(site, folder);
    if (site.files.realPathOf(file) === site.files.realPathOf(userFile(site))) return [];
    if (trustIn(site, own, folder, folders[0] ?? folder) === 'trusted') return read(file, 'project');
    const { text, encoding, hasStrayBytes } = site.files.text(file);
    if (!counts(site, 'project') || text === null) return [];
    // Codex reads the text before it asks about trust.
    if (!isUtf8Text({ encoding, hasStrayBytes }))
      problems.push(wrongEncoding('broken', file, WILL_NOT_START, encoding));
    else {
      const message =
        'Codex does not trust this folder, so it skips this file, with its servers and switches, and Tare does not count them. Start Codex here and trust the folder.';
      problems.push({ kind: 'notice', file, message });
    }
    return [];
  });
  const [requirements = { file: '', scope: 'managed', value: undefined }] = system('requirements.toml');
  // On Windows, Codex has dropped this file for its requirements.
  const managed = site.environment.platform === 'win32' ? [] : system('managed_config.toml');
  const configs = [...own, ...projects, ...flagLayers(site), ...managed, ...fixedSettings(requirements)];
  const plugins = readPlugins(site, home, configs, problems);
  const layers = withPlugins(configs, plugins);
  return {
    site,
    home,
    folders,
    trust: trustIn(site, own, site.project, folders[0] ?? site.project),
    layers,
    plugins,
    requirements,
    problems: [
      ...problems,
      ...settingProblems(layers, WILL_NOT_START),
      ...requirementProblems(requirements, WILL_NOT_START),
    ],
  };
}

export const entryPath = (server: string, ...keys: string[]): string[] => ['mcp_servers', server, ...keys];

export const entryIn = (layer: Layer, server: string): unknown => valueAt(layer.value, ...entryPath(server));

export const mergedEntry = (layers: readonly Layer[], server: string): unknown =>
  layers.map((layer) => entryIn(layer, server)).reduce(merged, undefined);
