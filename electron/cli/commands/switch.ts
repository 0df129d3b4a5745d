import type { AnySwitch, Change, Switch } from '../../../shared/changes/change.ts';
import { itemChange } from '../../../shared/changes/item.ts';
import { NEW_PROJECTS } from '../../../shared/changes/kind.ts';
import type { Inventory, Server, ToolRef } from '../../../shared/inventory/inventory.ts';
import { ITEM_KINDS, ITEM_LABELS } from '../../../shared/inventory/items.ts';
import type { Environment } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import { stringsOf, valueAt } from '../../base/json.ts';
import type { ConsentOptions } from '../common/consents.ts';
import { loadPriced, openRowlessContext } from '../common/context.ts';
import { exceptedIn, hasMoved, whereKnown, withExceptions } from '../common/exceptions.ts';
import { itemNamed, serverNamed, toolsNamed } from '../common/names.ts';
import type { Options } from '../common/options.ts';
import { writeChanges } from './write.ts';

export type SwitchOptions = Options & ConsentOptions & { builtin?: string[]; except?: string[] };

export const toolChange = ({ server, name }: ToolRef, enabled: boolean): Switch => ({
  kind: 'tool',
  server,
  name,
  enabled,
});

function wholeServer(inventory: Inventory, server: Server, enabled: boolean): Change[] {
  const change: Change = { kind: 'server', name: server.name, enabled };
  if (!enabled || !server.enabled) return [change];
  // For a server that is on already, the wish is for all its tools.
  const left = inventory.tools.filter(
    (tool) => tool.server === server.name && (!tool.enabled || server.arrived.includes(tool.name)),
  );
  return [change, ...left.map((tool) => toolChange(tool, true))];
}

/** `tare off` and `tare on`. */
export async function switchTo(
  environment: Environment,
  options: SwitchOptions,
  names: string[],
  enabled: boolean,
): Promise<number> {
  const [serverName, ...toolNames] = names;
  const items = ITEM_KINDS.flatMap((kind) =>
    stringsOf(valueAt(options, ITEM_LABELS[kind].flag)).map((name) => ({ kind, name })),
  );
  if (serverName === undefined && !options.builtin && items.length === 0) {
    throw new TareError(
      'usage',
      `Name a server, built-ins with --builtin, or items with --skill and the like. See: tare ${enabled ? 'on' : 'off'} --help`,
    );
  }
  if (options.except && (options.scope ?? 'user') !== 'user')
    throw new TareError('usage', '--except makes exceptions to your default, so it goes with --scope user.');
  const opened = await openRowlessContext(environment, options);
  const excepted = options.except && exceptedIn(opened, options.except);
  const isOneServer = names.length === 1 && !options.builtin && items.length === 0;
  const mayTravel = enabled && isOneServer && options.scope !== 'project' && hasMoved(opened, serverName ?? '');
  const context = excepted || mayTravel ? await whereKnown(opened, serverName, excepted ?? []) : opened;
  const priced = await loadPriced(context, names.slice(0, 1));
  const { inventory } = priced;
  const server = serverName === undefined ? null : serverNamed(inventory, serverName);
  const tools = [
    ...(server ? toolsNamed(inventory, server, toolNames) : []),
    ...toolsNamed(inventory, null, options.builtin ?? []),
  ];
  const named = [...new Set(items.map(({ kind, name }) => itemNamed(inventory, kind, name, environment.cwd)))];
  if (excepted) {
    const subjects: AnySwitch[] = [
      ...(server && toolNames.length === 0 ? [{ kind: 'server', name: server.name, enabled } as const] : []),
      ...tools.map((tool) => toolChange(tool, enabled)),
      ...named.map((item) => itemChange(item, enabled)),
    ];
    return writeChanges(context, priced, await withExceptions(context, subjects, excepted), options);
  }
  // No rule is against a server that has moved. Its entry has to come to this project, or back to the user scope.
  const isLocal = server?.source.scope === 'local' && server.shadows.every(({ scope }) => scope !== 'user');
  if (server && mayTravel && (context !== opened || (options.scope === 'user' && isLocal && server.enabled))) {
    const project = options.scope === 'user' ? NEW_PROJECTS : opened.target.project;
    return writeChanges(
      opened,
      await loadPriced(opened),
      [{ kind: 'server', name: server.name, enabled, project }],
      options,
    );
  }
  const heldByServer = enabled && server?.offBy && !server.starts && toolNames.length > 0;
  if (heldByServer && tools.every((tool) => !priced.setup.verdict(tool).offBy)) {
    const place = `${server.offBy?.text} in ${server.offBy?.file}`;
    throw new TareError(
      'refused',
      `No rule is against that: the whole server is off, by ${place}. Use: tare on ${server.name}, or tare only.`,
    );
  }
  const refused = enabled
    ? tools.map((tool) => ({ tool, ...priced.setup.verdict(tool) })).find(({ offBy, refusedBy }) => refusedBy && !offBy)
    : undefined;
  if (refused?.refusedBy) {
    const { text, file } = refused.refusedBy;
    throw new TareError(
      'refused',
      `${refused.tool.name} is sent already, but ${text} in ${file} has every call refused. Change it there.`,
    );
  }
  const changes = [
    ...(server && toolNames.length === 0 ? wholeServer(inventory, server, enabled) : []),
    ...tools.map((tool) => toolChange(tool, enabled)),
    ...named.map((item) => itemChange(item, enabled)),
  ];
  return writeChanges(context, priced, changes, options);
}
