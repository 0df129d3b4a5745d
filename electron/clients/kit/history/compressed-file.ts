import fs from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { EventLog } from './events.ts';
import type { Extract, HistoryPart } from './history.ts';
import { HEAD, type LineFormat, linePart } from './line-file.ts';
import { pace } from './pace.ts';

async function readCompressed(file: string, format: LineFormat): Promise<Extract> {
  // Node has Zstandard only from release 22.
  const { Decompress } = await import('fzstd');
  const [log, decoder] = [new EventLog(), new StringDecoder()];
  let held = '';
  const stream = new Decompress((bytes, last) => {
    const [rest = '', ...more] = decoder.write(bytes).split('\n');
    const lines = [held + rest, ...more];
    held = last ? '' : (lines.pop() ?? '');
    for (const line of lines) if (!format.skips(line.slice(0, HEAD))) format.read(line, log);
  });
  for await (const chunk of fs.createReadStream(file)) {
    stream.push(chunk);
    await pace();
  }
  stream.push(new Uint8Array(), true);
  return log.extract();
}

/** A file of lines in Zstandard. Nothing is appended to one, so it is read whole. */
export const compressedPart = (file: string, stats: fs.Stats, format: LineFormat): HistoryPart => ({
  ...linePart(file, stats, format),
  read: () => readCompressed(file, format),
});
