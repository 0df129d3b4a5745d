import fs from 'node:fs';
import { digest } from '../../../files/own/own-files.ts';
import { EventLog } from './events.ts';
import type { Extract, HistoryPart } from './history.ts';
import { pace } from './pace.ts';
import { signatureOfStats } from './records.ts';

const CHUNK = 2 ** 18;
const NEWLINE = 10;
const HEAD = 400;
const SAMPLE = 4096;

export interface LineFormat {
  /** By how a line starts. Passing one over spares decoding and holding the rest, and sizing one spares decoding. */
  treats(head: string): 'skip' | 'size' | 'read';
  size?(line: Buffer, log: EventLog): void;
  read(line: string, log: EventLog): void;
}

const treatmentOf = (format: LineFormat, bytes: Buffer, start: number, end: number): ReturnType<LineFormat['treats']> =>
  format.treats(bytes.toString('latin1', start, Math.min(end, start + HEAD)));

export function takeLine(format: LineFormat, bytes: Buffer, start: number, end: number, log: EventLog): void {
  const treatment = treatmentOf(format, bytes, start, end);
  if (treatment === 'size') format.size?.(bytes.subarray(start, end), log);
  else if (treatment === 'read') format.read(bytes.toString('utf8', start, end), log);
}

/** Of the inode and both ends of what has been read, which tells a file that grew from one that was rewritten. */
function digestUpTo(file: number, offset: number): string {
  const length = Math.min(SAMPLE, offset);
  const ends = Buffer.alloc(2 * length);
  fs.readSync(file, ends, 0, length, 0);
  fs.readSync(file, ends, length, length, offset - length);
  return digest(`${fs.fstatSync(file).ino} ${ends.toString('latin1')}`);
}

/** Returns the offset after the last whole line. */
async function readLines(file: number, from: number, format: LineFormat, log: EventLog): Promise<number> {
  let buffer = Buffer.allocUnsafe(CHUNK);
  let [position, done, held] = [from, from, 0];
  for (;;) {
    if (held === buffer.length) {
      // Of a long line that will be skipped, its head is enough.
      if (treatmentOf(format, buffer, 0, held) === 'skip') held = HEAD;
      else buffer = Buffer.concat([buffer], 2 * held);
    }
    await pace();
    const bytesRead = fs.readSync(file, buffer, held, Math.min(CHUNK, buffer.length - held), position);
    if (bytesRead === 0) {
      // A last line may lack only its line break. It is read again next time, and still counts once.
      if (held > 0) takeLine(format, buffer, 0, held, log);
      return done;
    }
    const filled = buffer.subarray(0, held + bytesRead);
    let start = 0;
    for (let end = filled.indexOf(NEWLINE, held); end !== -1; end = filled.indexOf(NEWLINE, start)) {
      takeLine(format, filled, start, end, log);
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
async function readLineFile(path: string, previous: Extract | undefined, format: LineFormat): Promise<Extract> {
  const file = fs.openSync(path, 'r');
  try {
    const mark = previous?.bookmark;
    const resumes =
      mark !== undefined && fs.fstatSync(file).size > mark.offset && mark.digest === digestUpTo(file, mark.offset);
    const log = new EventLog(resumes ? previous : undefined);
    const offset = await readLines(file, resumes ? mark.offset : 0, format, log);
    return { ...log.extract(), bookmark: { offset, digest: digestUpTo(file, offset) } };
  } finally {
    fs.closeSync(file);
  }
}

export const linePart = (file: string, stats: fs.Stats, format: LineFormat): HistoryPart => ({
  file,
  signature: signatureOfStats(stats),
  changedAt: stats.mtimeMs,
  read: (previous) => readLineFile(file, previous, format),
});
