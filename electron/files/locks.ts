import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { systemCodeOf, TareError } from '../errors.ts';

/** Clients refresh a lock that they hold more often than this. */
const STALE_MS = 10_000;
const PATIENCE_MS = 12_000;
const OWN_PATIENCE_MS = 60_000;

export type Unlock = () => void;

const ageOf = (file: string): number =>
  Date.now() - (fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());

interface Lock {
  path: string;
  patienceMs: number;
  /** Fails with EEXIST while another holds it. */
  take(): void;
  abandoned(): boolean;
  release: Unlock;
}

async function acquire(lock: Lock): Promise<Unlock> {
  for (const deadline = Date.now() + lock.patienceMs; Date.now() < deadline; await sleep(10 + Math.random() * 30)) {
    try {
      lock.take();
      return lock.release;
    } catch (error) {
      if (systemCodeOf(error) !== 'EEXIST') throw error;
    }
    if (lock.abandoned()) lock.release();
  }
  throw new TareError('locked', `Another program holds ${lock.path}. Nothing was written. Try again once it is done.`);
}

export function removeIfEmpty(folder: string): boolean {
  try {
    fs.rmdirSync(folder);
    return true;
  } catch {
    return false;
  }
}

/** Takes an empty folder FILE.lock, as Claude Code does, so that neither it nor another Tare writes meanwhile. */
export function lockFile(file: string, staleMs = STALE_MS): Promise<Unlock> {
  const lock = `${file}.lock`;
  return acquire({
    path: lock,
    patienceMs: PATIENCE_MS,
    take: () => fs.mkdirSync(lock),
    abandoned: () => ageOf(lock) > staleMs,
    release: () => removeIfEmpty(lock),
  });
}

function holderHasGone(lock: string): boolean {
  try {
    const pid = Number(fs.readFileSync(lock, 'utf8'));
    // An empty lock is one whose holder has not written its id yet, or died just then.
    if (!pid) return ageOf(lock) > 1000;
    process.kill(pid, 0);
    return ageOf(lock) > OWN_PATIENCE_MS * 2;
  } catch (error) {
    return systemCodeOf(error) === 'ESRCH';
  }
}

/** Runs `work` while no other Tare changes this file of Tare's own. A dead holder's lock is taken over at once. */
export async function withOwnLock<Result>(file: string, work: () => Result | Promise<Result>): Promise<Result> {
  const lock = `${file}.lock`;
  fs.mkdirSync(path.dirname(lock), { recursive: true, mode: 0o700 });
  const unlock = await acquire({
    path: lock,
    patienceMs: OWN_PATIENCE_MS,
    take: () => fs.writeFileSync(lock, String(process.pid), { flag: 'wx', mode: 0o600 }),
    abandoned: () => holderHasGone(lock),
    release: () => fs.rmSync(lock, { force: true }),
  });
  try {
    return await work();
  } finally {
    unlock();
  }
}
