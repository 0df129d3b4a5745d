import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { systemCodeOf, TareError, writeFailure } from '../../base/errors.ts';

/** Clients refresh a lock that they hold more often than this. */
const STALE_MS = 10_000;
const PATIENCE_MS = 12_000;
const OWN_PATIENCE_MS = 60_000;

const REFRESH_MS = 2000;

export interface Held {
  /** Shows others that it is still in use. False if it went stale meanwhile, and one of them took it. */
  refresh(): boolean;
  release(): void;
}

const ageOf = (file: string): number =>
  Date.now() - (fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());

interface Lock {
  path: string;
  patienceMs: number;
  /** Fails with EEXIST while another holds it. */
  take(): void;
  abandoned(): boolean;
  remove(): void;
}

/** A lock is known by the time that its holder last gave it, since a new one may get the inode of the old. */
function holding({ path: lock, remove }: Lock): Held {
  const stampOf = (): bigint | undefined => fs.statSync(lock, { bigint: true, throwIfNoEntry: false })?.mtimeNs;
  let stamp = stampOf();
  const refresh = (): boolean => {
    try {
      if (stampOf() !== stamp) return false;
      fs.utimesSync(lock, new Date(), new Date());
      stamp = stampOf();
    } catch {
      // Where times cannot be set, it is held until it goes stale.
    }
    return true;
  };
  const timer = setInterval(refresh, REFRESH_MS).unref();
  const release = (): void => {
    clearInterval(timer);
    if (stampOf() === stamp) remove();
  };
  return { refresh, release };
}

async function acquire(lock: Lock): Promise<Held> {
  for (const deadline = Date.now() + lock.patienceMs; Date.now() < deadline; await sleep(10 + Math.random() * 30)) {
    try {
      lock.take();
      return holding(lock);
    } catch (error) {
      if (systemCodeOf(error) !== 'EEXIST') throw error;
    }
    if (lock.abandoned()) lock.remove();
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
export function lockFile(file: string, staleMs = STALE_MS): Promise<Held> {
  const lock = `${file}.lock`;
  return acquire({
    path: lock,
    patienceMs: PATIENCE_MS,
    take: () => fs.mkdirSync(lock),
    abandoned: () => ageOf(lock) > staleMs,
    remove: () => removeIfEmpty(lock),
  });
}

/** One thread of a process takes Tare's own locks, and these are the ones that it holds. */
const ownLocks = new Set<string>();

const holderOf = (lock: string): number => Number(fs.readFileSync(lock, 'utf8'));

function holderHasGone(lock: string): boolean {
  try {
    const pid = holderOf(lock);
    // An empty lock is one whose holder has not written its id yet, or died just then.
    if (!pid) return ageOf(lock) > 1000;
    // An earlier thread's, or that of an earlier process with this id, as in a container.
    if (pid === process.pid) return !ownLocks.has(lock);
    process.kill(pid, 0);
    return ageOf(lock) > OWN_PATIENCE_MS * 2;
  } catch (error) {
    return systemCodeOf(error) === 'ESRCH';
  }
}

function takeOwnLock(lock: string): void {
  const descriptor = fs.openSync(lock, 'wx', 0o600);
  try {
    fs.writeFileSync(descriptor, String(process.pid));
  } catch (error) {
    fs.rmSync(lock, { force: true });
    throw error;
  } finally {
    fs.closeSync(descriptor);
  }
  ownLocks.add(lock);
}

/** Runs `work` while no other Tare changes this file of Tare's own. A dead holder's lock is taken over at once. */
export async function withOwnLock<Result>(file: string, work: () => Result | Promise<Result>): Promise<Result> {
  const lock = `${file}.lock`;
  let held: Held;
  try {
    fs.mkdirSync(path.dirname(lock), { recursive: true, mode: 0o700 });
    held = await acquire({
      path: lock,
      patienceMs: OWN_PATIENCE_MS,
      take: () => takeOwnLock(lock),
      abandoned: () => holderHasGone(lock),
      remove: () => fs.rmSync(lock, { force: true }),
    });
  } catch (error) {
    throw writeFailure(`in Tare's own folder, ${path.dirname(lock)}`, error);
  }
  try {
    return await work();
  } finally {
    ownLocks.delete(lock);
    held.release();
  }
}

/** For when the engine's thread has died. Its process lives on, so other Tares would wait for what it held. */
export function releaseOwnLocks(dataDir: string): void {
  for (const folder of [dataDir, path.join(dataDir, 'sign-ins')]) {
    try {
      const locks = fs.readdirSync(folder).flatMap((name) => (name.endsWith('.lock') ? path.join(folder, name) : []));
      for (const lock of locks) if (holderOf(lock) === process.pid) fs.rmSync(lock, { force: true });
    } catch {
      // There is no such folder. A lock that is missed goes stale.
    }
  }
}
