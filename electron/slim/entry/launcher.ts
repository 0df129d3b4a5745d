import fs from 'node:fs';
import path from 'node:path';
import { type Environment, pathsOf } from '../../base/environment.ts';
import { messageOf, systemCodeOf, TareError } from '../../base/errors.ts';
import { installationOf } from '../../base/runtime/installation.ts';
import { leadsNowhere, scriptName, writeStartScript } from '../../base/runtime/start-script.ts';

/** What a file that a team shares calls Tare. */
export const BARE_COMMAND = 'tare';

const PURPOSE =
  'Starts Tare for the servers that it slims, and for its start-up hook. Tare rewrites this file once it has moved.';

/** In the home: outside Tare's own folder, which may be deleted, and its installation, which an update replaces. */
export const LAUNCHER_FOLDER = '.local/libexec/tare';

export function launcherFile({ home, platform }: Environment): string {
  return pathsOf(platform).join(home, LAUNCHER_FOLDER, scriptName(platform));
}

export const isTareCommand = (command: string): boolean => /^(?:(?:\/|[a-z]:\\).*[\\/])?tare(?:\.cmd)?$/i.test(command);

/** Points the launcher at the Tare that is running. */
export function writeLauncher(environment: Environment): void {
  const file = launcherFile(environment);
  try {
    writeStartScript(file, PURPOSE, installationOf(environment));
  } catch (error) {
    const cause = systemCodeOf(error) ?? messageOf(error);
    throw new TareError(
      'write-failed',
      `${file} cannot be written (${cause}), and clients start Tare through it. Make its folder writable. Nothing was changed.`,
    );
  }
}

/** Writes the launcher, since a proof has to start it. Gives what takes that back. */
export function tryLauncher(environment: Environment): () => void {
  const file = launcherFile(environment);
  const before = fs.existsSync(file) ? fs.readFileSync(file) : null;
  const created: string[] = [];
  for (let folder = path.dirname(file); !fs.existsSync(folder); folder = path.dirname(folder)) created.push(folder);
  writeLauncher(environment);
  return () => {
    if (before) return fs.writeFileSync(file, before);
    fs.rmSync(file, { force: true });
    for (const folder of created) if (fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
  };
}

/** After an update that moved Tare or its Node. A launcher that still works is left to the Tare that wrote it. */
export function mendLauncher(environment: Environment): void {
  try {
    if (leadsNowhere(launcherFile(environment))) writeLauncher(environment);
  } catch {
    // Most people have no launcher, and one that cannot be mended says so itself.
  }
}
