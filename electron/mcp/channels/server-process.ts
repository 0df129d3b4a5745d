import type { ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import { type Environment, pathsOf, type Variables, variableKey } from '../../base/environment.ts';
import { messageOf, systemCodeOf } from '../../base/errors.ts';
import { findProgram, type Machine, searchedFolders, startProgram } from '../../base/processes/programs.ts';
import { ConnectFailure } from '../protocol/failures.ts';
import type { StdioLaunch } from '../protocol/listing.ts';

/** Inherited, ELECTRON_RUN_AS_NODE would turn any Electron app that a server starts into plain Node. */
export function serverVariables(launch: Pick<StdioLaunch, 'env'>, { variables, platform }: Machine): Variables {
  const replaced = new Set(
    ['ELECTRON_RUN_AS_NODE', ...Object.keys(launch.env)].map((name) => variableKey(name, platform)),
  );
  const inherited = Object.entries(variables).filter(([name]) => !replaced.has(variableKey(name, platform)));
  return { ...Object.fromEntries(inherited), ...launch.env };
}

function notFound(launch: StdioLaunch, environment: Environment): ConnectFailure {
  const { command, cwd } = launch;
  if (!fs.existsSync(cwd)) {
    return new ConnectFailure(
      'not-found',
      `Its working folder ${cwd} does not exist. Create it, or correct the entry.`,
    );
  }
  const spaceHint = command.includes(' ') ? ' Arguments go in a list of their own, not in the command.' : '';
  if (/[\\/]/.test(command)) {
    const cause = `${command} was not found, or the interpreter on its first line was not.`;
    return new ConnectFailure('not-found', `${cause} Install it, or correct the path.${spaceHint}`);
  }
  const { platform } = environment;
  const folders = searchedFolders({ platform, variables: serverVariables(launch, environment) });
  const searched = folders.join(pathsOf(platform).delimiter) || '(empty)';
  const relativeHint = fs.existsSync(pathsOf(platform).join(cwd, command))
    ? ` To run the one in ${cwd}, write ./${command}.`
    : '';
  const advice = `Install it, or give its full path.${spaceHint}${relativeHint}`;
  return new ConnectFailure('not-found', `${command} was not found. ${advice} PATH searched: ${searched}`);
}

export function startFailure(error: unknown, launch: StdioLaunch, environment: Environment): ConnectFailure {
  const code = systemCodeOf(error);
  if (code === 'ENOENT') return notFound(launch, environment);
  if (code === 'EACCES') {
    return new ConnectFailure('cannot-start', `${launch.command} may not be run. Check that it is an executable file.`);
  }
  // The code alone where there is one: Node's message quotes the offending value, which may be a secret.
  return new ConnectFailure(
    'cannot-start',
    `It could not be started (${code ?? messageOf(error)}). Check the entry's command, arguments, variables and folder.`,
  );
}

export function exitFailure({ exitCode, signalCode }: ChildProcess): ConnectFailure {
  const ending = signalCode ? `was ended by ${signalCode}` : `exited with status ${exitCode}`;
  return new ConnectFailure(
    'exited',
    `It ${ending} before listing its tools. Run its command in a terminal to see why.`,
  );
}

const isCmd = (command: string): boolean => /(^|[\\/])cmd(\.exe)?$/i.test(command);

/** `cmd /c npx` is how most Windows entries are written. Where the folder has an `npx` too, cmd gets no choice. */
function withoutCmd(launch: StdioLaunch, { platform, variables }: Environment): StdioLaunch {
  const at = launch.args.findIndex((word) => /^\/c$/i.test(word));
  const [command = '', ...args] = launch.args.slice(at + 1);
  if (platform !== 'win32' || !isCmd(launch.command) || at === -1 || /[\\/]/.test(command)) return launch;
  const inFolder = { platform, variables: serverVariables({ env: { PATH: launch.cwd } }, { platform, variables }) };
  return findProgram(command, inFolder) ? { ...launch, command, args } : launch;
}

/** Starts a server as the leader of a new process group, so that whatever it starts can be ended with it. */
export function startServer(written: StdioLaunch, environment: Environment): ChildProcess {
  const launch = withoutCmd(written, environment);
  // Git Bash rewrites `/c` as a drive when a server is added from it.
  const [first = ''] = launch.args;
  if (isCmd(launch.command) && /^c:[\\/]$/i.test(first)) {
    throw new ConnectFailure(
      'bad-entry',
      `Its first argument is "${first}" where cmd expects "/c". Change it in the entry.`,
    );
  }
  try {
    const machine = { ...environment, variables: serverVariables(launch, environment) };
    return startProgram(launch.command, launch.args, machine, {
      cwd: launch.cwd,
      // On Windows this would open a console instead.
      detached: environment.platform !== 'win32',
      windowsHide: true,
    });
  } catch (error) {
    throw startFailure(error, launch, environment);
  }
}
