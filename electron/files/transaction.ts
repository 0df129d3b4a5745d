import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import { systemCodeOf, TareError, writeFailure } from '../base/errors.ts';
import { whenFree } from '../base/when-free.ts';
import { copyAccess } from './access.ts';
import { ABSENT, signatureOf } from './config-files.ts';
import { type Held, lockFile, removeIfEmpty } from './own/locks.ts';
import { digest, digestOfFile, readCache, uniqueId, writeOwnFile } from './own/own-files.ts';

export interface Write {
  /** With every link followed, so that the links stay. */
  path: string;
  /** The paths by which a client knows the file, and locks it. */
  lockAs: string[];
  /** Null deletes the file. */
  bytes: Buffer | string | null;
  /** The file's signature when it was read. */
  signature: string;
  /** For a new file. */
  mode: number;
}

const record = z.lazy(() =>
  z.object({
    version: z.literal(1),
    id: z.string(),
    /** Once every new file is on the disk, the change can be finished. Before, it can only be dropped. */
    ready: z.boolean(),
    folders: z.array(z.string()),
    locks: z.array(z.string()),
    files: z.array(z.object({ path: z.string(), before: z.string(), after: z.string() })),
  }),
);
type Pending = z.infer<typeof record>;
type PendingFile = Pending['files'][number];

const beside = (file: string, id: string, age: 'old' | 'new'): string =>
  path.join(path.dirname(file), `.${path.basename(file)}.tare-${id}.${age}`);

const contentOf = (file: string): string => (fs.existsSync(file) ? digestOfFile(file) : ABSENT);

/** The folders above `file` that are not there, outermost first. */
export function missingFolders(file: string): string[] {
  const folder = path.dirname(file);
  return fs.existsSync(folder) ? [] : [...missingFolders(folder), folder];
}

async function lockAll(files: string[], held: Held[], staleMs?: number): Promise<void> {
  for (const file of files) {
    try {
      held.push(await lockFile(file, staleMs));
    } catch (error) {
      // A link may sit in a folder that nobody can write to. Then the client cannot lock there either.
      if (!['EACCES', 'EPERM', 'EROFS', 'ENOENT'].includes(systemCodeOf(error) ?? '')) throw error;
    }
  }
}

