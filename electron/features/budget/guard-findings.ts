// Holds a request against the guard's record: what is worth a line, and what to remember.
import type { BudgetCheck } from '../../../shared/budget/check.ts';
import { keyOf } from '../../files/edits/edits.ts';
import type { Part } from './guard-parts.ts';
import type { GuardRecord } from './guard-record.ts';

const GROWTH = 0.1;

export interface HeldCheck {
  check: BudgetCheck;
  /** Of the scopes that this budget reads. */
  parts(): Part[];
}

/** A project as a session finds it. */
export interface Sight {
  basis: string;
  parts: Part[];
  budgets: HeldCheck[];
  hasSession: boolean;
  /** A config cannot be read, so the request only seems smaller. */
  isBroken: boolean;
}

export interface Findings {
  /** Each part's earlier size, to name the cause. Empty at a first look. */
  baseline: GuardRecord['baseline'];
  over: HeldCheck | undefined;
  growth: { from: number; to: number } | undefined;
  /** Servers that are new or changed, and have no figures. */
  unknown: Part[];
}

const budgetKey = ({ check: { owner, budget } }: HeldCheck): string => keyOf([owner, budget]);

const sumOf = (sizes: GuardRecord['baseline']): number =>
  Object.values(sizes).reduce((sum, size) => sum + (size?.upfront ?? 0), 0);

const unknownServers = (parts: Part[]): Part[] => parts.filter(({ kind, size }) => kind === 'server' && !size);

/** A first look, which nothing has grown from. */
export const recordOf = ({ basis, parts, hasSession }: Sight): GuardRecord => ({
  basis,
  baseline: Object.fromEntries(parts.map(({ id, size }) => [id, size])),
  hadSession: hasSession,
  told: unknownServers(parts).map(({ id }) => id),
});

/** A part that was there all along has not grown by getting its first figure. */
function withFirstFigures({ baseline, hadSession }: GuardRecord, parts: Part[]): GuardRecord['baseline'] {
  const wasThere = ({ id, needsSession }: Part): boolean =>
    baseline[id] === null || (!hadSession && needsSession === true && baseline[id] === undefined);
  return { ...baseline, ...Object.fromEntries(parts.filter(wasThere).map(({ id, size }) => [id, size])) };
}

export function compare(sight: Sight, stored: GuardRecord | undefined): { findings: Findings; record: GuardRecord } {
  const { basis, parts, budgets, hasSession, isBroken } = sight;
  const fresh = recordOf(sight);
  const earlier = stored?.basis === basis ? stored : { ...fresh, told: [...fresh.told, ...(stored?.told ?? [])] };
  const baseline = withFirstFigures(earlier, parts);
  // A part whose figure is lost keeps its last one. A new one stays out until it has one, which is then growth.
  const present = Object.fromEntries(
    parts.filter(({ id, size }) => size || id in baseline).map(({ id, size }) => [id, size ?? baseline[id] ?? null]),
  );
  const [from, to] = [sumOf(baseline), sumOf(present)];
  const growth = to > from && to - from >= from * GROWTH ? { from, to } : undefined;

  const isOver = ({ check }: HeldCheck): boolean => check.verdict === 'over';
  const over = budgets.find((held) => isOver(held) && !earlier.told.includes(budgetKey(held)));
  const unknown = unknownServers(parts).filter(({ id }) => !earlier.told.includes(id));
  // A verdict that only seems to have come under would be told again with the next whole figure.
  const isPartial = isBroken || parts.some(({ id, size }) => !size && baseline[id]);
  const stillOver = budgets.filter((held) => isOver(held) || (isPartial && earlier.told.includes(budgetKey(held))));
  const told = [...stillOver.map(budgetKey), ...fresh.told, ...(isBroken ? earlier.told : [])];
  const startsAnew = !isBroken && (growth !== undefined || over !== undefined || to < from);
  const record = {
    basis,
    baseline: startsAnew ? present : growth ? { ...baseline, ...present } : baseline,
    hadSession: hasSession,
    told: [...new Set(told)],
    refresh: stored?.refresh,
  };
  return { findings: { baseline, over, growth, unknown }, record };
}
