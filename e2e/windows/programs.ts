// The real Windows builds that the tests run under Wine, from conda-forge.
import fs from 'node:fs';
import path from 'node:path';
import { currentEnvironment } from '../../electron/base/environment.ts';
import { findProgram } from '../../electron/base/processes/programs.ts';
import { installCondaPackage } from '../../electron/base/runtime/conda-package.ts';
import { makeWhole } from '../../electron/base/runtime/whole-folder.ts';
import { REPOSITORY } from '../support/prebuilt.ts';

const PINNED = {
  node: {
    spec: 'nodejs=20.20.0',
    sha256: 'f120382a951cd09ec420c534669a7d36b461d4e9b146db56ecaf794c4ae213b0',
    folder: '.',
  },
  powershell: {
    spec: 'powershell=7.5.4',
    sha256: '96eeaa407dbf1d56cbfa479974d5d27083c31a69f31023895f857ea340e08395',
    folder: 'powershell',
  },
};

/** What this machine lacks to run them. */
export function lacking(): string[] {
  const machine = currentEnvironment();
  if (machine.platform !== 'linux' || process.arch !== 'x64') return ['Linux on x64'];
  return ['wine', 'wineserver', 'micromamba'].filter((name) => !findProgram(name, machine));
}

/** The folder with its .exe. Only the first run fetches it. */
export async function windowsBuildOf(name: keyof typeof PINNED): Promise<string> {
  const pinned = { ...PINNED[name], platform: 'win-64' };
  const kept = path.join(REPOSITORY, 'node_modules', '.cache', 'tare', `windows-${pinned.spec.replace('=', '-')}`);
  if (!fs.existsSync(kept)) await makeWhole(kept, (work) => installCondaPackage(pinned, work, currentEnvironment()));
  return path.join(kept, pinned.folder);
}
