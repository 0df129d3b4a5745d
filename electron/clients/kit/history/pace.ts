import { setImmediate } from 'node:timers/promises';

const TURN_MS = 10;

let turnStarted = 0;

/** Lets other work run, if reading has held the event loop for a while. */
export async function pace(): Promise<void> {
  if (performance.now() - turnStarted < TURN_MS) return;
  await setImmediate();
  turnStarted = performance.now();
}
