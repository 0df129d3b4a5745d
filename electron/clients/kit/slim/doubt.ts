// Whether the gateway can tell whose rules apply. It asks this as it starts, and Tare asks it for the figures.

import { valueAt } from '../../../base/json.ts';
import { realPathOf } from '../../../files/config-files.ts';
import type { ServeCommand } from '../../../slim/entry/command.ts';
import type { Client, ServerEntry, Setup, Site } from '../client.ts';
import { movedHomeDoubt } from './home-doubt.ts';

/** One client's config, as it was read for one project. */
export interface Reading {
  client: Client;
  site: Site;
  setup: Setup;
}

export const UNKNOWN_PROJECT = 'the gateway cannot tell which project it was started for';

function hasProjects({ client, site }: Reading): boolean {
  const elsewhere = { ...site, project: `${site.project}-elsewhere` };
  return client.configFiles(site).join() !== client.configFiles(elsewhere).join();
}

/** A client starts a server in its project, unless the entry names another folder. */
function startsInProject({ site, setup }: Reading, entry: ServerEntry | undefined): boolean {
  const place = entry && setup.entries.placeOf(entry.name);
  if (!place) return false;
  if (valueAt(site.files.json(place.file).value, ...place.path, 'cwd') !== undefined) return false;
  const project = realPathOf(site.project);
  // Where an editor has no folder to start it in, it takes the home.
  if (setup.switchesThroughGateway && project === realPathOf(site.environment.home)) return false;
  // An entry may be merged from several files.
  return entry.launch.transport !== 'stdio' || realPathOf(entry.launch.cwd) === project;
}

function faultyFile({ site, setup }: Reading): string | undefined {
  const broken = setup.problems.find(({ kind }) => kind === 'broken')?.file;
  return broken ?? site.files.parsedFiles().find((file) => file.unreadable)?.path;
}

/** Rules go by an entry's own name, and a gateway knows only the one in its arguments. */
function namesakeOf({ setup }: Reading, server: string): ServerEntry | undefined {
  return setup.servers.find(({ name, gateway, starts }) => starts && name !== server && gateway?.server === server);
}

/** Why this reading may not be the one that applies. `isTold`: the gateway is given its project. */
export function doubtAbout(reading: Reading, server: string, isTold: boolean): string | undefined {
  const faulty = faultyFile(reading);
  if (faulty !== undefined) return `${faulty} cannot be read as it stands`;
  const namesake = namesakeOf(reading, server);
  if (namesake) return `the entry "${namesake.name}" in ${namesake.source.file} has "--server ${server}"`;
  const entry = reading.setup.servers.find(({ name }) => name === server);
  if (isTold || startsInProject(reading, entry) || !hasProjects(reading)) return undefined;
  return `${UNKNOWN_PROJECT}${entry ? ', as its entry may start in another folder' : ''}`;
}

/** The doubt that the gateway of this entry would have, whether the entry starts one yet or not. */
export function foreseenDoubt(reading: Reading, entry: ServerEntry): string | undefined {
  const [{ client, site }, { name, gateway }] = [reading, entry];
  const written: Pick<ServeCommand, 'client' | 'server' | 'project'> = gateway ?? { client: client.id, server: name };
  if (written.client !== client.id) return `its entry was slimmed for another client than ${client.title}`;
  const isTold = client.projectOf !== undefined || written.project !== undefined;
  return doubtAbout(reading, written.server, isTold) ?? movedHomeDoubt(site, client.id, entry);
}
