// Writes planned files together with their place in the journal.
import fs from 'node:fs';
import { TareError } from '../../base/errors.ts';
import { keyOf, type OwnershipRecord } from '../../files/edits/edits.ts';
import type { Entry, FileRecord, JournalState } from '../../files/journal.ts';
import { withOwnLock } from '../../files/own/locks.ts';
import { digest, uniqueId } from '../../files/own/own-files.ts';
import { type PlannedFile, writeOf } from '../../files/planned-file.ts';
import type { Engine } from '../read/engine.ts';
import { entriesAt } from './history.ts';
import type { ReviewedFile } from './review.ts';

const TRIES = 20;

/** Runs a write again from a fresh reading when a file changed under it. */
export async function untilFresh<Result>(write: () => Promise<Result>): Promise<Result> {
  for (let tries = 1; ; tries += 1) {
    try {
      return await write();
    } catch (error) {
      if (!(error instanceof TareError && error.code === 'stale') || tries === TRIES) throw error;
    }
  }
}

export const goneProject = (project: string): string =>
  `The project's folder ${project} is gone. If it was moved or renamed, put it back first.`;

/** A write makes the folders above its file, and must not bring back a project that was deleted or renamed. */
export function assertProjectStands(project: string): void {
  if (!fs.existsSync(project)) throw new TareError('refused', `${goneProject(project)} Nothing was written.`);
}

function onlyIn(ownership: OwnershipRecord[], others: OwnershipRecord[]): OwnershipRecord[] {
  const keys = new Set(others.map(keyOf));
  return ownership.filter((owned) => !keys.has(keyOf(owned)));
}

export function recordOf({ planned, splices, shown }: ReviewedFile): FileRecord {
  const { text, before, edits, inverse, seed, ownership, ownershipBefore } = planned;
  return {
    ...shown,
    after: text === null ? null : digest(text),
    encoding: before.encoding,
    splices,
    inverse,
    seed,
    companionOf: edits.flatMap((edit) => (edit.op === 'add-line' && edit.companionOf) || [])[0],
    marksAdded: onlyIn(ownership, ownershipBefore),
    marksRemoved: onlyIn(ownershipBefore, ownership),
  };
}

/** Call it within the journal's `exclusively`. With no state, the journal stays as it is. */
export function commitFiles(
  { journal, settings }: Engine,
  files: readonly PlannedFile[],
  next: JournalState | undefined,
): Promise<void> {
  const ownership = Object.fromEntries(files.map((file) => [file.realPath, file.ownership]));
  const changed = files.filter(({ text, before }) => text !== before.text);
  // The settings have a lock of another kind, under the name that a config's would take.
  const isSettings = ({ path }: PlannedFile): boolean => path === settings.file;
  const writes = changed.map((file) => (isSettings(file) ? { ...writeOf(file), lockAs: [] } : writeOf(file)));
  const commit = (): Promise<void> =>
    journal.commit(writes, next && { ...next, marks: { ...next.marks, ...ownership } });
  return changed.some(isSettings) ? withOwnLock(settings.file, commit) : commit();
}

/** Writes the files as a new entry of the journal. */
export async function commitEntry(
  engine: Engine,
  state: JournalState,
  files: readonly ReviewedFile[],
  head: Pick<Entry, 'client' | 'project' | 'summary' | 'about' | 'taken'>,
): Promise<Entry> {
  for (const project of [head.project, ...(head.about?.projects ?? [])]) assertProjectStands(project);
  const entry: Entry = { id: uniqueId(), at: Date.now(), ...head, files: files.map(recordOf), undone: false };
  const elsewhere = new Set(state.entries.map(({ id }) => id));
  for (const { id } of entriesAt(state, { project: head.project })) elsewhere.delete(id);
  const redo = state.redo?.filter((id) => elsewhere.has(id));
  await commitFiles(
    engine,
    files.map(({ planned }) => planned),
    { ...state, entries: [...state.entries, entry], redo },
  );
  return entry;
}
