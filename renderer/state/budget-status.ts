import { type Budget, type BudgetStatus, budgetStatusOf } from '../../shared/budget/budget.ts';
import { formatShort } from '../../shared/inventory/format.ts';
import type { Totals } from '../../shared/totals/totals.ts';
import { useDrafted } from './drafted-context.tsx';
import { useFigure } from './figure.ts';
import { useStore } from './store.ts';

/** For a round figure that someone chose: "16 K", not "16.0 K". */
export const formatSize = (tokens: number): string => formatShort(tokens).replace('.0 ', ' ');

export const useBudget = (): Budget | null =>
  useStore(({ view }) => view?.preferences.budget ?? view?.teamBudget?.budget ?? null);

/** The totals with the whole draft. */
export const useTotals = (): Totals => useFigure().after;

export type StatusWithBudget = BudgetStatus & { budget: Budget };

/** Null with no budget. */
export function useBudgetStatus(): StatusWithBudget | null {
  const [budget, totals, { inventory }] = [useBudget(), useTotals(), useDrafted()];
  return budget && { budget, ...budgetStatusOf(budget, totals, inventory.model.window) };
}
