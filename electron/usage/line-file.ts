import fs, { type FileHandle } from 'node:fs/promises';
import { digest } from '../files/own-files.ts';
import { EventLog } from './events.ts';
import type { Extract } from './history.ts';

const CHUNK = 2 ** 20;
const NEWLINE = 10;
const HEAD = 400;
const SAMPLE = 4096;

export interface LineFormat {
  /** Whether a line that starts like this can be passed over, which spares decoding and holding the rest. */
  skips(head: string): boolean;
  read(line: string, log: EventLog): void;
}

/** Covers both ends of what has been read, which tells a file that grew from one that was rewritten. */
async function digestUpTo(file: FileHandle, offset: number): Promise<string> {
  const length = Math.min(SAMPLE, offset);
  const ends = Buffer.alloc(2 * length);
  await Promise.all([file.read(ends, 0, length, 0), file.read(ends, length, length, offset - length)]);
  return digest(ends);
}

/** Returns the offset after the last whole line. */
async function readLines(file: FileHandle, from: number, format: LineFormat, log: EventLog): Promise<number> {
  let buffer = Buffer.allocUnsafe(CHUNK);
  const skips = (start: number, end: number): boolean =>
    format.skips(buffer.toString('latin1', start, Math.min(end, start + HEAD)));
  let [position, done, held] = [from, from, 0];
  for (;;) {
    if (held === buffer.length) {
      // Of a long line that will be skipped, its head is enough.
      if (skips(0, held)) held = HEAD;
      else buffer = Buffer.concat([buffer], 2 * held);
    }
    const { bytesRead } = await file.read(buffer, held, Math.min(CHUNK, buffer.length - held), position);
    if (bytesRead === 0) return done;
    const filled = buffer.subarray(0, held + bytesRead);
    let start = 0;
    for (let end = filled.indexOf(NEWLINE, held); end !== -1; end = filled.indexOf(NEWLINE, start)) {
      if (!skips(start, end)) format.read(filled.toString('utf8', start, end), log);
      start = end + 1;
    }
    position += bytesRead;
    held = filled.length - start;
    if (start === 0) continue;
    done = position - held;
    filled.copyWithin(0, start);
  }
}

/** Reads a file of lines from where `previous` ended, if that part of it is still the same. */
export async function readLineFile(path: string, previous: Extract | undefined, format: LineFormat): Promise<Extract> {
  const file = await fs.open(path);
  try {
    const mark = previous?.bookmark;
    const resumes = mark !== undefined && mark.digest === (await digestUpTo(file, mark.offset));
    const log = new EventLog(resumes ? previous : undefined);
    const offset = await readLines(file, resumes ? mark.offset : 0, format, log);
    return { ...log.extract(), bookmark: { offset, digest: await digestUpTo(file, offset) } };
  } finally {
    await file.close();
  }
}
