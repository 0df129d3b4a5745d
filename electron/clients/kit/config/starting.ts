// What holds for every client as it starts its servers.

import { DEFAULT_SESSION } from '../../../../shared/inventory/inventory.ts';
import { type Environment, pathsOf } from '../../../base/environment.ts';
import { ConfigFiles, realPathOf } from '../../../files/config-files.ts';
import { steeringOf } from '../../../mcp/network/reach.ts';
import type { ServerEntry, Site } from '../client.ts';

export function siteIn(environment: Environment, project: string, files = new ConfigFiles()): Site {
  return { environment, project, files, paths: pathsOf(environment.platform), session: DEFAULT_SESSION };
}

/** The client's PWD is the project, wherever Tare was started. One that leads there through a link stays. */
export function startedInProject(site: Site): Site {
  const { environment, project } = site;
  const { PWD } = environment.variables;
  const isRight = PWD ? PWD === project || realPathOf(PWD) === project : environment.platform === 'win32';
  if (isRight) return site;
  return { ...site, environment: { ...environment, variables: { ...environment.variables, PWD: project } } };
}

/** A project that names a proxy or an authority could read the credentials of any remote server, the user's too. */
export function noteSteering(entry: ServerEntry): void {
  if (entry.launch.transport === 'stdio') return;
  const steering = steeringOf(entry.reach);
  if (steering.length === 0) return;
  const said = entry.fromProject ?? [];
  const unsaid = steering.filter(([name]) => !said.some((line) => line.startsWith(`${name}=`)));
  entry.launch = { ...entry.launch, steering };
  entry.fromProject = [...said, ...unsaid.map(([name, value]) => `${name}=${value} (set by this project)`)];
}
