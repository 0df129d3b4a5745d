import fs from 'node:fs';
import path from 'node:path';
import type { HistoryPart, HistorySearch } from './history.ts';
import { type LineFormat, linePart } from './line-file.ts';
import { pace } from './pace.ts';
import { entriesIn } from './records.ts';

/** Every `.jsonl` file in a folder and below. Only with `top` are links to folders followed, as deeper ones could loop. */
export async function* transcriptsIn(
  folder: string,
  formatOf: (file: string) => LineFormat,
  warn: HistorySearch['warn'],
  top = false,
): AsyncGenerator<HistoryPart> {
  await pace();
  for (const entry of entriesIn(folder, warn)) {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory() || (top && entry.isSymbolicLink())) yield* transcriptsIn(file, formatOf, warn);
    else if (entry.name.endsWith('.jsonl')) {
      try {
        const stats = fs.statSync(file);
        if (stats.isFile()) yield linePart(file, stats, formatOf(file));
      } catch (error) {
        warn(file, error);
      }
    }
  }
}
