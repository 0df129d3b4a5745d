// A draft from its first figure to Apply, and the way back.
import { teamNotes } from '../../../shared/budget/check.ts';
import type { Draft, HistoryEntry, Review } from '../../../shared/changes/draft.ts';
import type { Argument, Operations, Reply } from '../../../shared/ipc.ts';
import { historyEntryOf } from '../../engine/write/history.ts';
import type { Reviewed } from '../../engine/write/review.ts';
import type { Direction } from '../../engine/write/undo.ts';
import { checkOf, measure } from '../../features/budget/measurement.ts';
import type { Drafts } from './drafts.ts';
import type { SessionParts } from './session-parts.ts';

export type DraftOperations = Operations<
  'getFigures' | 'review' | 'connectDraft' | 'apply' | 'getKeptDraft' | 'keepDraft' | 'getHistory' | 'undo' | 'redo'
>;

export function draftOperations(
  { engine, current, teamBudget, refresh, jobs }: SessionParts,
  drafts: Drafts,
): DraftOperations {
  async function reviewed(draft: Draft): Promise<Reviewed> {
    const before = await engine().load((await current()).target);
    const { reviewDraft } = await import('../../engine/write/review.ts');
    const { ready, waiting } = drafts.sorted(draft.changes, before);
    const made = await reviewDraft(engine(), before, { ...draft, changes: ready }, engine().journal.read());
    return { ...made, review: { ...made.review, refusals: [...waiting, ...made.review.refusals] } };
  }

  async function review({ draft }: Argument<'review'>): Promise<Reply<'review'>> {
    const { withTrustQuestions } = await import('../../engine/write/proof.ts');
    const made = await reviewed(draft);
    const shown = await withTrustQuestions(engine(), draft, made);
    const team = teamBudget();
    if (!team) return shown;
    const check = checkOf(await measure(engine(), team.held, { files: made.planned.site.files }));
    const notes = [...shown.notes, ...teamNotes(team.saved, check, (shown.saving ?? 0) > 0)];
    return { ...shown, notes, teamBudget: check };
  }

  async function reverse(direction: Direction, id: string): Promise<HistoryEntry> {
    const { reverseChange } = await import('../../engine/write/undo.ts');
    const entry = await reverseChange(engine(), direction, { id });
    await refresh();
    return entry;
  }

  return {
    review,
    async getFigures({ draft, alternatives }): Promise<Reply<'getFigures'>> {
      const { figuresOf } = await import('../../engine/write/figure.ts');
      return figuresOf(engine(), await current(), draft, alternatives);
    },
    async connectDraft({ draft }): Promise<Review> {
      const signal = jobs.start('connectDraft');
      const { review: shown, planned } = await reviewed(draft);
      // What may not be written may not be started either, such as a project's server that is moved before it is trusted.
      const servers = shown.refusals.length > 0 ? [] : shown.entries.map(({ server }) => server.name);
      await engine().connect(planned, { servers, unsaved: true, listensOn: true, signal });
      return review({ draft });
    },
    async apply({ draft, reviewId }): Promise<Reply<'apply'>> {
      const signal = jobs.start('apply');
      const { applyProven } = await import('../../engine/write/proof.ts');
      const before = await current();
      const { target } = before;
      const applied = await applyProven(engine(), target, draft, { reviewId, signal });
      const { accepted, review: shown, entry, unproven } = applied;
      if (accepted) {
        await drafts.forget({ client: target.client.id, project: target.project }, draft.changes);
        const { startGuarding } = await import('../../features/budget/guard.ts');
        await startGuarding(engine(), before, draft.changes);
      }
      await refresh();
      if (unproven.some(({ asks }) => asks)) return { outcome: 'stale', review: { ...shown, refusals: unproven } };
      if (unproven.length > 0) return { outcome: 'unproven', refusals: unproven };
      return accepted ? { outcome: 'applied', entry } : { outcome: 'stale', review: shown };
    },
    getKeptDraft: (place) => drafts.read(place),
    keepDraft: ({ place, draft }) => drafts.keep(place, draft),
    getHistory: async () => engine().journal.read().entries.map(historyEntryOf).reverse(),
    undo: ({ id }) => reverse('undo', id),
    redo: ({ id }) => reverse('redo', id),
  };
}
