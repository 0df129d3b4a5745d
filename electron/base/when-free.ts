import path from 'node:path';
import { systemCodeOf } from './errors.ts';

const IN_USE = ['EPERM', 'EACCES', 'EBUSY'];
/** Well under the ten seconds after which a client takes a lock for stale. */
const PATIENCE_MS = 3000;
const PAUSE_MS = 25;

/** Windows neither replaces nor moves a file that another program has open, as a virus scanner does with each new one. */
export function whenFree(move: (isRetry: boolean) => void): void {
  const until = performance.now() + PATIENCE_MS;
  for (let isRetry = false; ; isRetry = true) {
    try {
      move(isRetry);
      return;
    } catch (error) {
      const mayPass = path.sep === '\\' && IN_USE.includes(systemCodeOf(error) ?? '');
      if (!mayPass || performance.now() > until) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS);
    }
  }
}