/** The bytes go in last, so that nobody can read them whom `original` keeps out. */
function writeLike(original: string, file: string, bytes: Buffer | string): void {
  const descriptor = fs.openSync(file, 'wx', 0o600);
  try {
    copyAccess(original, file);
    fs.ftruncateSync(descriptor);
    fs.writeFileSync(descriptor, bytes);
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function prepare({ path: file, bytes, mode }: Write, id: string): void {
  if (bytes === null) return;
  if (fs.existsSync(file)) writeLike(file, beside(file, id, 'new'), bytes);
  else fs.writeFileSync(beside(file, id, 'new'), bytes, { flag: 'wx', mode, flush: true });
}

/** A second name for the old file takes no space, so going back works on a full disk. */
function keepOld(file: string, id: string): void {
  if (!fs.existsSync(file)) return;
  try {
    fs.linkSync(file, beside(file, id, 'old'));
  } catch {
    writeLike(file, beside(file, id, 'old'), fs.readFileSync(file));
  }
}

/** Whether the file has other names than the one by which another Tare is keeping it just now. */
export function hasOtherLinks(file: string): boolean {
  const statOf = (name: string): fs.Stats | undefined => fs.statSync(name, { throwIfNoEntry: false });
  const stats = statOf(file);
  if (!stats || stats.nlink < 2) return false;
  const folder = path.dirname(file);
  const kept = fs
    .readdirSync(folder)
    .filter((name) => name.startsWith(`.${path.basename(file)}.tare-`))
    .filter((name) => statOf(path.join(folder, name))?.ino === stats.ino);
  // That Tare may have finished while the folder was read.
  const now = statOf(file);
  return now?.ino === stats.ino && now.nlink > 1 + kept.length;
}

const keepsChanging = (file: string): TareError =>
  new TareError('stale', `${file} keeps changing. Nothing was written. Try again.`);

const remove = (file: string): void => whenFree(() => fs.rmSync(file, { force: true }));

function moveTo(age: 'old' | 'new', file: PendingFile, id: string): void {
  whenFree((isRetry) => {
    // Whoever had it open may have been writing to it.
    if (isRetry && age === 'new' && contentOf(file.path) !== file.before) throw keepsChanging(file.path);
    if ((age === 'new' ? file.after : file.before) === ABSENT) fs.rmSync(file.path, { force: true });
    else fs.renameSync(beside(file.path, id, age), file.path);
  });
}

function cleanUp(pending: Pending, pendingFile: string, held: Held[]): void {
  for (const { path: file } of pending.files) {
    for (const age of ['old', 'new'] as const) remove(beside(file, pending.id, age));
  }
  for (const lock of held) lock.release();
  for (const folder of pending.folders.toReversed()) removeIfEmpty(folder);
  remove(pendingFile);
}

function assertUnchanged(writes: Write[]): void {
  const changed = writes.find((write) => signatureOf(write.path) !== write.signature);
  if (changed) throw keepsChanging(changed.path);
}

/** No timer runs while a slow disk is written to, so a lock can go stale between two steps. */
function assertHeld(held: Held[]): void {
  if (!held.every((lock) => lock.refresh()))
    throw new TareError('stale', 'Another program keeps taking the lock of a file. Nothing was written. Try again.');
}

/**
 * Writes all the files or none. `pendingFile` records the change while it is under way, so that
 * `recover` can settle it if this process dies. The caller keeps other Tares away from that file.
 */
export async function commit(writes: Write[], pendingFile: string): Promise<void> {
  const pending: Pending = {
    version: 1,
    id: uniqueId(),
    ready: false,
    folders: [...new Set(writes.flatMap((write) => missingFolders(write.path)))],
    locks: [...new Set(writes.flatMap((write) => write.lockAs))].sort(),
    files: writes.map((write) => ({
      path: write.path,
      before: '',
      after: write.bytes === null ? ABSENT : digest(write.bytes),
    })),
  };
  const held: Held[] = [];
  const moved: PendingFile[] = [];
  let current = pendingFile;
  try {
    writeOwnFile(pendingFile, pending);
    for (current of pending.folders) fs.mkdirSync(current, { recursive: true });
    await lockAll(pending.locks, held);
    for (const write of writes) {
      current = write.path;
      prepare(write, pending.id);
      assertHeld(held);
    }
    for (const file of pending.files) file.before = contentOf(file.path);
    assertUnchanged(writes);
    for ({ path: current } of pending.files) keepOld(current, pending.id);
    writeOwnFile(pendingFile, { ...pending, ready: true });
    assertHeld(held);
    for (const file of pending.files) {
      current = file.path;
      moveTo('new', file, pending.id);
      moved.push(file);
    }
  } catch (error) {
    for (const file of moved) moveTo('old', file, pending.id);
    cleanUp(pending, pendingFile, held);
    throw writeFailure(current, error);
  }
  cleanUp(pending, pendingFile, held);
}

/** Finishes or reverses a change that a dead Tare left. Returns the files of one that can be neither. */
export async function recover(pendingFile: string): Promise<string[]> {
  const { data: pending } = record.safeParse(readCache(pendingFile));
  if (!pending) return [];
  const held: Held[] = [];
  // Locks that the dead Tare left need not be waited for as long as a client's.
  await lockAll(pending.locks, held, 1000);
  let torn: string[] = [];
  if (pending.ready) {
    const landed = (file: PendingFile): boolean =>
      !fs.existsSync(file.after === ABSENT ? file.path : beside(file.path, pending.id, 'new'));
    const [done, left] = [pending.files.filter(landed), pending.files.filter((file) => !landed(file))];
    // Whichever way overwrites no edit that was made since.
    if (left.every((file) => contentOf(file.path) === file.before)) {
      for (const file of left) moveTo('new', file, pending.id);
    } else if (done.every((file) => contentOf(file.path) === file.after)) {
      for (const file of done) moveTo('old', file, pending.id);
    } else torn = done.map((file) => file.path);
  }
  cleanUp(pending, pendingFile, held);
  return torn;
}
