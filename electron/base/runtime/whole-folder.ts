import fs from 'node:fs';
import path from 'node:path';
import { whenFree } from '../when-free.ts';

/** `fill` works in a folder beside `destination` and names what to keep, which appears complete or not at all. */
export async function makeWhole(destination: string, fill: (work: string) => Promise<string>): Promise<void> {
  fs.mkdirSync(path.dirname(destination), { recursive: true });
  const work = fs.mkdtempSync(`${destination}-fetching-`);
  const remove = (): void => fs.rmSync(work, { recursive: true, force: true, maxRetries: 5 });
  // Ctrl+C during a long download ends the process without coming back here.
  process.once('exit', remove);
  try {
    const filled = await fill(work);
    // Another first run may have finished in the meantime.
    whenFree(() => fs.existsSync(destination) || fs.renameSync(filled, destination));
  } finally {
    process.off('exit', remove);
    remove();
  }
}
