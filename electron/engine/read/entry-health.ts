// Whether the entry that starts a server's gateway works, and why not.

import fs from 'node:fs';
import path from 'node:path';
import type { Problem, SignIn } from '../../../shared/inventory/inventory.ts';
import { hidesNames } from '../../../shared/inventory/slim-settings.ts';
import type { Environment } from '../../base/environment.ts';
import { findProgram } from '../../base/processes/programs.ts';
import type { ServerEntry, Setup, Site } from '../../clients/kit/client.ts';
import { listingKey } from '../../mcp/cache.ts';
import { serverVariables } from '../../mcp/channels/server-process.ts';
import { inheritedBy } from '../../mcp/network/reach.ts';
import type { Attempt, Through } from '../../mcp/pool.ts';
import type { Handshake } from '../../mcp/protocol/listing.ts';
import { NO_GATEWAY, serveArguments } from '../../slim/entry/command.ts';

/** How to list through a server's entry. A switch or an edit inside it leaves the key as it is. */
export function throughEntry(
  { gateway, gatewayLaunch: launch }: ServerEntry,
  handshake: Handshake,
): Through | undefined {
  if (!gateway || !launch) return undefined;
  const args = [...serveArguments({ ...gateway, settings: NO_GATEWAY }), ...gateway.behind];
  return { key: listingKey({ ...launch, args }, handshake), launch };
}

const word = (name: string): string => (/^[\w.-]+$/.test(name) ? name : JSON.stringify(name));

const rewriting = ({ name, gateway }: ServerEntry): string =>
  `Switch Slim off and on again, or run: tare slim ${word(name)} --mode ${gateway?.settings.mode}`;

/** Why the client would find no program for the gateway, if so. */
export function missingProgram(entry: ServerEntry, { platform }: Environment): string | undefined {
  const { gatewayLaunch: launch, reach } = entry;
  if (!launch) return undefined;
  const { command } = launch;
  if (path.basename(command) !== command)
    return fs.existsSync(command) ? undefined : `Tare's launcher ${command} is missing. ${rewriting(entry)}`;
  const variables = serverVariables(launch, { platform, variables: inheritedBy(reach) });
  if (findProgram(command, { platform, variables })) return undefined;
  return Object.keys(launch.env).some((name) => /^PATH$/i.test(name))
    ? `\`${command}\` is not on the PATH that its entry sets. ${rewriting(entry)}`
    : `\`${command}\` is not on the PATH. Put it there, or do without Slim for this server.`;
}

/** What can be said against each gateway's entry without starting it. */
export const entryProblems = ({ environment }: Site, { servers }: Setup): Problem[] =>
  servers.flatMap((entry): Problem[] => {
    const { name, gateway, starts, source } = entry;
    if (!gateway || !starts) return [];
    const missing = missingProgram(entry, environment);
    const doubt = hidesNames(gateway.settings.mode) && gateway.homeDoubt;
    const message = missing
      ? `The client gets no tools from ${name}: ${missing}`
      : doubt && `The tools of ${name} are brief, since ${doubt}. ${rewriting(entry)}`;
    return message ? [{ kind: 'notice', file: source.file, message }] : [];
  });

export const inMemoryOnly = (name: string): string =>
  `Its sign-in is only in Tare's memory, where the gateway cannot get at it. Keep it in a private file: in Tools › Servers, or with tare sign-in ${word(name)} --token-file`;

/** A slimmed server is connected only if its entry lists too. The server's own failure says more than the entry's. */
export function withEntry(
  entry: ServerEntry,
  [direct, through]: (Attempt | undefined)[],
  signIn: SignIn | null,
  environment: Environment,
): Attempt | undefined {
  if (direct?.outcome !== 'listed' || through?.outcome === 'listed') return direct;
  if (through?.outcome !== 'failed') return undefined;
  const cause =
    missingProgram(entry, environment) ??
    (signIn?.keptIn === 'memory' ? inMemoryOnly(entry.name) : through.failure.message);
  const message = `The server answers, but not through its entry in ${entry.source.file}. ${cause}`;
  return { outcome: 'failed', failure: { ...through.failure, message } };
}
