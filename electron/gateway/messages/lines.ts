import type { Readable, Writable } from 'node:stream';
import { LineSplitter } from '../../base/line-splitter.ts';

/** One message on the wire, with its line break. Bytes where it is as it arrived. */
export type Line = Buffer | string;

export function readLines(stream: Readable, onLine: (line: Buffer) => void): void {
  const lines = new LineSplitter(onLine);
  stream.on('data', (chunk: Buffer) => lines.push(chunk)).on('end', () => lines.end());
}

export interface Pausable {
  pause(): void;
  resume(): void;
}

/** Writes lines, and holds their source back while the reader is behind. */
export function pacedWriter(sink: Writable, source: Pausable): (line: Line) => void {
  for (const event of ['drain', 'close']) sink.on(event, () => source.resume());
  return (line) => {
    if (sink.writable && !sink.write(line) && sink.writableNeedDrain) source.pause();
  };
}
