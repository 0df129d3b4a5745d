// A draft's way into the files: review, apply, undo and redo.

import { type Change, changeId, isAnySwitch } from '../../shared/changes/change.ts';
import type { Draft, Refusal, Review } from '../../shared/changes/draft.ts';
import { draftArrivals } from './arrivals.ts';
import { attempt, failureText, loadView } from './engine.ts';
import { forgetParked } from './kept-drafts.ts';
import { closeDialog, type Resolution, setWishes, showNotice, useStore } from './store.ts';

/** A run of clicks makes one review. Where reviews take long, a longer pause ends the run, so they never slow a click. */
const [LEAST_PAUSE_MS, MOST_PAUSE_MS] = [200, 1000];
/** After a click, the button stands for another change. A second click this soon was still meant for the first. */
const LEAST_REVERSAL_MS = 1000;

const { getState, setState } = useStore;
let timer: number | undefined;
let pause = LEAST_PAUSE_MS;
let newestReview = 0;
let reviews = Promise.resolve();

export const applicable = (resolution: Resolution | null): Review | null =>
  resolution && 'review' in resolution && resolution.review.refusals.length === 0 ? resolution.review : null;

/** Nothing is in its way but a yes. */
export const isConfirmation = ({ offers, asks }: Refusal): boolean =>
  asks !== undefined || offers.some(({ consents }) => consents.includes('loosen'));

/** The review, if its figures are those of the whole draft. */
export const unobstructed = (resolution: Resolution | null): Review | null =>
  resolution && 'review' in resolution && resolution.review.refusals.every(isConfirmation) ? resolution.review : null;

function settle(resolution: Resolution): void {
  if (getState().draft !== resolution.draft) return;
  const review = unobstructed(resolution);
  setState({
    resolution,
    sideEffects: 'review' in resolution ? resolution.review.sideEffects : [],
    figured: review && { changes: resolution.draft.changes, review },
  });
}

async function resolveDraft(turn: number): Promise<void> {
  const { draft, view, resolution: earlier } = getState();
  if (turn !== newestReview || draft.changes.length === 0 || !view?.inventory) return;
  const stale = earlier?.draft === draft && 'review' in earlier && earlier.stale;
  const started = performance.now();
  const resolution = await window.tare.review({ draft }).then(
    (review): Resolution => ({ draft, review, stale }),
    (error): Resolution => ({ draft, error: failureText(error) }),
  );
  pause = Math.min(Math.max(LEAST_PAUSE_MS, 2 * (performance.now() - started)), MOST_PAUSE_MS);
  if (turn === newestReview) settle(resolution);
}

/** One at a time, skipping those that were overtaken, so that reviews of a large draft do not pile up. */
export function reviewNow(): void {
  window.clearTimeout(timer);
  const turn = ++newestReview;
  reviews = reviews.then(() => resolveDraft(turn));
}

export function followDraft(): void {
  // Once the step that changed the store is over, since it may yet replace the draft.
  useStore.subscribe(() => queueMicrotask(draftArrivals));
  useStore.subscribe((state, previous) => {
    const reading = state.dialog?.kind === 'review';
    // A review that is ready to apply holds still while it is read. If the files move under it, Apply says so.
    const held = reading && applicable(state.resolution) !== null;
    if (state.draft === previous.draft && (held || state.view === previous.view)) return;
    window.clearTimeout(timer);
    timer = window.setTimeout(reviewNow, reading ? 0 : pause);
  });
}

export function openReview(): void {
  setState({ dialog: { kind: 'review' }, resolution: null, notice: null });
  reviewNow();
}

async function write(work: () => Promise<void>): Promise<void> {
  if (getState().writing) return;
  setState({ writing: true });
  await attempt(work);
  setState({ writing: false });
}

/** What was drafted while Apply was under way. A switch that was moved back meanwhile now has to move back in the files. */
function wishedSince(applied: readonly Change[], earlier: readonly Change[]): Change[] {
  const { wishes } = getState();
  const [written, ids] = [new Set(earlier), new Set(wishes.map(changeId))];
  const movedBack = applied.filter(isAnySwitch).filter((change) => !ids.has(changeId(change)));
  return [
    ...wishes.filter((change) => !written.has(change)),
    ...movedBack.map((change) => ({ ...change, enabled: !change.enabled })),
  ];
}

export const apply = (draft: Draft, review: Review): Promise<void> =>
  write(async () => {
    const { wishes, draftFor, origin } = getState();
    const result = await window.tare
      .apply({ draft: { ...draft, profile: origin?.profile }, reviewId: review.id })
      .catch(failureText);
    if (typeof result === 'string') return settle({ draft, error: result });
    if (result.outcome === 'unproven') return settle({ draft, review, stale: false, unproven: result.refusals });
    if (result.outcome === 'stale') return settle({ draft, review: result.review, stale: true });
    await loadView();
    if (getState().draftFor === draftFor) setWishes(wishedSince(draft.changes, wishes));
    else if (draftFor) forgetParked(draftFor);
    if (getState().dialog?.kind === 'review') closeDialog();
    showNotice({ tone: 'done', text: result.entry ? `Saved. ${review.takesEffect}` : 'The files already say so.' });
  });

const showRefusal = (text: string): void => showNotice({ tone: 'error', text });

const REVERSED = { undo: 'Undone', redo: 'Redone' };

export const reverse = (direction: keyof typeof REVERSED, id: string, onRefusal = showRefusal): Promise<void> =>
  write(async () => {
    const least = new Promise((resume) => window.setTimeout(resume, LEAST_REVERSAL_MS));
    const entry = await window.tare[direction]({ id }).catch(failureText);
    if (typeof entry === 'string') return onRefusal(entry);
    await loadView();
    showNotice({ tone: 'done', text: `${REVERSED[direction]}: ${entry.summary}` });
    await least;
  });

export function reverseLast(direction: keyof typeof REVERSED): void {
  const { view } = getState();
  const change = direction === 'undo' ? view?.lastChange : view?.lastUndone;
  if (change) void reverse(direction, change.id);
}
