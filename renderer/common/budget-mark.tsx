import './budget-mark.css';
import type { ReactNode } from 'react';
import { countsLoaded, TOTAL_TITLES } from '../../shared/budget/budget.ts';
import { formatSize, useBudgetStatus } from '../state/budget-status.ts';
import { useDrafted } from '../state/drafted-context.tsx';
import { requestWith } from './bar-parts.ts';

export interface BudgetSpan {
  /** Where the budget's part of the request's bar starts and ends: what it does not count comes first. */
  from: number;
  to: number;
  label: string;
}

export function useBudgetSpan(): BudgetSpan | null {
  const [status, { totals }] = [useBudgetStatus(), useDrafted().drafted];
  if (!status || status.limit === null) return null;
  const { total } = status.budget;
  const counted = status.saved.scopes ? status.used : totals[total];
  const from = Math.max(0, requestWith(totals, countsLoaded(total) ? 'loaded' : 'upfront') - counted);
  const of = total === 'request' ? '' : ` for ${TOTAL_TITLES[total]}`;
  return { from, to: from + status.limit, label: `budget ${formatSize(status.limit)}${of}` };
}

/** Hangs over the bar that follows it. `at` is a share of that bar's length. */
export function BudgetMark({ label, at }: { label: string; at: number }): ReactNode {
  const left = `${Math.min(at, 1) * 100}%`;
  return (
    <div className="budget-mark">
      <div style={{ gridTemplateColumns: `minmax(0, ${left}) max-content` }}>
        <span>{at > 1 ? `${label} →` : label}</span>
      </div>
      {at <= 1 && <i style={{ left }} />}
    </div>
  );
}
