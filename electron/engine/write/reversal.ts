// Plans the files that take back what a record of the journal wrote.
import { ConfigFiles, realPathOf } from '../../files/config-files.ts';
import { editText } from '../../files/edit-text.ts';
import {
  type Contents,
  type Edit,
  EditConflict,
  type Edited,
  isJsonEdit,
  keyOf,
  type OwnershipRecord,
} from '../../files/edits/edits.ts';
import { OwnershipList } from '../../files/edits/ownership-list.ts';
import type { FileRecord, JournalState } from '../../files/journal.ts';
import { digest } from '../../files/own/own-files.ts';
import { type PlannedFile, writeObstacle } from '../../files/planned-file.ts';
import { unsplice } from '../../files/splices.ts';
import { isOfText } from '../../files/toml/parse.ts';
import { isCompanion } from '../gate/topics.ts';
import { planFiles } from '../plan/plan-files.ts';
import type { Reading } from '../read/engine.ts';

/** A file does not let a record be taken back. The message is a sentence. */
export class Obstacle extends Error {
  constructor(
    message: string,
    /** Set where the file has been edited in the same place since. */
    readonly editedFile?: string,
  ) {
    super(message);
  }
}

function ownershipReversed(
  ownership: OwnershipRecord[],
  record: FileRecord,
  covers: (owned: OwnershipRecord, list: OwnershipList) => boolean,
): OwnershipRecord[] {
  const list = new OwnershipList(ownership);
  for (const owned of record.marksAdded) if (covers(owned, list)) list.remove(owned);
  for (const owned of record.marksRemoved) if (covers(owned, list)) list.push(owned);
  return list.all();
}

/** The edits keep their own records of containers, texts and lists of names. An item that they bring back lacks its purpose. */
function leftOutBy(edits: readonly Edit[]): (owned: OwnershipRecord, list: OwnershipList) => boolean {
  const lists = new Set(edits.flatMap((edit) => (edit.op === 'names' ? keyOf(edit.path) : [])));
  return (owned, list) =>
    owned.kind === 'value'
      ? !isOfText(owned) && !lists.has(keyOf(owned.path))
      : owned.kind === 'item' && !!list.item(owned.path, owned.wrote);
}

function attemptEdits(
  path: string,
  before: Contents,
  ownership: OwnershipRecord[],
  { inverse, seed }: FileRecord,
): Edited | EditConflict {
  try {
    return editText(path, before, ownership, inverse, seed);
  } catch (error) {
    if (error instanceof EditConflict) return error;
    throw error;
  }
}

function planRecord(record: FileRecord, state: JournalState, files: ConfigFiles): PlannedFile {
  const { path, reachesTeam, seed, inverse: edits } = record;
  const realPath = realPathOf(path);
  const found = files.text(path);
  const encoding = found.text === null ? record.encoding : found.encoding;
  if (encoding === 'bytes')
    throw new Obstacle(`${path} held bytes that are not UTF-8, and is gone. Restore it by hand.`);
  const before = { ...found, encoding };
  const ownershipBefore = state.marks[realPath] ?? [];
  const obstacle = writeObstacle(path, files);
  if (obstacle) throw new Obstacle(obstacle);
  const error = edits.every(isJsonEdit) ? files.json(path).error : null;
  if (error)
    throw new Obstacle(
      `${path}:${error.line ?? 1}:${error.column ?? 1} does not parse: ${error.cause}. Mend it first.`,
    );

  const common = { path, realPath, reachesTeam, before, seed, ownershipBefore, edits };
  const edited = attemptEdits(path, before, ownershipBefore, record);
  if (!before.unreadable && (before.text === null ? null : digest(before.text)) === record.after) {
    const text = record.action === 'create' ? null : unsplice(before.text ?? '', record.splices);
    // The bytes go back even where the edits do not fit. Then only an untouched file can be redone.
    const whole: Edit = { op: 'write', whole: before.text, expect: text };
    const inverse = edited instanceof EditConflict ? [whole] : edited.inverse;
    return { ...common, text, inverse, ownership: ownershipReversed(ownershipBefore, record, () => true) };
  }
  // Something else has edited the file since, so only Tare's own entries are taken back.
  if (edited instanceof EditConflict)
    throw new Obstacle(`in ${path}, ${edited.message}, and that edit would be lost. Change it by hand.`, path);
  return { ...common, ...edited, ownership: ownershipReversed(edited.ownership, record, leftOutBy(edits)) };
}

export function planReversal(records: readonly FileRecord[], state: JournalState, reading: Reading): PlannedFile[] {
  const files = new ConfigFiles();
  const own = records.filter((record) => !isCompanion(record)).map((record) => planRecord(record, state, files));
  const known = state.entries.flatMap((entry) => [...entry.files, ...(entry.undoing?.files ?? [])]);
  const companions = own.flatMap(({ path, before, text }) => {
    if ((text === null) === (before.text === null)) return [];
    const added = text === null ? known.findLast(({ companionOf }) => companionOf === path) : undefined;
    if (added) return added.inverse.map((edit) => ({ ...edit, file: added.path }));
    return reading.setup.companionEdits?.(path, text === null ? 'delete' : 'create') ?? [];
  });
  const writable = companions.filter(({ file }) => !writeObstacle(file, files));
  return [...own, ...planFiles(reading, [], writable, state.marks)];
}
