import type { Readable, Writable } from 'node:stream';

const NEWLINE = 10;

/** One message on the wire, with its line break. Bytes where it is as it arrived. */
export type Line = Buffer | string;

/** Calls `onLine` with each line's bytes, in linear time. A last line with no break gets one. */
export function readLines(stream: Readable, onLine: (line: Buffer) => void): void {
  let begun: Buffer[] = [];
  const finish = (rest: Buffer): void => {
    const line = begun.length > 0 ? Buffer.concat([...begun, rest]) : rest;
    begun = [];
    onLine(line);
  };
  stream.on('data', (chunk: Buffer) => {
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(NEWLINE, start) + 1;
      if (end === 0) return void begun.push(chunk.subarray(start));
      finish(end - start === chunk.length ? chunk : chunk.subarray(start, end));
      start = end;
    }
  });
  stream.on('end', () => begun.length > 0 && finish(Buffer.of(NEWLINE)));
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
