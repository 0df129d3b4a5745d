import type { Draft, HistoryEntry, Review } from '../../shared/draft.ts';
import { serverOf } from '../../shared/draft.ts';
import { maskSecrets } from '../../shared/secrets.ts';
import { TareError } from '../errors.ts';
import { keyOf, type Mark } from '../files/edits.ts';
import type { Entry, FileRecord } from '../files/journal.ts';
import { digest, uniqueId } from '../files/own-files.ts';
import { writeOf } from '../files/planned-file.ts';
import { launcherFile, writeLauncher } from '../slim/launcher.ts';
import { summaryOf } from './deeds.ts';
import type { Engine, Reading } from './engine.ts';
import { type ReviewedFile, reviewDraft } from './review.ts';
import type { Target } from './target.ts';

const TRIES = 20;

export interface Applied {
  review: Review;
  /** False where the review has refusals, or is no longer the one that was shown. */
  accepted: boolean;
  /** Null where nothing was written. */
  entry: HistoryEntry | null;
}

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

/** A stored diff is masked again, by all that the detector knows today. */
export function historyEntryOf({ files, about: _about, ...entry }: Entry): HistoryEntry {
  const shown = files.map(({ path, action, reachesTeam, diff }) => ({
    path,
    action,
    reachesTeam,
    diff: maskSecrets(diff),
  }));
  return { ...entry, files: shown };
}

function onlyIn(marks: Mark[], others: Mark[]): Mark[] {
  const keys = new Set(others.map(keyOf));
  return marks.filter((mark) => !keys.has(keyOf(mark)));
}

function recordOf({ planned, splices, shown }: ReviewedFile): FileRecord {
  const { text, before, edits, inverse, seed, marks, marksBefore } = planned;
  return {
    ...shown,
    after: text === null ? null : digest(text),
    encoding: before.encoding,
    splices,
    inverse,
    seed,
    companionOf: edits.flatMap((edit) => (edit.op === 'add-line' && edit.companionOf) || [])[0],
    marksAdded: onlyIn(marks, marksBefore),
    marksRemoved: onlyIn(marksBefore, marks),
  };
}

/**
 * Plans the draft again against the files as they are now, and writes it if that is what `reviewId` showed. It starts no
 * server, so the window and the command line go through `applyProven`.
 */
export function applyDraft(
  engine: Engine,
  target: Target,
  draft: Draft,
  reviewId?: string,
  isReady: (before: Reading, planned: Reading) => boolean = () => true,
): Promise<Applied> {
  const { journal } = engine;
  const attempt = async (): Promise<Applied> => {
    const state = journal.read();
    const before = await engine.load(target);
    const { review, files, planned, changes } = await reviewDraft(engine, before, draft, state);
    const accepted = review.refusals.length === 0 && (reviewId ?? review.id) === review.id && isReady(before, planned);
    const launcher = launcherFile(engine.environment);
    if (accepted && planned.setup.servers.some(({ gateway }) => gateway?.program === launcher))
      writeLauncher(engine.environment);
    if (!accepted || files.length === 0) return { review, accepted, entry: null };
    const entry: Entry = {
      id: uniqueId(),
      at: Date.now(),
      client: target.client.id,
      project: target.project,
      summary: summaryOf(draft.changes),
      files: files.map(recordOf),
      undone: false,
      about: { version: target.version, servers: [...new Set(changes.map(serverOf))] },
    };
    const marks = Object.fromEntries(files.map(({ planned }) => [planned.realPath, planned.marks]));
    await journal.commit(
      files.map(({ planned }) => writeOf(planned)),
      { ...state, entries: [...state.entries, entry], marks: { ...state.marks, ...marks } },
    );
    return { review, accepted, entry: historyEntryOf(entry) };
  };
  return journal.exclusively(() => untilFresh(attempt));
}
