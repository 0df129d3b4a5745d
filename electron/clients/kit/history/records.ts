import fs from 'node:fs';
import { isObject, type JsonObject, parsed } from '../../../base/json.ts';
import type { HistorySearch } from './history.ts';

/** A damaged record is an empty one, so that it costs no more than itself. */
export function parseRecord(text: string): JsonObject {
  const value = parsed(text);
  return isObject(value) ? value : {};
}

export function entriesIn(folder: string, warn: HistorySearch['warn']): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    warn(folder, error);
    return [];
  }
}

export const signatureOfStats = ({ ino, size, mtimeMs, ctimeMs }: fs.Stats): string =>
  `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
