import { TeamCard } from './team-card.tsx';
import './budget.css';
import type { ReactNode } from 'react';
import { SLIM_ADVICE } from '../../../shared/budget/advice.ts';
import { toolLimitWarning } from '../../../shared/budget/budget.ts';
import { plainLine } from '../../../shared/inventory/format.ts';
import { useProse } from '../../common/short-paths.ts';
import { describeAge } from '../../common/summary.tsx';
import { Callout } from '../../parts/callout.tsx';
import { useNow } from '../../parts/use-now.ts';
import { useDrafted } from '../../state/drafted-context.tsx';
import { useStore } from '../../state/store.ts';
import { AdviceCard } from './advice-card.tsx';
import { BudgetForm } from './budget-form.tsx';
import { CostCard } from './cost-card.tsx';
import { GuardCard } from './guard-card.tsx';
import { LoadingCard } from './loading-card.tsx';
import { TeamBudget } from './team-budget.tsx';
import { TreemapCard } from './treemap-card.tsx';
import { useAdvice } from './use-advice.ts';
import { useLoadingChoices } from './use-loading-choices.ts';
import { Verdict } from './verdict.tsx';
import { WindowBar } from './window-bar.tsx';

function Budget(): ReactNode {
  const { inventory, drafted } = useDrafted();
  const fileErrors = useStore(({ view }) => view?.fileErrors);
  const loading = useLoadingChoices();
  const advice = useAdvice();
  const slim = (advice.current && advice.value?.find(({ id }) => id === SLIM_ADVICE)) || null;
  const now = useNow();
  const prose = useProse();
  const tooMany = toolLimitWarning(inventory, drafted);
  return (
    <div className="budget">
      {fileErrors?.map((error) => (
        <Callout key={error} tone="danger">
          {prose(error)}
        </Callout>
      ))}
      <section className="card" aria-label="Verdict">
        <Verdict slim={slim} />
        <WindowBar />
        <BudgetForm />
        <TeamBudget />
      </section>
      <TeamCard />
      <TreemapCard />
      {tooMany && <Callout tone="warning">{tooMany}</Callout>}
      <div className="budget-columns">
        <div>
          <AdviceCard {...advice} />
          <LoadingCard {...loading} />
          <GuardCard />
        </div>
        <CostCard />
      </div>
      <p className="footnote">
        {plainLine(inventory.counter.basis)} {describeAge(inventory, now)}
      </p>
    </div>
  );
}

export function BudgetPage(): ReactNode {
  // Keyed, so that nothing half typed, zoomed into or worked out follows a person to another project or client.
  return <Budget key={useStore(({ draftFor }) => draftFor)} />;
}
