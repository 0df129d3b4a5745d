import './budget.css';
import type { ReactNode } from 'react';
import { toolLimitWarning } from '../../shared/budget.ts';
import { plainLine } from '../../shared/format.ts';
import { describeAge } from '../autonomy/summary.tsx';
import { Callout } from '../parts/callout.tsx';
import { useProse } from '../parts/paths.ts';
import { useNow } from '../parts/use-now.ts';
import { useSheet } from '../state/sheet-context.tsx';
import { useStore } from '../state/store.ts';
import { AdviceCard } from './advice-card.tsx';
import { BudgetForm } from './budget-form.tsx';
import { CostCard } from './cost-card.tsx';
import { LoadingCard } from './loading-card.tsx';
import { TreemapCard } from './treemap-card.tsx';
import { useLoadingChoices } from './use-loading-choices.ts';
import { Verdict } from './verdict.tsx';
import { WindowBar } from './window-bar.tsx';

export function BudgetPage(): ReactNode {
  const { inventory, drafted } = useSheet();
  const fileErrors = useStore(({ view }) => view?.fileErrors);
  const loading = useLoadingChoices();
  const now = useNow();
  const prose = useProse();
  const tooMany = toolLimitWarning(inventory, drafted);
  return (
    // Keyed, so that nothing half typed or zoomed into follows a person to another project.
    <div key={inventory.project} className="budget">
      {fileErrors?.map((error) => (
        <Callout key={error} tone="danger">
          {prose(error)}
        </Callout>
      ))}
      <section className="card" aria-label="Verdict">
        <Verdict />
        <WindowBar />
        <BudgetForm />
      </section>
      <TreemapCard />
      {tooMany && <Callout tone="warning">{tooMany}</Callout>}
      <div className="budget-columns">
        <div>
          <AdviceCard loading={loading.choices} />
          <LoadingCard {...loading} />
        </div>
        <CostCard />
      </div>
      <p className="footnote">
        {plainLine(inventory.counter.basis)} {describeAge(inventory, now)}
      </p>
    </div>
  );
}
