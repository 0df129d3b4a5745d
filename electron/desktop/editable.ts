import fs from 'node:fs';
import path from 'node:path';
import { TareError } from '../base/errors.ts';

/** No system runs a file with one of these endings. */
const TEXT_ENDINGS = ['.json', '.jsonc', '.toml', '.yaml', '.yml', '.md', '.txt'];
const EXECUTABLE_BITS = 0o111;

/**
 * The file to hand to the system, with links followed. The system runs what it takes for a program, and a
 * repository can make its config a link to one, so all but plain text is refused.
 */
export function editablePath(file: string): string {
  const real = fs.realpathSync.native(file);
  const stats = fs.statSync(real);
  const subject = real === file ? file : `${file} leads to ${real}, which`;
  const refusal = (cause: string): TareError =>
    new TareError('refused', `${subject} ${cause}, so opening it could run it. Open it from your editor instead.`);
  if (!stats.isFile() || !TEXT_ENDINGS.includes(path.extname(real).toLowerCase()))
    throw refusal('is not named as a text file');
  if (stats.mode & EXECUTABLE_BITS) throw refusal('is marked as executable');
  return real;
}
