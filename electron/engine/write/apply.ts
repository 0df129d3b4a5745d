import { maskSecrets } from '../../../shared/base/secrets.ts';
import { type Change, labelOf, serverOf } from '../../../shared/changes/change.ts';
import type { Draft, HistoryEntry, Review } from '../../../shared/changes/draft.ts';
import { formatList } from '../../../shared/inventory/format.ts';
import { groupedBy } from '../../base/collections.ts';
import { TareError } from '../../base/errors.ts';
import { keyOf, type OwnershipRecord } from '../../files/edits/edits.ts';
import type { Entry, FileRecord } from '../../files/journal.ts';
import { digest, uniqueId } from '../../files/own/own-files.ts';
import { writeOf } from '../../files/planned-file.ts';
import { launcherFile, writeLauncher } from '../../slim/entry/launcher.ts';
import type { Engine } from '../read/engine.ts';
import type { Target } from '../read/target.ts';
import { type Outlook, type ReviewedFile, reviewDraft } from './review.ts';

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

function summaryOf(changes: readonly Change[]): string {
  const summary = [...groupedBy(changes.map(labelOf), ({ done }) => done)]
    .map(([done, alike]) =>
      done.replace('%', () =>
        formatList(
          alike.map(({ subject }) => subject),
          3,
        ),
      ),
    )
    .join('; ');
  return summary.charAt(0).toUpperCase() + summary.slice(1);
}

function onlyIn(ownership: OwnershipRecord[], others: OwnershipRecord[]): OwnershipRecord[] {
  const keys = new Set(others.map(keyOf));
  return ownership.filter((owned) => !keys.has(keyOf(owned)));
}

function recordOf({ planned, splices, shown }: ReviewedFile): FileRecord {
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

/**
 * Plans the draft again against the files as they are now, and writes it if that is what `reviewId` showed. It starts no
 * server, so the window and the command line go through `applyProven`.
 */
export function applyDraft(
  engine: Engine,
  target: Target,
  draft: Draft,
  reviewId?: string,
  isReady: (outlook: Outlook) => boolean = () => true,
): Promise<Applied> {
  const { journal } = engine;
  const attempt = async (): Promise<Applied> => {
    const state = journal.read();
    const before = await engine.load(target);
    const { review, files, outlooks, changes } = await reviewDraft(engine, before, draft, state);
    const accepted = review.refusals.length === 0 && (reviewId ?? review.id) === review.id && outlooks.every(isReady);
    const launcher = launcherFile(engine.environment);
    const servers = outlooks.flatMap(({ planned }) => planned.setup.servers);
    if (accepted && servers.some(({ gateway }) => gateway?.program === launcher)) writeLauncher(engine.environment);
    if (!accepted || files.length === 0) return { review, accepted, entry: null };
    const entry: Entry = {
      id: uniqueId(),
      at: Date.now(),
      client: target.client.id,
      project: target.project,
      summary: summaryOf(draft.changes),
      files: files.map(recordOf),
      undone: false,
      about: {
        version: target.version,
        servers: [...new Set(changes.map(serverOf))].filter((server) => server !== undefined),
        projects: outlooks.slice(1).map(({ before }) => before.target.project),
      },
    };
    const ownership = Object.fromEntries(files.map(({ planned }) => [planned.realPath, planned.ownership]));
    await journal.commit(
      files.map(({ planned }) => writeOf(planned)),
      { ...state, entries: [...state.entries, entry], marks: { ...state.marks, ...ownership } },
    );
    return { review, accepted, entry: historyEntryOf(entry) };
  };
  return journal.exclusively(() => untilFresh(attempt));
}
