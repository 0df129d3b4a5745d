import type { HistoryEntry } from '../../../shared/changes/draft.ts';
import { TareError } from '../../base/errors.ts';
import { maskOf } from '../../base/secrets.ts';
import { ConfigFiles, realPathOf } from '../../files/config-files.ts';
import { editText } from '../../files/edit-text.ts';
import { EditConflict, isJsonEdit, type OwnershipRecord } from '../../files/edits/edits.ts';
import { OwnershipList } from '../../files/edits/ownership-list.ts';
import type { Entry, FileRecord, JournalState } from '../../files/journal.ts';
import { digest } from '../../files/own/own-files.ts';
import { type PlannedFile, writeObstacle, writeOf } from '../../files/planned-file.ts';
import { unsplice } from '../../files/splices.ts';
import { isOfText } from '../../files/toml/parse.ts';
import { breachOfUndo } from '../gate/undoing.ts';
import type { Engine } from '../read/engine.ts';
import { historyEntryOf, untilFresh } from './apply.ts';
import { reviewFile } from './review.ts';

const refusal = (cause: string): TareError => new TareError('refused', `Cannot undo: ${cause} Nothing was written.`);

function ownershipUndone(
  ownership: OwnershipRecord[],
  record: FileRecord,
  covers: (owned: OwnershipRecord) => boolean,
): OwnershipRecord[] {
  const list = new OwnershipList(ownership);
  for (const owned of record.marksAdded.filter(covers)) list.remove(owned);
  for (const owned of record.marksRemoved.filter(covers)) list.push(owned);
  return list.all();
}

function planUndo(record: FileRecord, state: JournalState, files: ConfigFiles): PlannedFile {
  const { path, reachesTeam, seed, inverse } = record;
  const realPath = realPathOf(path);
  const found = files.text(path);
  const encoding = found.text === null ? record.encoding : found.encoding;
  if (encoding === 'bytes') throw refusal(`${path} held bytes that are not UTF-8, and is gone. Restore it by hand.`);
  const before = { ...found, encoding };
  const ownershipBefore = state.marks[realPath] ?? [];
  const obstacle = writeObstacle(path, files);
  if (obstacle) throw refusal(obstacle);
  const common = { path, realPath, reachesTeam, before, seed, ownershipBefore, edits: inverse, inverse: [] };

  if (!before.unreadable && (before.text === null ? null : digest(before.text)) === record.after) {
    const text = record.action === 'create' ? null : unsplice(before.text ?? '', record.splices);
    return { ...common, text, ownership: ownershipUndone(ownershipBefore, record, () => true) };
  }
  // Something else has edited the file since, so only Tare's own entries are taken back.
  const error = inverse.every(isJsonEdit) ? files.json(path).error : null;
  if (error)
    throw refusal(`${path}:${error.line ?? 1}:${error.column ?? 1} does not parse: ${error.cause}. Mend it first.`);
  try {
    const { text, ownership } = editText(path, before, ownershipBefore, inverse, seed);
    return {
      ...common,
      text,
      ownership: ownershipUndone(ownership, record, (owned) => owned.kind === 'value' && !isOfText(owned)),
    };
  } catch (conflict) {
    if (!(conflict instanceof EditConflict)) throw conflict;
    throw refusal(`in ${path}, ${conflict.message}, and that edit would be lost. Change it by hand.`);
  }
}

function entryToUndo({ entries }: JournalState, id: string | undefined): Entry {
  const entry = entries.findLast((candidate) => !candidate.undone && (id ?? candidate.id) === candidate.id);
  if (entry) return entry;
  throw new TareError(
    'refused',
    id ? 'That change has been undone already, or is no longer in the journal.' : 'There is nothing to undo.',
  );
}

/** Takes back one change, by default the newest. What it returns shows the undoing, not the change. */
export function undoChange(engine: Engine, options: { id?: string; dryRun?: boolean }): Promise<HistoryEntry> {
  const { journal } = engine;
  const attempt = async (): Promise<HistoryEntry> => {
    const state = journal.read();
    const entry = entryToUndo(state, options.id);
    const files = new ConfigFiles();
    const plan = (record: FileRecord): PlannedFile => planUndo(record, state, files);
    const own = entry.files.filter((record) => !record.companionOf).map(plan);
    const records = state.entries.flatMap((any) => any.files);
    const companions = own.flatMap(
      ({ path, text }) => (text === null && records.findLast(({ companionOf }) => companionOf === path)) || [],
    );
    const planned = [...own, ...companions.map(plan)];
    const changed = planned.filter((file) => file.text !== file.before.text);
    const breach = await breachOfUndo(engine, entry, changed);
    if (breach) throw refusal(`${breach} Take back what depends on it first, or change it by hand.`);
    if (!options.dryRun) {
      await journal.commit(changed.map(writeOf), {
        ...state,
        entries: state.entries.map((other) => (other === entry ? { ...entry, undone: true } : other)),
        marks: { ...state.marks, ...Object.fromEntries(planned.map((file) => [file.realPath, file.ownership])) },
      });
    }
    return {
      ...historyEntryOf(entry),
      undone: !options.dryRun,
      files: changed.map((file) => reviewFile(file, maskOf([])).shown),
    };
  };
  return journal.exclusively(() => untilFresh(attempt));
}
