import { entriesOf, isObject, isString, valueAt } from '../../base/json.ts';
import { setting } from '../kit/config/layers.ts';
import { type Config, readStrict } from './config.ts';
import { type Plugin, pluginReading } from './plugins.ts';

export interface PluginServer {
  name: string;
  plugin: string;
  file: string;
  entry: unknown;
  /** What its entry can name beside the environment's variables. */
  variables: Record<string, string>;
  ofProject: boolean;
}

export const OPTION = 'user_config.';

/** A project's settings have no say here. A sensitive option stays unset: it is among Claude Code's credentials. */
function optionsOf({ settings }: Config, { id, manifest }: Plugin): [string, string][] {
  const own = settings.filter(({ scope }) => scope === 'user' || scope === 'managed');
  return entriesOf(valueAt(manifest, 'userConfig')).flatMap(([key, option]) => {
    const needed = valueAt(option, 'required') || valueAt(option, 'sensitive');
    const value =
      setting(own, 'pluginConfigs', id, 'options', key) ?? valueAt(option, 'default') ?? (needed ? undefined : '');
    return value === undefined ? [] : [[OPTION + key, String(value)]];
  });
}

function variablesOf(config: Config, plugin: Plugin): Record<string, string> {
  const { site, locations } = config;
  const data = site.paths.join(locations.plugins, 'data', plugin.id.replace(/[^\w-]/g, '-'));
  return {
    CLAUDE_PLUGIN_ROOT: plugin.root,
    CLAUDE_PLUGIN_DATA: data,
    CLAUDE_PROJECT_DIR: site.project,
    ...Object.fromEntries(optionsOf(config, plugin)),
  };
}

/** An option that the entry uses, and that has no value anywhere. A plugin with no options keeps the text as it is. */
function unsetOption(entry: unknown, { manifest }: Plugin, variables: Record<string, string>): string | undefined {
  const options = valueAt(manifest, 'userConfig');
  if (options === undefined) return undefined;
  return [...JSON.stringify(entry).matchAll(/\$\{user_config\.(\w+)\}/g)]
    .map(([, key = '']) => key)
    .find((key) => variables[OPTION + key] === undefined && !valueAt(options, key, 'sensitive'));
}

function serversOf(config: Config, plugin: Plugin): PluginServer[] {
  const { site, problems } = config;
  const { root, manifest, ofProject } = plugin;
  const variables = variablesOf(config, plugin);
  const servers = new Map<string, PluginServer>();
  for (const declared of ['.mcp.json', valueAt(manifest, 'mcpServers') ?? []].flat()) {
    if (isString(declared) && !declared.endsWith('.json')) {
      const message = `Tare cannot open the bundle ${declared}, so its server is in no total. Run /context in Claude Code to see its cost.`;
      problems.push({ kind: 'notice', file: plugin.file, message });
      continue;
    }
    const file = isString(declared) ? site.paths.resolve(root, declared) : plugin.file;
    const map = isString(declared) ? readStrict(site, file, problems) : declared;
    // A plugin's file may leave out the "mcpServers" wrapper.
    for (const [key, entry] of entriesOf(valueAt(map, 'mcpServers') ?? map)) {
      const name = `plugin:${plugin.name}:${key}`;
      if (isObject(entry)) servers.set(key, { name, plugin: plugin.id, file, entry, variables, ofProject });
    }
  }
  return [...servers.values()].filter(({ name, file, entry }) => {
    const unset = unsetOption(entry, plugin, variables);
    const message = `Claude Code skips the server "${name}": its option ${unset} has no value. Set it under /plugin in Claude Code.`;
    if (unset) problems.push({ kind: 'notice', file, message });
    return !unset;
  });
}

/** For a plugin that is off, whose servers are in no inventory. One in a bundle shows only as a problem. */
export function bringsServers(config: Config, plugin: Plugin): boolean {
  const problems: Config['problems'] = [];
  return serversOf({ ...config, problems }, plugin).length + problems.length > 0;
}

export function readPluginServers(config: Config): PluginServer[] {
  const { plugins, problems } = pluginReading(config);
  config.problems.push(...problems);
  return plugins.flatMap((plugin) => serversOf(config, plugin));
}
