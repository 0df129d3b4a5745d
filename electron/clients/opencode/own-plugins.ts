// OpenCode 2 is made of plugins, and `plugins: ["-ID"]` takes one away with all that it brings. Release 1 has none such.
import type { Rule } from '../../../shared/inventory/inventory.ts';
import { isString, itemsOf, valueAt } from '../../base/json.ts';
import type { Layer } from '../kit/config/layers.ts';
import type { Config } from './config.ts';

/** In the order in which one file's lists count. */
export const PLUGIN_KEYS = ['plugin', 'plugins'];

/** Starts the servers of every config. */
export const SERVERS_PLUGIN = 'opencode.config.mcp';
/** Gives agents the configs' permissions. */
export const RULES_PLUGIN = 'opencode.config.agent';

/** The plugin that brings a built-in. `execute` has none. */
export function pluginOfTool(name: string): string | undefined {
  if (name === 'execute') return undefined;
  if (!name.startsWith('opencode_')) return `opencode.tool.${name}`;
  return name.includes('_mcp_resource') ? 'opencode.tools.mcp-resources' : 'opencode.tools';
}

const selects = (target: string, id: string): boolean =>
  target === '*' || (target.endsWith('.*') ? id.startsWith(target.slice(0, -1)) : target === id);

/** The item that takes a plugin away, unless a later one names it again. */
export function removalOf({ major, layers }: Config, id: string | undefined): Rule | null {
  if (major === 1 || id === undefined) return null;
  let removal: Rule | null = null;
  for (const { file, scope, value } of layers)
    for (const key of PLUGIN_KEYS)
      for (const item of itemsOf(valueAt(value, key))) {
        const target = isString(item) ? item : valueAt(item, 'package');
        if (!isString(target)) continue;
        if (selects(target, id)) removal = null;
        else if (isString(item) && item.startsWith('-') && selects(item.slice(1), id))
          removal = { file, scope, text: `${key}: ${JSON.stringify(item)}` };
      }
  return removal;
}

/** A file's items that only switch OpenCode's own plugins, and so load no code. */
export const ownPluginItems = ({ value }: Layer): string[] =>
  PLUGIN_KEYS.flatMap((key) => itemsOf(valueAt(value, key)))
    .map((item) => valueAt(item, 'package') ?? item)
    .filter(isString)
    .filter((target) => /^-?(?:\*|opencode\.[\w.*-]+)$/.test(target));
