import fs from 'node:fs';
import { LineSplitter } from '../../../base/line-splitter.ts';
import { EventLog } from './events.ts';
import type { Extract, HistoryPart } from './history.ts';
import { type LineFormat, linePart, takeLine } from './line-file.ts';
import { pace } from './pace.ts';

async function readCompressed(file: string, format: LineFormat): Promise<Extract> {
  // Node has Zstandard only from release 22.
  const { Decompress } = await import('fzstd');
  const log = new EventLog();
  const lines = new LineSplitter((line) => takeLine(format, line, 0, line.length - 1, log));
  const stream = new Decompress((bytes) => lines.push(Buffer.from(bytes)));
  for await (const chunk of fs.createReadStream(file)) {
    stream.push(chunk);
    await pace();
  }
  stream.push(new Uint8Array(), true);
  lines.end();
  return log.extract();
}

/** A file of lines in Zstandard. Nothing is appended to one, so it is read whole. */
export const compressedPart = (file: string, stats: fs.Stats, format: LineFormat): HistoryPart => ({
  ...linePart(file, stats, format),
  read: () => readCompressed(file, format),
});
