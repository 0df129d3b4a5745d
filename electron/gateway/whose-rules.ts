import path from 'node:path';
import type { Environment } from '../base/environment.ts';
import type { Client, Reader, Setup } from '../clients/kit/client.ts';
import { invocationOf } from '../clients/kit/config/invocation.ts';
import { siteIn } from '../clients/kit/config/starting.ts';
import { doubtAbout, UNKNOWN_PROJECT } from '../clients/kit/slim/doubt.ts';
import { homeDoubt } from '../clients/kit/slim/home-doubt.ts';
import { type ConfigFiles, realPathOf } from '../files/config-files.ts';
import type { ServeCommand } from '../slim/entry/command.ts';

/** What the program at the other end calls itself. */
export interface Caller {
  name: string;
  version: string;
}

export interface Finding {
  setup: Setup;
  /** Why these may not be the rules that apply. Null where they are. */
  doubt: string | null;
}

const VERSION = /^[1-9]\d*\.\d+|^0\.[1-9]/;

function callerDoubt(client: Client, { handshake }: Setup, caller: Caller, server: string): string | null {
  const names = [handshake.clientInfo.name, client.otherName ?? []].flat();
  // Some clients add the server's name to their own.
  if (!names.some((name) => caller.name === name || caller.name === `${name}-${server}`)) {
    return `its entry is for ${client.title}, and it was started by ${caller.name ? `"${caller.name}"` : 'a client with no name'}`;
  }
  const isVersionKnown = client.versions.length === 1 || VERSION.test(caller.version);
  return isVersionKnown ? null : `"${caller.version}" does not say which ${client.title} this is`;
}

/** Reads the client's config for the project that the gateway seems to run in, and says whether that is certain. */
export function findRules(
  { client, read }: { client: Client; read: Reader },
  caller: Caller,
  command: ServeCommand,
  { environment, files }: { environment: Environment; files: ConfigFiles },
): Finding {
  const { server, project: given } = command;
  const told = client.projectOf?.(environment) ?? given;
  const project = realPathOf(path.resolve(environment.cwd, told ?? '.'));
  const invocation = invocationOf(client.id, environment, files);
  // The client is running, so a question about trust has had its answer.
  const site = { ...siteIn(environment, project, files), trusted: false, invocation: invocation ?? undefined };
  const version = VERSION.test(caller.version) ? caller.version : (client.versions.at(-1)?.version ?? '');
  const setup = read(site, version);

  const entry = setup.servers.find(({ name }) => name === server);
  // Without its own entry there, or where the client should have told it, the working folder proves nothing.
  const isAdrift =
    told === undefined
      ? !entry?.gateway || (client.projectOf !== undefined && entry.source.scope !== 'project')
      : !files.exists(site.project);
  const doubt =
    callerDoubt(client, setup, caller, server) ??
    (invocation === null ? 'the settings of the session that tare run started cannot be read' : null) ??
    doubtAbout({ client, site, setup }, server, told !== undefined) ??
    (isAdrift ? UNKNOWN_PROJECT : homeDoubt(site, setup, command));
  return { setup, doubt };
}
