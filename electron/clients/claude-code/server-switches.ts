import type { Rule, Source } from '../../../shared/inventory.ts';
import { sameJson } from '../../files/edits.ts';
import { isString, itemsOf, valueAt } from '../../json.ts';
import type { Launch } from '../../servers/listing.ts';
import { matchesGlob } from '../names.ts';
import type { Config } from './config.ts';

/** Something that keeps a server from starting. */
export interface Blocker extends Rule {
  /** The list item to remove. Null where removing one would not be the way. */
  item: { path: string[]; value: unknown } | null;
}

export const disabledPath = (config: Config): string[] => ['projects', config.projectKey, 'disabledMcpServers'];

function listed(source: Source, root: unknown, path: string[], matches: (item: unknown) => boolean): Blocker[] {
  return itemsOf(valueAt(root, ...path))
    .filter(matches)
    .map((value) => ({
      file: source.file,
      scope: source.scope,
      text: `${path.at(-1)}: ${JSON.stringify(value)}`,
      item: { path, value },
    }));
}

function describes(item: unknown, name: string, launch: Launch): boolean {
  if (valueAt(item, 'serverName') === name) return true;
  if (launch.transport === 'stdio') return sameJson(valueAt(item, 'serverCommand'), [launch.command, ...launch.args]);
  const url = valueAt(item, 'serverUrl');
  return isString(url) && matchesGlob(url, launch.url, false);
}

/** The lists that turn down a server from `.mcp.json`. Another of the same name then takes its place. */
export function rejections(config: Config, name: string): Blocker[] {
  const isName = (item: unknown): boolean => item === name;
  const inState = ['projects', config.projectKey, 'disabledMcpjsonServers'];
  return [
    ...config.settings.flatMap((layer) => listed(layer, layer.value, ['disabledMcpjsonServers'], isName)),
    ...listed({ file: config.locations.state, scope: 'local' }, config.state, inState, isName),
  ];
}

export function isApproved(config: Config, name: string): boolean {
  const folderTrusted = valueAt(config.projectState, 'hasTrustDialogAccepted') === true;
  const layers = config.settings.filter(({ scope }) => folderTrusted || scope === 'user' || scope === 'managed');
  return [...layers.map((layer) => layer.value), config.projectState].some(
    (value) =>
      valueAt(value, 'enableAllProjectMcpServers') === true ||
      itemsOf(valueAt(value, 'enabledMcpjsonServers')).includes(name),
  );
}

export function blockersOf(config: Config, name: string, source: Source, launch: Launch): Blocker[] {
  const matches = (item: unknown): boolean => describes(item, name, launch);
  // Only managed settings have a say over managed servers.
  const layers = config.settings.filter((layer) => source.scope !== 'managed' || layer.scope === 'managed');
  const allowLists = layers.filter((layer) => Array.isArray(valueAt(layer.value, 'allowedMcpServers')));
  const allowed = allowLists.some((layer) => itemsOf(valueAt(layer.value, 'allowedMcpServers')).some(matches));
  return [
    ...layers.toReversed().flatMap((layer) => listed(layer, layer.value, ['deniedMcpServers'], matches)),
    ...(allowed ? [] : allowLists.slice(-1)).map(
      ({ file, scope }): Blocker => ({ file, scope, text: 'allowedMcpServers, which does not list it', item: null }),
    ),
    ...listed(
      { file: config.locations.state, scope: 'local' },
      config.state,
      disabledPath(config),
      (item) => item === name,
    ),
  ];
}
