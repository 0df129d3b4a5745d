// `npm test` runs the quick tier. --full adds the full one, and with --skip-quick runs that alone.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { WINDOW_FAILURES } from '../e2e/support/failure-reporter.ts';
import { PREBUILT_VARIABLE } from '../e2e/support/prebuilt.ts';
import { currentEnvironment, type Environment } from '../electron/base/environment.ts';
import { runAttached } from '../electron/base/processes/run-program.ts';
import { hasDisplay } from '../electron/base/runtime/display.ts';
import { electronFolderOf, findElectron } from '../electron/base/runtime/find-electron.ts';
import { bundle } from './bundle.ts';
import { prebuild } from './prebuild.ts';
import { runScript } from './script.ts';
import { ensureSystemPackages } from './system-packages.ts';
import { ROOT } from './targets.ts';

const VITEST = ['node_modules/vitest/vitest.mjs', 'run'];
const PLAYWRIGHT = ['node_modules/@playwright/test/cli.js', 'test', '-c', 'e2e/playwright.config.ts'];
/** What chooses a tier's projects, in Vitest and in Playwright. */
const QUICK_ALONE = [['--project=!full:*'], ['--project=quick']] as const;
const FULL_ALONE = [['--project=full:*'], ['--project=full']] as const;
// Without -noreset, Xvfb restarts whenever its last window closes, and turns away one that opens just then.
const XVFB = ['--auto-servernum', '--server-args=-screen 0 1920x1200x24 -noreset'];

/** Two that start together would pick the same free display, so each looks from a number of its own. */
function runOnDisplay(script: string[], firstDisplay: number, environment: Environment): Promise<number> {
  const xvfb = [`--server-num=${firstDisplay}`, ...XVFB];
  return environment.platform === 'linux' && !hasDisplay(environment)
    ? runAttached('xvfb-run', [...xvfb, process.execPath, ...script], ROOT, environment)
    : runAttached(process.execPath, script, ROOT, environment);
}

/** Returns Electron's executable. No step is cut short by another's failure, least of all the package manager. */
async function setUp(machine: Environment, prebuilt: string, isFull: boolean): Promise<string> {
  const steps = [
    findElectron(machine),
    ensureSystemPackages(machine, isFull),
    bundle().then(() => prebuild(prebuilt, isFull)),
  ] as const;
  await Promise.allSettled(steps);
  return (await Promise.all(steps))[0];
}

await runScript(async () => {
  const { values } = parseArgs({ options: { full: { type: 'boolean' }, 'skip-quick': { type: 'boolean' } } });
  const isFull = values.full === true;
  const [vitest, playwright] = isFull ? (values['skip-quick'] ? FULL_ALONE : [[], []]) : QUICK_ALONE;
  const machine = currentEnvironment();
  const prebuilt = fs.mkdtempSync(path.join(os.tmpdir(), 'tare-prebuilt-'));
  try {
    const electron = electronFolderOf(await setUp(machine, prebuilt, isFull), machine.platform);
    const variables = { ...machine.variables, ELECTRON_OVERRIDE_DIST_PATH: electron, [PREBUILT_VARIABLE]: prebuilt };
    const environment = { ...machine, variables };
    // Side by side, so that each works while the other waits for a window or a server.
    const runs = [
      runOnDisplay([...VITEST, ...vitest], 100, environment),
      runOnDisplay([...PLAYWRIGHT, ...playwright], 200, environment),
    ];
    const statuses = await Promise.all(runs);
    if (fs.existsSync(WINDOW_FAILURES)) console.error(fs.readFileSync(WINDOW_FAILURES, 'utf8'));
    return Math.max(...statuses);
  } finally {
    fs.rmSync(prebuilt, { recursive: true, force: true });
  }
});
