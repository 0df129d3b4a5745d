// A draft's way into the files: review, apply, undo.
import type { Draft, Review } from '../../shared/draft.ts';
import { attempt, failureText, loadView } from './engine.ts';
import { discardDraft, type Resolution, showNotice, useStore } from './store.ts';

/** A run of clicks makes one review. */
const REVIEW_DELAY_MS = 200;

const { getState, setState } = useStore;
let timer: number | undefined;
let newestReview = 0;

function settle(resolution: Resolution): void {
  if (getState().draft !== resolution.draft) return;
  setState({ resolution, sideEffects: 'review' in resolution ? resolution.review.sideEffects : [] });
}

export async function reviewNow(): Promise<void> {
  window.clearTimeout(timer);
  const { draft, view } = getState();
  if (draft.changes.length === 0 || !view?.inventory) return;
  const turn = ++newestReview;
  const resolution = await window.tare.review({ draft }).then(
    (review): Resolution => ({ draft, review, stale: false }),
    (error): Resolution => ({ draft, error: failureText(error) }),
  );
  if (turn === newestReview) settle(resolution);
}

export function followDraft(): void {
  useStore.subscribe((state, previous) => {
    const changes = state.draft.changes.length;
    if (changes !== previous.draft.changes.length) void attempt(() => window.tare.setDraftSize({ changes }));

    // An open review holds still while it is being read. If the files move under it, Apply says so.
    const reading = state.dialog?.kind === 'review';
    if (state.draft === previous.draft && (reading || state.view === previous.view)) return;
    window.clearTimeout(timer);
    timer = window.setTimeout(reviewNow, reading ? 0 : REVIEW_DELAY_MS);
  });
}

export function openReview(): void {
  setState({ dialog: { kind: 'review' }, resolution: null, notice: null });
  void reviewNow();
}

async function write(work: () => Promise<void>): Promise<void> {
  if (getState().writing) return;
  setState({ writing: true });
  await attempt(work);
  setState({ writing: false });
}

export const apply = (draft: Draft, review: Review): Promise<void> =>
  write(async () => {
    const result = await window.tare.apply({ draft, reviewId: review.id }).catch(failureText);
    if (typeof result === 'string') return settle({ draft, error: result });
    if (result.outcome === 'stale') return settle({ draft, review: result.review, stale: true });
    await loadView();
    discardDraft();
    showNotice({ tone: 'done', text: result.entry ? `Saved. ${review.takesEffect}` : 'The files already say so.' });
  });

export const undo = (id: string): Promise<void> =>
  write(async () => {
    const entry = await window.tare.undo({ id });
    await loadView();
    showNotice({ tone: 'done', text: `Undone: ${entry.summary}` });
  });
