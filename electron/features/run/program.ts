// Which client a command starts.
import { formatList } from '../../../shared/inventory/format.ts';
import { type Environment, pathsOf, variableIn } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import { findProgram } from '../../base/processes/programs.ts';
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

/** `cmd.exe` reads a batch file's arguments a second time, and takes no longer a line than this. */
const READ_BY_CMD = /[&|<>^%!\r\n]/;
const LONGEST_CMD_LINE = 8191;

/** `added` may hold names from a server or from the team's file, which must never become a command. */
export function assertPassable(file: string, added: readonly string[]): void {
  if (!/\.(?:cmd|bat)$/i.test(file)) return;
  const odd = added.find((word) => READ_BY_CMD.test(word));
  if (odd === undefined && added.join(' ').length < LONGEST_CMD_LINE) return;
  throw new TareError(
    'refused',
    `${file} is a batch file, which cannot safely be given ${odd ?? 'this many switches'}. Give the path of the client's .exe, or write the profile with: tare profile use NAME`,
  );
}
