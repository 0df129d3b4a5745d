// Only V8's watchdog can stop code that never returns to the event loop.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type RunningScriptOptions, Script } from 'node:vm';
import { isMainThread } from 'node:worker_threads';
import { systemCodeOf } from './errors.ts';

const SLOT = 'tare.watched';
const CALL = new Script(`globalThis[Symbol.for('${SLOT}')]()`);

function watched<Result>(work: () => Result, options: RunningScriptOptions): Result {
  Reflect.set(globalThis, Symbol.for(SLOT), work);
  try {
    return CALL.runInThisContext({ ...options, displayErrors: false });
  } finally {
    Reflect.deleteProperty(globalThis, Symbol.for(SLOT));
  }
}

/** Undefined if `work` had to be stopped, which may leave whatever it changes half changed. */
export function unlessSlow<Result>(work: () => Result, timeout: number): Result | undefined {
  try {
    return watched(work, { timeout });
  } catch (error) {
    if (systemCodeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  }
}

/** Runs long work that writes nothing, so that Ctrl-C does not have to wait for its end. */
export async function interruptibly<Result>(work: () => Result): Promise<Result> {
  if (!isMainThread || process.listenerCount('SIGINT') === 0) return work();
  // The watchdog takes the signal over, and one that had come but was not handled yet would be lost.
  await nextTurn();
  await nextTurn();
  try {
    return watched(work, { breakOnSigint: true });
  } catch (error) {
    if (systemCodeOf(error) !== 'ERR_SCRIPT_EXECUTION_INTERRUPTED') throw error;
    process.emit('SIGINT', 'SIGINT');
    // The handler ends the process.
    return new Promise(() => {});
  }
}
