import path from 'node:path';
import { currentEnvironment } from '../electron/base/environment.ts';
import { runAttached } from '../electron/base/processes/run-program.ts';
import { bundle } from './bundle.ts';
import { runScript } from './script.ts';
import { ROOT } from './targets.ts';

const PARENT_POLL_MS = 250;

/** npm passes a signal only to the shell that runs this script, and dash dies without passing it on. */
function endWithParent(): void {
  const parent = process.ppid;
  const watch = setInterval(() => {
    if (process.ppid === parent) return;
    clearInterval(watch);
    process.kill(process.pid, 'SIGTERM');
  }, PARENT_POLL_MS).unref();
}

await runScript(async (args) => {
  endWithParent();
  // Read first: vite sets NODE_ENV, which the app and its servers should not inherit.
  const environment = currentEnvironment();
  await bundle();
  // npm runs scripts in the package's folder, and keeps the one that the person was in as INIT_CWD.
  const folder = environment.variables.INIT_CWD ?? environment.cwd;
  return runAttached(process.execPath, [path.join(ROOT, 'dist', 'cli.cjs'), 'open', ...args], folder, environment);
});
