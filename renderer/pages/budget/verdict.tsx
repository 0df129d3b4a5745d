import { WandSparkles } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Advice } from '../../../shared/budget/advice.ts';
import { formatBudget, TOTAL_TITLES } from '../../../shared/budget/budget.ts';
import { formatCount, formatList, formatShort, formatTokens, plainLine } from '../../../shared/inventory/format.ts';
import { isPartial } from '../../../shared/totals/parts.ts';
import { Prompt } from '../../common/prompt.tsx';
import { WINDOW_QUESTION } from '../../common/questions.ts';
import { describeUncounted } from '../../common/uncounted.ts';
import { Button } from '../../parts/controls.tsx';
import { formatSize, type StatusWithBudget, useBudgetStatus, useTotals } from '../../state/budget-status.ts';
import { useDrafted, useInventory } from '../../state/drafted-context.tsx';
import { useStore } from '../../state/store.ts';
import { headline, VERDICT_ICONS } from './check-line.tsx';
import { FitDialog } from './fit-dialog.tsx';
import { useOwnBudgets } from './preferences.ts';

function Figures({ status, atLeast }: { status: StatusWithBudget | null; atLeast: string }): ReactNode {
  const [{ request }, { unverified }] = [useTotals(), useInventory()];
  const hasTeamBudget = useStore(({ view }) => Boolean(view?.teamBudget));
  const used = status?.used ?? request;
  const figure = <b title={`${formatCount(used)} tokens`}>{formatTokens(used)}</b>;
  if (!status) {
    return (
      <>
        {unverified ? 'The tools add' : 'Every request carries'} {atLeast}
        {figure} before your first word. Set a budget to keep that in check.
      </>
    );
  }
  const { budget, limit, saved } = status;
  const whose = saved.owner === 'team' ? "the team's" : hasTeamBudget || saved.forAll ? 'your own' : 'a';
  const share = budget.unit === 'percent' ? `${formatBudget(budget)} of the window` : null;
  return (
    <>
      {atLeast && 'At least '}
      {figure} for {TOTAL_TITLES[budget.total]}, against {whose} budget of{' '}
      <b>{limit === null ? share : formatSize(limit)}</b>
      {limit !== null && share && ` (${share})`}.
    </>
  );
}

/** Whatever keeps the headline from being the whole truth. */
function Doubts({ status }: { status: StatusWithBudget | null }): ReactNode {
  const draftedInventory = useDrafted();
  const { inventory, unknown } = draftedInventory;
  const [asking, setAsking] = useState(false);
  const before = status?.saved;
  const uncounted = describeUncounted(draftedInventory);
  const unlisted = unknown.map(({ name }) => name);
  const doubted = status?.unmeasured ?? unlisted;
  const sentence = (opening: string, names: string[]): ReactNode =>
    names.length > 0 && ` ${opening}: ${formatList(names.map(plainLine))}.`;
  const isLeftOut = (name: string): boolean => before?.leftOut.some((server) => server.name === name) ?? false;
  const committed = unlisted.filter((name) => !doubted.includes(name) && !isLeftOut(name));
  const missing = doubted.filter((name) => unlisted.includes(name));
  const old = doubted.filter((name) => !unlisted.includes(name));
  return (
    <>
      {before && before.used !== status.used && (
        <span className="accent">
          {' '}
          Until you apply the draft: ~{formatShort(before.used)}
          {before.verdict === 'over' && ', over budget'}.
        </span>
      )}
      {sentence('Not counted until connected', missing)}
      {sentence('Connect again to be sure of', old)}
      {sentence("Counted from the team's snapshot", committed)}
      {before && before.problems.length > 0 && ' A file that it depends on cannot be read.'}
      {before?.verdict === 'new-tools' && ' The check fails until the new tools are settled.'}
      {uncounted && (inventory.unverified || (status?.budget.total ?? 'request') === 'request') && ` ${uncounted}`}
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
  const partial = isPartial(useInventory(), useTotals());
  const atLeast = (status?.atLeast ?? partial) ? 'at least ' : '';
  const [fitting, setFitting] = useState(false);
  const isExempt = useOwnBudgets().here === 'exempt';
  const verdict = status?.verdict ?? 'none';
  const limit = status?.limit ?? null;
  const Icon = VERDICT_ICONS[verdict];
  return (
    <div className="verdict" data-verdict={verdict}>
      <span className="verdict-icon">
        <Icon />
      </span>
      <h2>{status ? headline(status, status.atLeast) : isExempt ? 'No budget here' : 'No budget yet'}</h2>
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
