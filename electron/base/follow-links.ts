import fs from 'node:fs';
import path from 'node:path';

const driveOf = (file: string): string => path.parse(path.resolve(file)).root.toLowerCase();

/**
 * The real path, on the drive by which it was reached. Windows itself would name a mapped drive by its server, while
 * a client that is started there files the project under the drive's letter.
 */
export function followLinks(file: string): string {
  const real = fs.realpathSync.native(file);
  if (path.sep === '/' || driveOf(real) === driveOf(file)) return real;
  const followed = fs.realpathSync(file);
  return driveOf(followed) === driveOf(real) ? real : followed;
}
