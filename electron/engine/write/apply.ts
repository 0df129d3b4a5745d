import { bearingOn, labelsOf } from '../../../shared/changes/cells.ts';
import { changeId, kindOf } from '../../../shared/changes/change.ts';
import type { Draft, HistoryEntry, Review } from '../../../shared/changes/draft.ts';
import { formatList } from '../../../shared/inventory/format.ts';
import { groupedBy } from '../../base/collections.ts';
import { launcherFile, writeLauncher } from '../../slim/entry/launcher.ts';
import { topicOf } from '../gate/topics.ts';
import type { Engine } from '../read/engine.ts';
import type { Target } from '../read/target.ts';
import { historyEntryOf } from './history.ts';
import { assertProjectStands, commitEntry, untilFresh } from './record.ts';
import { type Outlook, reviewDraft } from './review.ts';
import { takenAfter, takenIn } from './taken.ts';

export interface Applied {
  review: Review;
  /** False where the review has refusals, or is no longer the one that was shown. */
  accepted: boolean;
  /** Null where nothing was written. */
  entry: HistoryEntry | null;
}

function summaryOf({ changes, profile }: Draft): string {
  const asked = new Set(profile?.changes);
  const others = changes.filter((change) => !asked.has(changeId(change)));
  const parts = [...groupedBy(labelsOf(others), ({ done }) => done)].map(([done, alike]) =>
    done.replace('%', () =>
      formatList(
        alike.map(({ subject }) => subject),
        3,
      ),
    ),
  );
  const summary = [...(others.length < changes.length ? [`used the profile ${profile?.name}`] : []), ...parts].join(
    '; ',
  );
  return summary.charAt(0).toUpperCase() + summary.slice(1);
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
    assertProjectStands(target.project);
    const state = journal.read();
    const before = await engine.load(target);
    const { review, files, outlooks, others, changes } = await reviewDraft(engine, before, draft, state);
    const accepted = review.refusals.length === 0 && (reviewId ?? review.id) === review.id && outlooks.every(isReady);
    const launcher = launcherFile(engine.environment);
    const servers = outlooks.flatMap(({ planned }) => planned.setup.servers);
    const startsTare =
      servers.some(({ gateway }) => gateway?.program === launcher) ||
      changes.some((change) => change.kind === 'guard' && change.mode !== 'off');
    if (accepted && startsTare) writeLauncher(engine.environment);
    if (!accepted || files.length === 0) return { review, accepted, entry: null };
    const entry = await commitEntry(engine, state, files, {
      client: target.client.id,
      project: target.project,
      summary: summaryOf(draft),
      taken: takenAfter(
        takenIn(state, target),
        { ...draft, changes: bearingOn(target.project, draft.changes) },
        before.setup,
        outlooks[0]?.planned.setup ?? before.setup,
      ),
      about: {
        version: target.version,
        projects: others,
        scopes: [
          ...new Set(changes.flatMap((change) => change.scope ?? (kindOf(change).namesItsFile ? [] : review.scope))),
        ],
        topics: changes.map((change) => topicOf(change, target, review.scope)),
      },
    });
    return { review, accepted, entry: historyEntryOf(entry) };
  };
  return journal.exclusively(() => untilFresh(attempt));
}
