import type { Rule, Scope, Source } from '../../../shared/inventory/inventory.ts';
import { isString, itemsOf, valueAt } from '../../base/json.ts';
import { sameJson } from '../../files/edits/edits.ts';
import type { Launch } from '../../mcp/protocol/listing.ts';
import type { CandidateEdit, FileEdit } from '../kit/client.ts';
import { matchesGlob, sanitise } from '../kit/rules/names.ts';
import { type Config, restriction, settingsFile } from './config.ts';

/** Something that keeps a server from starting. */
export interface Blocker extends Rule {
  /** The list item to remove. Null where removing one would not be the way. */
  item: { path: string[]; value: unknown } | null;
}

export const DISABLED = 'disabledMcpServers';

export const disabledPath = (config: Config): string[] => ['projects', config.projectKey, DISABLED];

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

/** The server's name in one of this project's lists in `.claude.json`. */
function listedInState({ locations, projectKey, projectState }: Config, key: string, name: string): Blocker[] {
  const state = { projects: { [projectKey]: projectState } };
  return listed(
    { file: locations.state, scope: 'local' },
    state,
    ['projects', projectKey, key],
    (item) => item === name,
  );
}

const MATCHERS = ['serverName', 'serverCommand', 'serverUrl'];

/** Claude Code skips an item that describes a server in more than one way. */
const isMatcher = (item: unknown): boolean => MATCHERS.filter((key) => valueAt(item, key) !== undefined).length === 1;

export function describes(item: unknown, name: string, launch: Launch): boolean {
  if (!isMatcher(item)) return false;
  if (valueAt(item, 'serverName') === name) return true;
  if (launch.transport === 'stdio') return sameJson(valueAt(item, 'serverCommand'), [launch.command, ...launch.args]);
  const url = valueAt(item, 'serverUrl');
  return isString(url) && matchesGlob(url, launch.url, false);
}

/** The allow lists of all files count as one. */
function notAllowed(config: Config, name: string, launch: Launch): Blocker[] {
  const managedOnly = restriction(config, 'allowManagedMcpServersOnly');
  const lists = config.settings.filter(({ scope, value }) => {
    const list = valueAt(value, 'allowedMcpServers');
    // A managed list that is malformed allows nothing.
    return scope === 'managed' ? list !== undefined && list !== null : !managedOnly && Array.isArray(list);
  });
  const items = lists.flatMap(({ value }) => itemsOf(valueAt(value, 'allowedMcpServers'))).filter(isMatcher);
  const key = launch.transport === 'stdio' ? 'serverCommand' : 'serverUrl';
  const exact = items.filter((item) => valueAt(item, key) !== undefined);
  // Names count only while no command or URL is listed, and only those that need no sanitising.
  const byName = exact.length === 0 && name === sanitise(name);
  if ((byName ? items : exact).some((item) => describes(item, name, launch))) return [];
  const text = `allowedMcpServers, which does not list ${exact.length > 0 ? `its ${key}` : 'it'}`;
  return lists.slice(-1).map(({ file, scope }) => ({ file, scope, text, item: null }));
}

/** The lists that turn down a server from `.mcp.json`. Another of the same name then takes its place. */
export function rejections(config: Config, name: string): Blocker[] {
  const isName = (item: unknown): boolean => item === name;
  const key = 'disabledMcpjsonServers';
  return [
    ...config.settings.flatMap(({ file, scope, value }): Blocker[] =>
      // One name may stand in place of the list.
      isName(valueAt(value, key))
        ? [{ file, scope, text: `${key}: ${JSON.stringify(name)}`, item: null }]
        : listed({ file, scope }, value, [key], isName),
    ),
    ...listedInState(config, key, name),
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

/** For a server that has no entry, and so only a name. */
export function blockersByName(config: Config, name: string): Blocker[] {
  const matches = (item: unknown): boolean => isMatcher(item) && valueAt(item, 'serverName') === name;
  return [
    ...config.settings.toReversed().flatMap((layer) => listed(layer, layer.value, ['deniedMcpServers'], matches)),
    ...listedInState(config, DISABLED, name),
  ];
}

/** What takes them all away, if that can be done. */
export function liftingOf(blockers: readonly Blocker[]): CandidateEdit[] {
  const edits = blockers.flatMap(({ file, item }): FileEdit[] => (item ? [{ file, op: 'drop', ...item }] : []));
  return blockers.every(({ item }) => item) ? [{ edits, touches: blockers }] : [];
}

/** For this project alone it is the list that Claude Code's own /mcp menu edits, so that it can be switched back there too. */
export const serverOffEdit = (config: Config, scope: Scope, name: string): FileEdit =>
  scope === 'local'
    ? { file: config.locations.state, op: 'add', path: disabledPath(config), value: name }
    : { file: settingsFile(config, scope), op: 'add', path: ['deniedMcpServers'], value: { serverName: name } };

export function blockersOf(config: Config, name: string, source: Source, launch: Launch): Blocker[] {
  const matches = (item: unknown): boolean => describes(item, name, launch);
  // A project's files have no say over a managed server.
  const heeded = config.settings.filter(
    ({ scope }) => source.scope !== 'managed' || scope === 'user' || scope === 'managed',
  );
  return [
    ...heeded.toReversed().flatMap((layer) => listed(layer, layer.value, ['deniedMcpServers'], matches)),
    // A managed server needs no place on an allow list.
    ...(source.scope === 'managed' ? [] : notAllowed(config, name, launch)),
    ...listedInState(config, DISABLED, name),
  ];
}
