import { once } from 'node:events';
import { PassThrough, Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { pacedWriter, readLines } from './lines.ts';

test('lines keep their bytes wherever the stream is cut', async () => {
  const bytes = Buffer.from([...Buffer.from('é\r\n\nab'), 0xff, 10, 99]);
  for (let cut = 1; cut < bytes.length; cut++) {
    const [stream, lines] = [Readable.from([bytes.subarray(0, cut), bytes.subarray(cut)]), [] as Buffer[]];
    readLines(stream, (line) => lines.push(line));
    await once(stream, 'end');
    expect(lines.map((line) => line.toString('hex'))).toEqual(['c3a90d0a', '0a', '6162ff0a', '630a']);
  }
});

test('the source is held back until the reader has caught up', async () => {
  const [source, sink] = [new PassThrough().resume(), new PassThrough({ highWaterMark: 4 })];
  pacedWriter(sink, source)('more than four\n');
  expect(source.isPaused()).toBe(true);
  await once(sink.resume(), 'drain');
  expect(source.isPaused()).toBe(false);
});
