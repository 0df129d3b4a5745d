import type { ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import spawn from 'cross-spawn';
import type { Environment, Variables } from '../environment.ts';
import { messageOf, systemCodeOf } from '../errors.ts';
import { ConnectFailure } from './failures.ts';
import type { StdioLaunch } from './listing.ts';

const keyOf = (name: string, platform: NodeJS.Platform): string => (platform === 'win32' ? name.toUpperCase() : name);

/** Inherited, ELECTRON_RUN_AS_NODE would turn any Electron app that a server starts into plain Node. */
export function serverVariables(launch: StdioLaunch, { variables, platform }: Environment): Variables {
  const replaced = new Set(['ELECTRON_RUN_AS_NODE', ...Object.keys(launch.env)].map((name) => keyOf(name, platform)));
  const inherited = Object.entries(variables).filter(([name]) => !replaced.has(keyOf(name, platform)));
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
  const variables = Object.entries(serverVariables(launch, environment));
  const searched = variables.find(([name]) => keyOf(name, environment.platform) === 'PATH')?.[1] || '(empty)';
  const advice = `Install it, or give its full path.${spaceHint}`;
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

/** Starts a server as the leader of a new process group, so that whatever it starts can be ended with it. */
export function startServer(launch: StdioLaunch, environment: Environment): ChildProcess {
  // Git Bash rewrites `/c` as a drive when a server is added from it.
  const [first = ''] = launch.args;
  if (/(^|[\\/])cmd(\.exe)?$/i.test(launch.command) && /^c:[\\/]$/i.test(first)) {
    throw new ConnectFailure(
      'bad-entry',
      `Its first argument is "${first}" where cmd expects "/c". Change it in the entry.`,
    );
  }
  try {
    return spawn(launch.command, launch.args, {
      cwd: launch.cwd,
      env: serverVariables(launch, environment),
      // On Windows this would open a console instead.
      detached: environment.platform !== 'win32',
      windowsHide: true,
    });
  } catch (error) {
    throw startFailure(error, launch, environment);
  }
}
