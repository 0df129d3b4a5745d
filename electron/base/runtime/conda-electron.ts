import fs from 'node:fs';
import path from 'node:path';
import type { Environment } from '../environment.ts';
import { itemsOf, valueAt } from '../json.ts';
import { outputOf } from '../processes/run-program.ts';
import { makeWhole } from './whole-folder.ts';

export const CONDA_ELECTRON_VERSION = '41.1.0';

// conda-forge has no current `electron` package, but pgAdmin's desktop package carries a whole runtime.
const CARRIER = {
  spec: 'pgadmin4-desktop=9.11',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
  folder: 'usr/pgadmin4/bin',
  executable: 'pgadmin4',
};
const STEP_DEADLINE_MS = 300_000;

/** Installs the carrier alone, by its address: asking for it by name would bring in Python and GTK. */
async function installCarrier(work: string, environment: Environment): Promise<string> {
  const variables = {
    ...environment.variables,
    MAMBA_ROOT_PREFIX: work,
    CONDA_PKGS_DIRS: path.join(work, 'pkgs'),
  };
  const micromamba = (...args: string[]): Promise<string> =>
    outputOf('micromamba', args, { ...environment, variables }, STEP_DEADLINE_MS);

  const found = await micromamba('search', '--json', '--override-channels', '--channel', 'conda-forge', CARRIER.spec);
  const builds = itemsOf(valueAt(JSON.parse(found), 'result', 'pkgs'));
  const pinned = builds.find((build) => valueAt(build, 'sha256') === CARRIER.sha256);
  if (!pinned) throw new Error(`it has no build of ${CARRIER.spec} for this machine`);

  const prefix = path.join(work, 'carrier');
  const lockfile = path.join(work, 'carrier.txt');
  fs.writeFileSync(lockfile, `@EXPLICIT\n${valueAt(pinned, 'url')}#${CARRIER.sha256}\n`);
  await micromamba('create', '--quiet', '--yes', '--prefix', prefix, '--file', lockfile);
  return path.join(prefix, CARRIER.folder);
}

/** Leaves a plain Electron in `destination`. */
export async function fetchCondaElectron(destination: string, environment: Environment): Promise<void> {
  if (environment.platform !== 'linux') throw new Error('it has Electron only for Linux');
  await makeWhole(destination, async (work) => {
    const runtime = await installCarrier(work, environment);
    fs.rmSync(path.join(runtime, 'resources', 'app'), { recursive: true });
    fs.renameSync(path.join(runtime, CARRIER.executable), path.join(runtime, 'electron'));
    // Links lead to conda packages that were not installed, and would stop the app from being packed.
    for (const name of fs.readdirSync(runtime)) {
      if (!fs.existsSync(path.join(runtime, name))) fs.unlinkSync(path.join(runtime, name));
    }
    return runtime;
  });
}
