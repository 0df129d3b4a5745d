import fs from 'node:fs';

/** With `make`, a folder that is missing is made first, for the user alone. */
export function isWritable(folder: string, { make = false } = {}): boolean {
  try {
    if (make) fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    fs.accessSync(folder, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
