import fs from 'node:fs';
import { TareError } from './errors.ts';
import { followLinks } from './follow-links.ts';

/** With links followed, since that is the folder that a client started there sees. */
export function resolveFolder(folder: string): string {
  if (fs.existsSync(folder) && fs.statSync(folder).isDirectory()) return followLinks(folder);
  const cause = fs.existsSync(folder) ? '' : ': it is gone, or was never there';
  throw new TareError('usage', `${folder} is not a folder${cause}. Choose the folder in which you start your client.`);
}
