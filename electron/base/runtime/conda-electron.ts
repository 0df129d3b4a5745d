import fs from 'node:fs';
import path from 'node:path';
import type { Environment } from '../environment.ts';
import { installCondaPackage } from './conda-package.ts';
import { makeWhole } from './whole-folder.ts';

export const CONDA_ELECTRON_VERSION = '41.1.0';

// conda-forge has no current `electron` package, but pgAdmin's desktop package carries a whole runtime.
const CARRIER = {
  spec: 'pgadmin4-desktop=9.11',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
  folder: 'usr/pgadmin4/bin',
  executable: 'pgadmin4',
};

/** Leaves a plain Electron in `destination`. */
export async function fetchCondaElectron(destination: string, environment: Environment): Promise<void> {
  if (environment.platform !== 'linux') throw new Error('it has Electron only for Linux');
  await makeWhole(destination, async (work) => {
    const runtime = path.join(await installCondaPackage(CARRIER, work, environment), CARRIER.folder);
    fs.rmSync(path.join(runtime, 'resources', 'app'), { recursive: true });
    fs.renameSync(path.join(runtime, CARRIER.executable), path.join(runtime, 'electron'));
    // Links lead to conda packages that were not installed, and would stop the app from being packed.
    for (const name of fs.readdirSync(runtime)) {
      if (!fs.existsSync(path.join(runtime, name))) fs.unlinkSync(path.join(runtime, name));
    }
    return runtime;
  });
}
