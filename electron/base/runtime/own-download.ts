// Electron's own download: its npm package holds the installer, and the checksums that the download must match.
import fs from 'node:fs';
import path from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import type { Environment } from '../environment.ts';
import { outputOf } from '../processes/run-program.ts';
import { makeWhole } from './whole-folder.ts';

export const ELECTRON_VERSION = manifest.devDependencies.electron;

const STEP_DEADLINE_MS = 600_000;
const NPM_FLAGS = ['--global=false', '--ignore-scripts', '--no-save', '--no-audit', '--no-fund', '--loglevel=error'];

export const electronPackageIn = (prefix: string): string => path.join(prefix, 'node_modules', 'electron');

/** The installer writes path.txt last, so a download that was cut short has none. */
export const isDownloadedIn = (prefix: string): boolean =>
  fs.existsSync(path.join(electronPackageIn(prefix), 'path.txt'));

/** Into a folder that has the package. */
export async function runInstaller(prefix: string, environment: Environment): Promise<void> {
  // npm only warns of `engines`, and the installer's own failure names no cause.
  if (!process.features.require_module)
    throw new Error(`its installer does not run on Node ${process.versions.node}. Use Node ${manifest.engines.node}`);
  await outputOf(process.execPath, [path.join(electronPackageIn(prefix), 'install.js')], environment, STEP_DEADLINE_MS);
}

/** For an installed Tare, which has no dev dependencies: npm puts the package into `destination` first. */
export function installAndDownload(destination: string, environment: Environment): Promise<void> {
  return makeWhole(destination, async (work) => {
    const prefix = path.join(work, 'prefix');
    // The package asks for a newer Node than its installer needs.
    const args = ['install', `electron@${ELECTRON_VERSION}`, '--prefix', prefix, '--engine-strict=false', ...NPM_FLAGS];
    await outputOf('npm', args, environment, STEP_DEADLINE_MS);
    await runInstaller(prefix, environment);
    return prefix;
  });
}
