// Finds the newest session's first request, and reads no further than that.
import fs from 'node:fs';
import type { LastSession } from '../../../../shared/inventory/last-session.ts';
import { isString } from '../../../base/json.ts';
import { LineSplitter } from '../../../base/line-splitter.ts';

const CHUNK = 2 ** 16;
const LONGEST_HEAD = 2 ** 24;

export interface Opening extends Omit<LastSession, 'unexpected'> {
  /** Where the history keeps them: every tool's name, and the sections that the client's figures leave out. */
  parts?: { tools: string[]; sections: string[] };
}

/** Undefined unless the provider gave a count. `counts` add up to it. */
export function openingOf(at: number, model: unknown, ...counts: unknown[]): Opening | undefined {
  const tokens = counts.reduce((sum: number, count) => sum + (Number.isSafeInteger(count) ? Number(count) : 0), 0);
  return tokens > 0 && at > 0 ? { at, model: isString(model) ? model.slice(0, 100) : null, tokens } : undefined;
}

/** A file's whole lines, for as long as they are asked for. */
export function* headLines(file: string): Generator<Buffer> {
  const descriptor = fs.openSync(file, 'r');
  try {
    const lines: Buffer[] = [];
    const splitter = new LineSplitter((line) => lines.push(line));
    for (let position = 0; position < LONGEST_HEAD; position += CHUNK) {
      const chunk = Buffer.allocUnsafe(CHUNK);
      const size = fs.readSync(descriptor, chunk, 0, CHUNK, position);
      splitter.push(chunk.subarray(0, size));
      yield* lines.splice(0);
      if (size < CHUNK) return;
    }
  } finally {
    fs.closeSync(descriptor);
  }
}

/** A history that cannot be read has no last session. */
export function unlessUnreadable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export const namesIn = (folder: string): string[] => unlessUnreadable(() => fs.readdirSync(folder)) ?? [];

/** The file that changed last may be an old session that was resumed, so others are opened while they could be newer. */
export function newestOf<Found extends { at: number }>(
  files: readonly string[],
  most: number,
  read: (file: string, stats: fs.Stats) => Found | undefined,
): Found | undefined {
  const latestFirst = files
    .flatMap((file) => {
      const stats = unlessUnreadable(() => fs.statSync(file));
      return stats?.isFile() ? [{ file, stats }] : [];
    })
    .sort((one, other) => other.stats.mtimeMs - one.stats.mtimeMs);
  let newest: Found | undefined;
  for (const { file, stats } of latestFirst.slice(0, most)) {
    if (newest && stats.mtimeMs < newest.at) break;
    const found = unlessUnreadable(() => read(file, stats));
    if (found && found.at > (newest?.at ?? 0)) newest = found;
  }
  return newest;
}
