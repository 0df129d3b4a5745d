import type { FileHandle } from 'node:fs/promises';
import fs from 'node:fs/promises';
import { digest } from '../files/own-files.ts';
import { EventLog } from './events.ts';
import type { Extract } from './history.ts';

const CHUNK = 2 ** 20;
const NEWLINE = 10;
const SAMPLE = 4096;

/** The line's bytes are valid only during the call. */
export type LineReader = (line: Buffer, log: EventLog) => void;

/** Covers both ends of what has been read, which tells a file that grew from one that was rewritten. */
async function digestUpTo(file: FileHandle, offset: number): Promise<string> {
  const length = Math.min(SAMPLE, offset);
  const ends = Buffer.alloc(2 * length);
  await Promise.all([file.read(ends, 0, length, 0), file.read(ends, length, length, offset - length)]);
  return digest(ends);
}

/** Returns the offset after the last whole line. */
async function eachLine(file: FileHandle, from: number, take: (line: Buffer) => void): Promise<number> {
  let buffer = Buffer.allocUnsafe(CHUNK);
  let [offset, held] = [from, 0];
  for (;;) {
    if (held === buffer.length) buffer = Buffer.concat([buffer], 2 * held);
    const { bytesRead } = await file.read(buffer, held, Math.min(CHUNK, buffer.length - held), offset + held);
    if (bytesRead === 0) return offset;
    const filled = buffer.subarray(0, held + bytesRead);
    let start = 0;
    for (let end = filled.indexOf(NEWLINE, held); end !== -1; end = filled.indexOf(NEWLINE, start)) {
      take(filled.subarray(start, end));
      start = end + 1;
    }
    if (start > 0) filled.copyWithin(0, start);
    [offset, held] = [offset + start, filled.length - start];
  }
}

/** Reads a file of lines from where `previous` ended, if that part of it is still the same. */
export async function readLineFile(path: string, previous: Extract | undefined, read: LineReader): Promise<Extract> {
  const file = await fs.open(path);
  try {
    const mark = previous?.bookmark;
    const resumes = mark !== undefined && mark.digest === (await digestUpTo(file, mark.offset));
    const log = new EventLog(resumes ? previous : undefined);
    const offset = await eachLine(file, resumes ? mark.offset : 0, (line) => read(line, log));
    return { ...log.extract(), bookmark: { offset, digest: await digestUpTo(file, offset) } };
  } finally {
    await file.close();
  }
}
