// A draft's way into the files: review, apply, undo.
import type { Draft, Refusal, Review } from '../../shared/changes/draft.ts';
import { draftArrivals } from './arrivals.ts';
import { attempt, failureText, loadView } from './engine.ts';
import { discardDraft, type Resolution, showNotice, useStore } from './store.ts';

/** A run of clicks makes one review. Where reviews take long, a longer pause ends the run, so they never slow a click. */
const [LEAST_PAUSE_MS, MOST_PAUSE_MS] = [200, 1000];
const REPORT_DELAY_MS = 40;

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

/** Closing the window has to know at once whether there is a draft. Its exact size can wait until the switch is painted. */
function reportDraftSize(changes: number, earlier: number): void {
  if (changes === earlier) return;
  const report = (): void => void attempt(() => window.tare.setDraftSize({ changes: getState().draft.changes.length }));
  if (changes === 0 || earlier === 0) report();
  else window.setTimeout(report, REPORT_DELAY_MS);
}

export function followDraft(): void {
  // Once the step that changed the store is over, since it may yet replace the draft.
  useStore.subscribe(() => queueMicrotask(draftArrivals));
  useStore.subscribe((state, previous) => {
    reportDraftSize(state.draft.changes.length, previous.draft.changes.length);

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

export const apply = (draft: Draft, review: Review): Promise<void> =>
  write(async () => {
    const result = await window.tare.apply({ draft, reviewId: review.id }).catch(failureText);
    if (typeof result === 'string') return settle({ draft, error: result });
    if (result.outcome === 'unproven') return settle({ draft, review, stale: false, unproven: result.refusals });
    if (result.outcome === 'stale') return settle({ draft, review: result.review, stale: true });
    await loadView();
    discardDraft();
    showNotice({ tone: 'done', text: result.entry ? `Saved. ${review.takesEffect}` : 'The files already say so.' });
  });

const showRefusal = (text: string): void => showNotice({ tone: 'error', text });

export const undo = (id: string, onRefusal = showRefusal): Promise<void> =>
  write(async () => {
    const entry = await window.tare.undo({ id }).catch(failureText);
    if (typeof entry === 'string') return onRefusal(entry);
    await loadView();
    showNotice({ tone: 'done', text: `Undone: ${entry.summary}` });
  });
