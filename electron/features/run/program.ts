// Which client a command starts.
import { formatList } from '../../../shared/inventory/format.ts';
import { type Environment, pathsOf } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import { findProgram, variableIn } from '../../base/processes/programs.ts';
import { CLIENTS, RUNNABLE } from '../../clients/index.ts';
import type { Client } from '../../clients/kit/client.ts';
import type { Launcher } from '../../clients/kit/launcher.ts';

export interface ClientProgram {
  client: Client;
  launcher: Launcher;
  file: string;
  /** On whose PATH this very program is the client, so that its version is the one priced. */
  environment: Environment;
}

export async function clientProgram(environment: Environment, word: string): Promise<ClientProgram> {
  const { platform, cwd } = environment;
  const { basename, dirname, resolve, delimiter } = pathsOf(platform);
  const name = basename(word);
  const bare = platform === 'win32' ? name.toLowerCase().replace(/\.(?:exe|cmd|bat|com)$/, '') : name;
  const client = CLIENTS.find(({ command }) => command === bare);
  if (!client?.launcher) {
    const cause = client
      ? `Tare cannot give ${client.title} a profile for one session`
      : `"${word}" is no client that Tare knows`;
    throw new TareError(
      'usage',
      `${cause}. tare run starts ${formatList(RUNNABLE)}: put one of them right after the --. For any other, write the profile with: tare profile use NAME`,
    );
  }
  const folder = name === word ? undefined : dirname(resolve(cwd, word));
  // First, since Windows may spell its own as Path.
  const withPath = (PATH: string): Environment => ({
    ...environment,
    variables: Object.assign({ PATH }, environment.variables, { PATH }),
  });
  const file = findProgram(name, folder ? withPath(folder) : environment);
  if (!file)
    throw new TareError('usage', `${word} was not found. Install ${client.title}, or give the path of its program.`);
  const own = folder ? withPath(folder + delimiter + (variableIn(environment, 'PATH') ?? '')) : environment;
  return { client, launcher: await client.launcher(), file, environment: own };
}
