import { currentEnvironment, type Environment } from '../electron/environment.ts';
import { hasDisplay } from '../electron/runtime/display.ts';
import { electronFolderOf, findElectron } from '../electron/runtime/find-electron.ts';
import { runAttached } from '../electron/runtime/run-program.ts';
import { bundle } from './bundle.ts';
import { runScript } from './script.ts';
import { ensureSystemPackages } from './system-packages.ts';
import { ROOT } from './targets.ts';

const VITEST = ['node_modules/vitest/vitest.mjs', 'run'];
const PLAYWRIGHT = ['node_modules/@playwright/test/cli.js', 'test', '-c', 'e2e/playwright.config.ts'];
// Without -noreset, Xvfb restarts whenever its last window closes, and turns away one that opens just then.
const XVFB = ['--auto-servernum', '--server-args=-screen 0 1920x1200x24 -noreset'];

function runOnDisplay(script: string[], environment: Environment): Promise<number> {
  return environment.platform === 'linux' && !hasDisplay(environment)
    ? runAttached('xvfb-run', [...XVFB, process.execPath, ...script], ROOT, environment.variables)
    : runAttached(process.execPath, script, ROOT, environment.variables);
}

await runScript(async () => {
  const machine = currentEnvironment();
  await bundle();
  await ensureSystemPackages(machine);
  for (const folder of ['e2e/clients', 'e2e/vocabulary']) {
    const installed = await runAttached(process.execPath, ['build/install.js', folder], ROOT, machine.variables);
    if (installed !== 0) return installed;
  }

  const electron = electronFolderOf(await findElectron(machine), machine.platform);
  const environment = { ...machine, variables: { ...machine.variables, ELECTRON_OVERRIDE_DIST_PATH: electron } };
  const status = await runOnDisplay(VITEST, environment);
  const wasInterrupted = status > 128;
  if (wasInterrupted) return status;
  // The window's tests run even after a failure, so that one run shows everything that is broken.
  const windowStatus = await runOnDisplay(PLAYWRIGHT, environment);
  return status || windowStatus;
});
