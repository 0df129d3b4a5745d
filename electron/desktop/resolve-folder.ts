import fs from 'node:fs';
import { TareError } from '../base/errors.ts';

/** With links followed, as the engine names a project. */
export function resolveFolder(folder: string): string {
  if (fs.existsSync(folder) && fs.statSync(folder).isDirectory()) return fs.realpathSync.native(folder);
  throw new TareError('usage', `${folder} is not a folder. Choose the folder in which you start your client.`);
}
