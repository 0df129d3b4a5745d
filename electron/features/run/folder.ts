// A session's private files. They are in Tare's own folder, and last as long as the session.
import fs from 'node:fs';
import path from 'node:path';
import type { Environment } from '../../base/environment.ts';
import { systemCodeOf, writeFailure } from '../../base/errors.ts';
import { commandIn, settingsIn } from '../../clients/kit/config/invocation.ts';
import { uniqueId } from '../../files/own/own-files.ts';

/** Tare's folder may be shared with a container, whose process ids mean nothing here. So age counts too. */
const LEFT_OVER_MS = 7 * 24 * 60 * 60 * 1000;

export const newSessionFolder = ({ dataDir }: Environment): string =>
  path.join(dataDir, 'sessions', `${process.pid}-${uniqueId()}`);

function isLeftOver(folder: string): boolean {
  if (Date.now() - (fs.statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) < LEFT_OVER_MS) return false;
  try {
    return !process.kill(Number.parseInt(path.basename(folder), 10), 0);
  } catch (error) {
    return systemCodeOf(error) === 'ESRCH';
  }
}

const remove = (folder: string): void => fs.rmSync(folder, { recursive: true, force: true });

/** Gives the way to remove them. Those that a killed Tare left behind go now. */
export function writeSession(
  folder: string,
  command: { client: string; args: readonly string[] },
  settings: string,
): () => void {
  const all = path.dirname(folder);
  try {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    fs.writeFileSync(settingsIn(folder), settings, { mode: 0o600 });
    fs.writeFileSync(commandIn(folder), JSON.stringify(command), { mode: 0o600 });
    for (const other of fs.readdirSync(all).map((name) => path.join(all, name))) if (isLeftOver(other)) remove(other);
  } catch (error) {
    throw writeFailure(folder, error, 'Nothing was started.');
  }
  return () => remove(folder);
}
