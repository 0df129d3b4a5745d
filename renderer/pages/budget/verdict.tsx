import { CircleCheck, CircleHelp, Gauge, type LucideIcon, TriangleAlert, WandSparkles } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Advice } from '../../../shared/budget/advice.ts';
import { budgetStatusOf, formatBudget, TOTAL_TITLES } from '../../../shared/budget/budget.ts';
import { formatCount, formatList, formatShort, formatTokens, plainLine } from '../../../shared/inventory/format.ts';
import { Prompt } from '../../common/prompt.tsx';
import { WINDOW_QUESTION } from '../../common/questions.ts';
import { Button } from '../../parts/controls.tsx';
import { formatSize, type StatusWithBudget, useBudgetStatus, useTotals } from '../../state/budget-status.ts';
import { useDrafted } from '../../state/drafted-context.tsx';
import { FitDialog } from './fit-dialog.tsx';

const ICONS: Record<StatusWithBudget['verdict'] | 'none', LucideIcon> = {
  over: TriangleAlert,
  under: CircleCheck,
  unknown: CircleHelp,
  none: Gauge,
};

function headline(status: StatusWithBudget | null, atLeast: string): string {
  if (!status) return 'No budget yet';
  const { limit, used, verdict } = status;
  if (limit === null || verdict === 'unknown') return 'Not known yet';
  return verdict === 'over'
    ? `Over budget by ${atLeast}${formatTokens(used - limit)}`
    : `Within budget, ${limit === used ? 'nothing' : formatTokens(limit - used)} to spare`;
}

function Figures({ status, atLeast }: { status: StatusWithBudget | null; atLeast: string }): ReactNode {
  const { upfront } = useTotals();
  const used = status?.used ?? upfront;
  const figure = <b title={`${formatCount(used)} tokens`}>{formatTokens(used)}</b>;
  if (!status) {
    return (
      <>
        The tools take {atLeast}
        {figure} in every request. Set a budget to keep them in check.
      </>
    );
  }
  const { budget, limit } = status;
  const share = budget.unit === 'percent' ? `${formatBudget(budget)} of the window` : null;
  return (
    <>
      {atLeast && 'At least '}
      {figure} for {TOTAL_TITLES[budget.total]}, against a budget of <b>{limit === null ? share : formatSize(limit)}</b>
      {limit !== null && share && ` (${share})`}.
    </>
  );
}

/** Whatever keeps the headline from being the whole truth. */
function Doubts({ status }: { status: StatusWithBudget | null }): ReactNode {
  const { inventory, saved, unknown } = useDrafted();
  const [asking, setAsking] = useState(false);
  const before = status && budgetStatusOf(status.budget, saved.totals, inventory.model.window);
  const names = formatList(unknown.map(({ name }) => plainLine(name)));
  return (
    <>
      {before && before.used !== status.used && (
        <span className="accent">
          {' '}
          Until you apply the draft: ~{formatShort(before.used)}
          {before.verdict === 'over' && ', over budget'}.
        </span>
      )}
      {unknown.length > 0 && ` Not counted until connected: ${names}.`}
      {inventory.unverified && ' Built-ins are not counted.'}
      {status?.limit === null && (
        <>
          {" Tare does not know this model's window. "}
          <Button look="link" onClick={() => setAsking(true)}>
            Set the window's size
          </Button>
        </>
      )}
      {asking && <Prompt question={WINDOW_QUESTION} onClose={() => setAsking(false)} />}
    </>
  );
}

export function Verdict({ slim }: { slim: Advice | null }): ReactNode {
  const status = useBudgetStatus();
  const atLeast = useTotals().unknown > 0 ? 'at least ' : '';
  const [fitting, setFitting] = useState(false);
  const verdict = status?.verdict ?? 'none';
  const limit = status?.limit ?? null;
  const Icon = ICONS[verdict];
  return (
    <div className="verdict" data-verdict={verdict}>
      <span className="verdict-icon">
        <Icon />
      </span>
      <h2>{headline(status, atLeast)}</h2>
      <Button
        look={verdict === 'over' ? 'primary' : 'plain'}
        disabled={limit === null}
        onClick={() => setFitting(true)}
      >
        <WandSparkles />
        Fit to budget
      </Button>
      <p>
        <Figures status={status} atLeast={atLeast} />
        <Doubts status={status} />
      </p>
      {fitting && status && limit !== null && (
        <FitDialog slim={slim} limit={limit} total={status.budget.total} onClose={() => setFitting(false)} />
      )}
    </div>
  );
}
