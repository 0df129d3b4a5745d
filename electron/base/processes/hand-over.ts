// Runs a program in Tare's place: on its terminal, with its signals, and to the same end.
import { once } from 'node:events';
import { constants } from 'node:os';
import { isatty } from 'node:tty';
import spawn from 'cross-spawn';
import type { Environment } from '../environment.ts';
import { messageOf, TareError } from '../errors.ts';

/** A terminal sends these to the program too, and a second Ctrl-C means more than the first. */
const FROM_KEYBOARD: NodeJS.Signals[] = ['SIGINT', 'SIGQUIT'];
const ON_POSIX: NodeJS.Signals[] = [...FROM_KEYBOARD, 'SIGTERM', 'SIGHUP', 'SIGUSR2'];
/** The console tells every process of these, and to pass one on would kill the program outright. */
const ON_WINDOWS: NodeJS.Signals[] = ['SIGINT', 'SIGBREAK', 'SIGHUP'];

/** Gives the program's exit status. Where a signal ended it, the same signal ends Tare, after `cleanUp`. */
export async function handOver(
  program: string,
  args: readonly string[],
  { cwd, variables, platform }: Pick<Environment, 'cwd' | 'variables' | 'platform'>,
  cleanUp: () => void,
): Promise<number> {
  const signals = platform === 'win32' ? ON_WINDOWS : ON_POSIX;
  const reachIt = platform === 'win32' ? signals : [0, 1, 2].some(isatty) ? FROM_KEYBOARD : [];
  let ending: NodeJS.Signals | null = null;
  try {
    // Through cross-spawn, since npm installs a client as a batch file on Windows.
    const child = spawn(program, args, { cwd, env: variables, stdio: 'inherit' });
    for (const signal of signals) {
      const earlier = process.listeners(signal);
      process.on(signal, () => reachIt.includes(signal) || child.kill(signal));
      for (const listener of earlier) process.off(signal, listener);
    }
    [, ending] = await once(child, 'exit');
    return ending ? 128 + constants.signals[ending] : (child.exitCode ?? 0);
  } catch (error) {
    throw new TareError('usage', `${program} could not be started (${messageOf(error)}). See that it runs by itself.`);
  } finally {
    cleanUp();
    // A shell stops a script or a loop only if the signal itself ended the command.
    if (ending && signals.includes(ending)) process.removeAllListeners(ending).kill(process.pid, ending);
  }
}
