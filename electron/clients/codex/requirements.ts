// An administrator's `requirements.toml`, which no config can overrule.
import type { Problem, Rule } from '../../../shared/inventory/inventory.ts';
import { entriesOf, isObject, isString, itemsOf, stringsOf, valueAt } from '../../base/json.ts';
import type { Layer } from '../kit/config/layers.ts';

/** Former names of the features that Tare switches. */
const RENAMED: Readonly<Record<string, string>> = { collab: 'multi_agent' };

/** What the file fixes, as a layer that goes above every config. */
export function fixedSettings(requirements: Layer): Layer[] {
  const { value } = requirements;
  const pinned = entriesOf(valueAt(value, 'features') ?? valueAt(value, 'feature_requirements'));
  const features = Object.fromEntries(pinned.map(([name, flag]) => [RENAMED[name] ?? name, flag]));
  // Codex falls back on an allowed mode, and "disabled" is always allowed.
  const modes = valueAt(value, 'allowed_web_search_modes');
  const noSearch = Array.isArray(modes) && modes.every((mode) => mode === 'disabled');
  if (pinned.length === 0 && !noSearch) return [];
  return [{ ...requirements, value: { features, ...(noSearch && { web_search: 'disabled' }) } }];
}

/** Undefined where Rust's syntax is not JavaScript's. */
function compiled(expression: string): RegExp | undefined {
  const [, flags = '', rest = ''] = /^(?:\(\?([is]+)\))?(.*)$/s.exec(expression) ?? [];
  if (/\[:\^?[a-z]+:\]|\\[Az]/.test(rest)) return undefined;
  try {
    return new RegExp(`^(?:${rest})$`, flags);
  } catch {
    return undefined;
  }
}

function matches(matcher: unknown, text: unknown): boolean {
  if (!isString(text)) return false;
  if (isString(matcher)) return matcher === text;
  const [kind, value, expression] = ['match', 'value', 'expression'].map((key) => valueAt(matcher, key));
  if (kind === 'regex') return isString(expression) && (compiled(expression)?.test(text) ?? true);
  return isString(value) && (kind === 'prefix' ? text.startsWith(value) : text === value);
}

/** A bare command allows any arguments. One with matchers needs as many arguments as it has of them. */
function hasIdentity(entry: unknown, identity: unknown): boolean {
  const command = valueAt(identity, 'command');
  if (command === undefined) return matches(valueAt(identity, 'url'), valueAt(entry, 'url'));
  if (isString(command)) return command === valueAt(entry, 'command');
  const [matchers, args] = [itemsOf(valueAt(command, 'args')), stringsOf(valueAt(entry, 'args'))];
  return (
    matches(valueAt(command, 'executable'), valueAt(entry, 'command')) &&
    matchers.length === args.length &&
    matchers.every((matcher, at) => matches(matcher, args[at]))
  );
}

/** The paths of the plugins' own lists. Once there is one, every plugin's server has to be on its plugin's. */
export const pluginLists = ({ value }: Layer): string[][] =>
  entriesOf(valueAt(value, 'plugins'))
    .map(([id]) => ['plugins', id, 'mcp_servers'])
    .filter((path) => isObject(valueAt(value, ...path)));

/** Why Codex may not start a server. `plugin` is the one that brings it, if any. */
export function barOn(requirements: Layer, name: string, entry: unknown, plugin?: string): Rule | null {
  const { file, scope, value } = requirements;
  const general = valueAt(value, 'mcp_servers');
  // An empty list bars the plugins' servers too.
  if (isObject(general) && entriesOf(general).length === 0) return { file, scope, text: 'An empty mcp_servers' };
  if (plugin === undefined ? !isObject(general) : pluginLists(requirements).length === 0) return null;
  const path = plugin === undefined ? ['mcp_servers'] : ['plugins', plugin, 'mcp_servers'];
  const identity = valueAt(value, ...path, name, 'identity');
  if (identity === undefined) return { file, scope, text: `${path.join('.')} without ${JSON.stringify(name)}` };
  const text = `${[...path, name].join('.')}.identity, which allows another command or address,`;
  return hasIdentity(entry, identity) ? null : { file, scope, text };
}

export function requirementProblems(requirements: Layer, effect: string): Problem[] {
  const { file, value } = requirements;
  return [['mcp_servers'], ...pluginLists(requirements)].flatMap((path) =>
    entriesOf(valueAt(value, ...path)).flatMap(([name, item]): Problem[] => {
      const key = [...path, name].join('.');
      const [command, url] = ['command', 'url'].map((part) => valueAt(item, 'identity', part));
      if (command === undefined && url === undefined) {
        const message = `${key} has no identity with a command or a url. ${effect} Ask whoever administers this machine.`;
        return [{ kind: 'broken', file, message }];
      }
      const expressions = [url, ...itemsOf(valueAt(command, 'args'))].map((matcher) => valueAt(matcher, 'expression'));
      const message = `Tare cannot read a regular expression in ${key}, and takes it as met. Run "codex mcp list" to see whether ${name} starts.`;
      return stringsOf(expressions).every(compiled) ? [] : [{ kind: 'notice', file, message }];
    }),
  );
}
