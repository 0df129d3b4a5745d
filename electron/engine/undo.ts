import type { HistoryEntry } from '../../shared/draft.ts';
import { TareError } from '../errors.ts';
import { ConfigFiles, realPathOf } from '../files/config-files.ts';
import { editText } from '../files/edit-text.ts';
import { EditConflict, isJsonEdit, type Mark } from '../files/edits.ts';
import type { Entry, FileRecord, JournalState } from '../files/journal.ts';
import { MarkList } from '../files/mark-list.ts';
import { digest } from '../files/own-files.ts';
import { type PlannedFile, writeObstacle, writeOf } from '../files/planned-file.ts';
import { unsplice } from '../files/splices.ts';
import { isOfText } from '../files/toml.ts';
import { maskOf } from '../secrets.ts';
import { historyEntryOf, untilFresh } from './apply.ts';
import type { Engine } from './engine.ts';
import { breachOfUndo } from './gate/undoing.ts';
import { reviewFile } from './review.ts';

const refusal = (cause: string): TareError => new TareError('refused', `Cannot undo: ${cause} Nothing was written.`);

function marksUndone(marks: Mark[], record: FileRecord, covers: (mark: Mark) => boolean): Mark[] {
  const list = new MarkList(marks);
  for (const mark of record.marksAdded.filter(covers)) list.remove(mark);
  for (const mark of record.marksRemoved.filter(covers)) list.push(mark);
  return list.all();
}

function planUndo(record: FileRecord, state: JournalState, files: ConfigFiles): PlannedFile {
  const { path, reachesTeam, seed, inverse } = record;
  const realPath = realPathOf(path);
  const found = files.text(path);
  const before = found.text === null ? { ...found, encoding: record.encoding } : found;
  const marksBefore = state.marks[realPath] ?? [];
  const obstacle = writeObstacle(path);
  if (obstacle) throw refusal(obstacle);
  const common = { path, realPath, reachesTeam, before, seed, marksBefore, edits: inverse, inverse: [] };

  if (!before.unreadable && (before.text === null ? null : digest(before.text)) === record.after) {
    const text = record.action === 'create' ? null : unsplice(before.text ?? '', record.splices);
    return { ...common, text, marks: marksUndone(marksBefore, record, () => true) };
  }
  // Something else has edited the file since, so only Tare's own entries are taken back.
  const error = inverse.every(isJsonEdit) ? files.json(path).error : null;
  if (error)
    throw refusal(`${path}:${error.line ?? 1}:${error.column ?? 1} does not parse: ${error.cause}. Mend it first.`);
  try {
    const { text, marks } = editText(path, before, marksBefore, inverse, seed);
    return { ...common, text, marks: marksUndone(marks, record, (mark) => mark.kind === 'value' && !isOfText(mark)) };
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
        marks: { ...state.marks, ...Object.fromEntries(planned.map((file) => [file.realPath, file.marks])) },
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
