import type { Problem, Rule, Scope, Source } from '../../../shared/inventory/inventory.ts';
import type { Variables } from '../../base/environment.ts';
import { stringsOf, valueAt } from '../../base/json.ts';
import { realPathOf } from '../../files/config-files.ts';
import type { Site } from '../kit/client.ts';
import { type Layer, setting } from '../kit/config/layers.ts';
import { misplacedServers } from '../kit/config/problems.ts';
import { counts } from '../kit/config/scopes.ts';
import { ruleIndex } from '../kit/rules/rule-index.ts';
import { type Extension, readExtensions } from './extensions.ts';
import { readJson, WILL_NOT_START } from './json-file.ts';
import { type Locations, locate } from './locations.ts';
import { distrustOf, untrustedNotice } from './trust.ts';
import { type Dotenv, expansionWith, findDotenv } from './variables.ts';

/** A list of names in one file. */
export interface NameList extends Source {
  path: string[];
  items: Item[];
  /** The items with this name. */
  named(name: string): Item[];
  /** Those too, and the ones for some of its arguments, as in `name(git)`. */
  including(name: string): Item[];
}

export interface Item extends Rule {
  path: string[];
  written: string;
  /** With its variables expanded. */
  name: string;
}

export interface Config {
  site: Site;
  locations: Locations;
  /** The settings files, lowest priority first. */
  layers: Layer[];
  /** Those that are active in this project. */
  extensions: Extension[];
  installed: Extension[];
  /** The project folder is the home folder, so there are no project settings. */
  inHome: boolean;
  distrust: Rule | null;
  dotenv: Dotenv | null;
  variables: Variables;
  problems: Problem[];
}

export const settingsFile = ({ locations }: Config, scope: Scope): string =>
  scope === 'user' ? locations.userSettings : locations.projectSettings;

const withoutArguments = (name: string): string => name.split('(', 1)[0] ?? '';

/** The list at `path` in each layer that has one. */
export function listsAt({ site, variables }: Config, layers: readonly Layer[], path: string[]): NameList[] {
  const expand = expansionWith(variables, site.environment.platform).text;
  return layers.flatMap(({ file, scope, value }) => {
    const list = valueAt(value, ...path);
    if (!Array.isArray(list)) return [];
    const items = stringsOf(list).map(
      (written): Item => ({
        file,
        scope,
        path,
        written,
        name: expand(written),
        text: `"${written}" in ${path.join('.')}`,
      }),
    );
    const [named, bare] = [
      ruleIndex(items, ({ name }) => name),
      ruleIndex(items, ({ name }) => withoutArguments(name)),
    ];
    const including = (wanted: string): Item[] =>
      bare(withoutArguments(wanted)).filter(({ name }) => name === wanted || name.startsWith(`${wanted}(`));
    return [{ file, scope, path, items, named, including }];
  });
}

/** For a list that adds up across the settings files. */
export const unionAt = (config: Config, path: string[]): Item[] =>
  listsAt(config, config.layers, path).flatMap(({ items }) => items);

/** For a list that replaces those below it. */
export const winnerAt = (config: Config, path: string[]): NameList | undefined =>
  listsAt(config, config.layers, path).at(-1);

export function readConfig(site: Site): Config {
  const locations = locate(site);
  const problems: Problem[] = [];
  const layer = (file: string, scope: Source['scope']): Layer[] =>
    counts(site, scope)
      ? [{ file, scope, value: readJson(site, file, { comments: true, effect: WILL_NOT_START }, problems) }]
      : [];
  const inHome = realPathOf(site.project) === realPathOf(locations.home);
  const below = [...layer(locations.systemDefaults, 'managed'), ...layer(locations.userSettings, 'user')];
  const project = inHome ? [] : layer(locations.projectSettings, 'project');
  const above = layer(locations.systemSettings, 'managed');

  const checksTrust = setting([...below, ...above], 'security', 'folderTrust', 'enabled') !== false;
  const distrust = distrustOf(site, locations.trustedFolders, checksTrust, problems);
  if (distrust) problems.push(untrustedNotice(distrust));
  const layers = [...below, ...(distrust ? [] : project), ...above];
  problems.push(...layers.flatMap(({ file, value }) => misplacedServers('Gemini CLI', file, value, 'mcpServers')));
  const ignoreLocal = setting(layers, 'advanced', 'ignoreLocalEnv') === true;
  const dotenv = distrust ? null : findDotenv(site, locations.home, ignoreLocal);
  const installed = readExtensions(site, locations.extensions, problems);
  return {
    site,
    locations,
    layers,
    extensions: installed.filter(({ offBy }) => !offBy),
    installed,
    inHome,
    distrust,
    dotenv,
    variables: { ...dotenv?.values, ...site.environment.variables },
    problems,
  };
}
