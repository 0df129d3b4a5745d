import { type Budget, type BudgetStatus, budgetStatusOf } from '../../shared/budget/budget.ts';
import type { BudgetCheck } from '../../shared/budget/check.ts';
import { formatShort } from '../../shared/inventory/format.ts';
import type { Totals } from '../../shared/totals/totals.ts';
import { useDrafted } from './drafted-context.tsx';
import { useFigure } from './figure.ts';
import { useStore } from './store.ts';

/** For a round figure that someone chose: "16 K", not "16.0 K". */
export const formatSize = (tokens: number): string => formatShort(tokens).replace('.0 ', ' ');

/** The budget that the pages draw: the person's own, else the team's where it is for the open client. */
const useLeadingCheck = (): BudgetCheck | null =>
  useStore(({ view }) => {
    const isForThisClient = view?.teamBudget?.client.id === view?.inventory?.client.id;
    return view?.ownBudget ?? (isForThisClient ? view?.teamBudget : null) ?? null;
  });

export const useBudget = (): Budget | null => useLeadingCheck()?.budget ?? null;

/** With the draft, as of its last review. Only the engine can read the files as the team does. */
export const useTeamCheck = (): BudgetCheck | null =>
  useStore(({ view, draft, resolution }) => {
    if (!view?.teamBudget) return null;
    const isReviewed = draft.changes.length > 0 && resolution && 'review' in resolution;
    return (isReviewed ? resolution.review.teamBudget : null) ?? view.teamBudget;
  });

export const statusOfCheck = ({ limit, used, verdict }: BudgetCheck): BudgetStatus =>
  budgetStatusOf(limit, used, verdict === 'unmeasured');

/** The totals with the whole draft. */
export const useTotals = (): Totals => useFigure().after;

export interface StatusWithBudget extends BudgetStatus {
  budget: Budget;
  /** What `tare check` says as the files stand. */
  saved: BudgetCheck;
  /** Servers that count with the draft, and have no figures or old ones. */
  unmeasured: string[];
  atLeast: boolean;
}

/** The engine's verdict, moved by the draft. Null with no budget. */
export function useBudgetStatus(): StatusWithBudget | null {
  const [saved, team, totals, drafted] = [useLeadingCheck(), useTeamCheck(), useTotals(), useDrafted()];
  if (!saved) return null;
  const { budget, limit, problems } = saved;
  if (saved.owner === 'team' && team)
    return { ...statusOfCheck(team), budget, saved, unmeasured: team.unmeasured, atLeast: team.atLeast };

  const { inventory, selection, unknown } = drafted;
  const wasOn = new Set(inventory.servers.filter(({ starts }) => starts).map(({ name }) => name));
  const unmeasured = [
    ...saved.unmeasured.filter((name) => selection.servers.has(name)),
    ...unknown.map(({ name }) => name).filter((name) => !wasOn.has(name)),
  ];
  const used = saved.used + totals[budget.total] - drafted.saved.totals[budget.total];
  const addsUnknown = totals.unknown > drafted.saved.totals.unknown;
  const lacksItems = budget.total === 'request' && (inventory.unverified === true || totals.unknownItems > 0);
  const inDoubt = unmeasured.length > 0 || addsUnknown || lacksItems || problems.length > 0;
  const atLeast = addsUnknown || lacksItems || (saved.atLeast && totals.unknown > 0);
  return { ...budgetStatusOf(limit, used, inDoubt), budget, saved, unmeasured, atLeast };
}
