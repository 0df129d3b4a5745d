import type { Change } from '../../shared/draft.ts';
import type { Inventory, Server, ToolRef } from '../../shared/inventory.ts';
import type { Environment } from '../environment.ts';
import { TareError } from '../errors.ts';
import type { ConsentOptions } from './consents.ts';
import { loadSnapshot, openRowlessContext } from './context.ts';
import { serverNamed, toolsNamed } from './names.ts';
import type { Options } from './options.ts';
import { writeChanges } from './write.ts';

export type SwitchOptions = Options & ConsentOptions & { builtin?: string[] };

export const toolChange = ({ server, name }: ToolRef, enabled: boolean): Change => ({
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
  enabled: boolean,
  names: string[],
  options: SwitchOptions,
): Promise<number> {
  const [serverName, ...toolNames] = names;
  if (serverName === undefined && !options.builtin) {
    throw new TareError(
      'usage',
      `Name a server, or built-ins with --builtin. See: tare ${enabled ? 'on' : 'off'} --help`,
    );
  }
  const context = await openRowlessContext(environment, options);
  const snapshot = await loadSnapshot(context, names.slice(0, 1));
  const { inventory } = snapshot;
  const server = serverName === undefined ? null : serverNamed(inventory, serverName);
  const tools = [
    ...(server ? toolsNamed(inventory, server, toolNames) : []),
    ...toolsNamed(inventory, null, options.builtin ?? []),
  ];
  const heldByServer = enabled && server?.offBy && !server.starts && toolNames.length > 0;
  if (heldByServer && tools.every((tool) => !snapshot.setup.verdict(tool).offBy)) {
    const place = `${server.offBy?.text} in ${server.offBy?.file}`;
    throw new TareError(
      'refused',
      `No rule is against that: the whole server is off, by ${place}. Use: tare on ${server.name}, or tare only.`,
    );
  }
  const refused = enabled
    ? tools
        .map((tool) => ({ tool, ...snapshot.setup.verdict(tool) }))
        .find(({ offBy, refusedBy }) => refusedBy && !offBy)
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
  ];
  return writeChanges(context, snapshot, changes, options);
}
