import type { Environment } from '../environment.ts';
import { messageOf, TareError } from '../errors.ts';
import { FROM_TERMINAL } from '../processes/login-shell.ts';
import { runAttached } from '../processes/run-program.ts';
import { findElectron } from './find-electron.ts';
import { installationOf, isPackaged } from './installation.ts';
import { sandboxCure, sandboxFlags } from './sandbox.ts';
import { installCommand, missingLibraries, WINDOW_PACKAGES } from './system-libraries.ts';

/** What the dynamic loader exits with when a library is missing. */
const LOADER_FAILED = 127;

async function explainMissingLibraries(executable: string, environment: Environment): Promise<void> {
  const missing = await missingLibraries(executable, environment);
  if (missing.length === 0) return;
  console.error(`The window needs system libraries that are not installed: ${missing.join(', ')}.`);
  console.error(`On Debian or Ubuntu, run:\n  ${installCommand(WINDOW_PACKAGES)}`);
}

/** The packaged app is its own Electron. Any other is given Tare's folder. */
async function appCommand(environment: Environment): Promise<[string, ...string[]]> {
  const installation = installationOf(environment);
  if (isPackaged(installation)) return [installation.appImage ?? installation.runtime];
  return [await findElectron(environment), installation.root];
}

/** Runs the app until its window closes, and gives its exit status. Null where the sandbox kept it from opening. */
export async function openWindow(args: string[], environment: Environment): Promise<number | null> {
  const [executable, ...app] = await appCommand(environment);
  const { ELECTRON_RUN_AS_NODE: _dropped, ...inherited } = environment.variables;
  const variables = { ...inherited, [FROM_TERMINAL]: '1' };
  // The flags go last, to leave the app's own arguments in place.
  const status = await runAttached(executable, [...app, ...args, ...sandboxFlags()], environment.cwd, {
    ...environment,
    variables,
  }).catch((error: unknown) => {
    throw new TareError('refused', `${executable} did not start: ${messageOf(error)}. Check that it is executable.`);
  });
  if (status === LOADER_FAILED) await explainMissingLibraries(executable, environment);
  const cure = await sandboxCure(executable, status, environment);
  if (cure === null) return status;
  console.error(`\nThis system does not let the window set up its sandbox. To allow that, run:\n  ${cure}`);
  return null;
}
