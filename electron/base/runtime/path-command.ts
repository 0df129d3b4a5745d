// The `tare` that the packaged app puts on the PATH.
import fs from 'node:fs';
import path from 'node:path';
import type { Environment } from '../environment.ts';
import { messageOf, systemCodeOf, TareError } from '../errors.ts';
import { type Installation, installationOf } from './installation.ts';
import { leadsNowhere, scriptName, writeStartScript } from './start-script.ts';

/** Also how Tare knows the file as its own, so it must never change. */
const PURPOSE = 'The command line of the Tare app. Delete this file to take it off the PATH.';
const LARGEST_SCRIPT = 16_384;

export interface CommandPlace {
  file: string;
  /** `foreign` is a `tare` that this app did not write, which is never replaced or hidden. */
  holds: 'nothing' | 'own' | 'foreign';
  isOnPath: boolean;
}

function foldersOnPath({ variables }: Environment, { runtime, appImage }: Installation): string[] {
  const folders = (variables.PATH ?? variables.Path ?? '').split(path.delimiter).filter(path.isAbsolute);
  // An AppImage puts its own mount on its PATH, where no terminal has it.
  return folders
    .map((folder) => path.resolve(folder))
    .filter((folder) => !appImage || folder !== path.dirname(runtime));
}

/** Folders that need no administrator. Windows has the last on every PATH. */
function personalFolders({ home, platform }: Environment): [string, ...string[]] {
  const windows = platform === 'win32' ? [path.join(home, 'AppData', 'Local', 'Microsoft', 'WindowsApps')] : [];
  return [path.join(home, '.local', 'bin'), path.join(home, 'bin'), ...windows];
}

function holderOf(file: string): CommandPlace['holds'] {
  try {
    const stats = fs.lstatSync(file);
    const isOwn = stats.isFile() && stats.size < LARGEST_SCRIPT && fs.readFileSync(file, 'utf8').includes(PURPOSE);
    return isOwn ? 'own' : 'foreign';
  } catch (error) {
    return fs.existsSync(file) && systemCodeOf(error) === 'EACCES' ? 'foreign' : 'nothing';
  }
}

/** The `tare` that a terminal finds, or else where one would go. */
export function commandPlace(environment: Environment, installation = installationOf(environment)): CommandPlace {
  const onPath = foldersOnPath(environment, installation);
  const placeIn = (folder: string): CommandPlace => {
    const file = path.join(folder, scriptName(environment.platform));
    return { file, holds: holderOf(file), isOnPath: onPath.includes(folder) };
  };
  const personal = personalFolders(environment);
  const found = onPath.map(placeIn).find(({ holds }) => holds !== 'nothing');
  return found ?? placeIn(personal.find((folder) => onPath.includes(folder)) ?? personal[0]);
}

export function writeCommand(file: string, installation: Installation): void {
  if (holderOf(file) === 'foreign') {
    throw new TareError('refused', `${file} is another program's, and Tare leaves it alone. Remove it and try again.`);
  }
  try {
    writeStartScript(file, PURPOSE, installation);
  } catch (error) {
    const cause = systemCodeOf(error) ?? messageOf(error);
    throw new TareError(
      'write-failed',
      `${file} cannot be written (${cause}). Make its folder writable and try again.`,
    );
  }
}

/** After the app has moved, or a newer AppImage has taken the place of the old one. */
export function mendCommand({ file, holds }: CommandPlace, installation: Installation): void {
  if (holds === 'own' && leadsNowhere(file)) writeCommand(file, installation);
}
