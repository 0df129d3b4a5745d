import { type Budget, type Standing, standingOf } from '../../shared/budget.ts';
import { formatShort } from '../../shared/format.ts';
import type { Totals } from '../../shared/totals.ts';
import { needsEngine } from '../state/changes.ts';
import { useEntriesReview } from '../state/entries.ts';
import { isConfirmation } from '../state/reviewing.ts';
import { useSheet } from '../state/sheet-context.tsx';
import { useStore } from '../state/store.ts';

/** For a round figure that someone chose: "16 K", not "16.0 K". */
export const formatSize = (tokens: number): string => formatShort(tokens).replace('.0 ', ' ');

export const useBudget = (): Budget | null =>
  useStore(({ view }) => view?.preferences.budget ?? view?.teamBudget?.budget ?? null);

/** The draft has more than switches in it, which the sheet does not weigh. */
export const useBeyondSheet = (): boolean => useStore(({ draft }) => draft.changes.some(needsEngine));

/** The totals with the whole draft. */
export function useTotals(): Totals {
  const [{ drafted }, beyond, review] = [useSheet(), useBeyondSheet(), useEntriesReview()];
  return beyond && review?.refusals.every(isConfirmation) ? review.after : drafted.totals;
}

export type BudgetStanding = Standing & { budget: Budget };

/** Null with no budget. */
export function useStanding(): BudgetStanding | null {
  const [budget, totals, { inventory }] = [useBudget(), useTotals(), useSheet()];
  return budget && { budget, ...standingOf(budget, totals, inventory.model.window) };
}
