import { CircleCheck, CircleHelp, Gauge, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { type BudgetStatus, formatBudget, TOTAL_TITLES } from '../../../shared/budget/budget.ts';
import type { BudgetCheck } from '../../../shared/budget/check.ts';
import { formatCount, formatList, formatTokens, plainLine } from '../../../shared/inventory/format.ts';
import { formatSize, statusOfCheck } from '../../state/budget-status.ts';

export const VERDICT_ICONS: Record<BudgetStatus['verdict'] | 'none', LucideIcon> = {
  over: TriangleAlert,
  under: CircleCheck,
  unknown: CircleHelp,
  none: Gauge,
};

export function headline({ limit, used, verdict }: BudgetStatus, atLeast: boolean): string {
  if (limit === null || verdict === 'unknown') return 'Not known yet';
  return verdict === 'over'
    ? `Over budget by ${atLeast ? 'at least ' : ''}${formatTokens(used - limit)}`
    : `Within budget, ${limit === used ? 'nothing' : formatTokens(limit - used)} to spare`;
}

export function basisOf({ client, session, model, counter, window, scopes }: BudgetCheck): string {
  const parts = [
    client.title,
    session === 'headless' && 'a headless session',
    model && plainLine(model),
    `counter ${counter}`,
    window && `a window of ${formatSize(window)}`,
    scopes && `${scopes.join(' and ')} scope only`,
  ];
  return parts.filter(Boolean).join(', ');
}

interface CheckLineProps {
  /** Whose verdict it is. */
  label: string;
  check: BudgetCheck;
  children?: ReactNode;
}

/** A verdict beside the page's own, in exact figures, as `tare check` prints it. */
export function CheckLine({ label, check, children }: CheckLineProps): ReactNode {
  const { budget, limit, used, atLeast, unmeasured } = check;
  const status = statusOfCheck(check);
  const Icon = VERDICT_ICONS[status.verdict];
  const share = budget.unit === 'percent' ? `${formatBudget(budget)} of the window` : null;
  return (
    <section className="check-line" data-verdict={status.verdict} aria-label={label}>
      <span className="verdict-icon">
        <Icon />
      </span>
      <h3>
        {label}: {headline(status, atLeast).replace(/^./, (letter) => letter.toLowerCase())}
      </h3>
      <p>
        {atLeast && 'At least '}
        <b>{formatCount(used)}</b> {limit === null ? `tokens against ${share}` : `of ${formatCount(limit)} tokens`}
        {limit !== null && share && ` (${share})`} for {TOTAL_TITLES[budget.total]}.
        {unmeasured.length > 0 && ` No fresh figures for ${formatList(unmeasured.map(plainLine))}.`}
        {check.verdict === 'new-tools' && ' New tools are waiting to be settled.'} {children}
      </p>
    </section>
  );
}
