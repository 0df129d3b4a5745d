import { type ReactNode, useDeferredValue, useMemo } from 'react';
import { type Advice, adviceFor } from '../../../shared/budget/advice.ts';
import { TOTAL_TITLES } from '../../../shared/budget/budget.ts';
import { changeId } from '../../../shared/changes/change.ts';
import type { LoadingChoice } from '../../../shared/changes/draft.ts';
import { formatShort, plainLine } from '../../../shared/inventory/format.ts';
import { Button } from '../../parts/controls.tsx';
import { useBudget } from '../../state/budget-status.ts';
import { useDrafted } from '../../state/drafted-context.tsx';
import { addChanges, useStore } from '../../state/store.ts';
import { useHistory, usePreferences } from './preferences.ts';
import { ShortList } from './short-list.tsx';

export function AdviceCard({ loading, slim }: { loading: LoadingChoice[]; slim: Advice | null }): ReactNode {
  // With thousands of tools advice takes a while, so the switch that changed it is painted first.
  const { inventory, selection } = useDeferredValue(useDrafted());
  const changes = useStore(({ draft }) => draft.changes);
  const reading = useStore(({ view }) => !view?.usage);
  const [usage, { keep }, total] = [useHistory(), usePreferences(), useBudget()?.total ?? 'upfront'];
  const own = useMemo(
    () => adviceFor({ inventory, selection, total, usage, keep: new Set(keep), loading }),
    [inventory, selection, total, usage, keep, loading],
  );
  const drafted = new Set(changes.filter(({ kind }) => kind === 'loading').map(changeId));
  const advice = [...(slim ? [slim] : []), ...own]
    .filter((entry) => !entry.changes.every((change) => drafted.has(changeId(change))))
    .sort((a, b) => b.saves - a.saves);
  const noHistory = reading
    ? 'The history is still being read.'
    : 'With no history here, Tare cannot tell which servers go unused.';

  return (
    <section className="card budget-card" aria-label="Advice" tabIndex={-1}>
      <header className="titled">
        <h2>Advice</h2>
        <p>
          {advice.length > 0 ? `Savings are for ${TOTAL_TITLES[total]}.` : 'Nothing stands out.'} {!usage && noHistory}
        </p>
      </header>
      <ShortList>
        {advice.map(({ id, title, detail, saves, action, changes: wanted }) => (
          <li key={id} aria-label={plainLine(title)}>
            <div className="titled">
              <h3>{plainLine(title)}</h3>
              <p>{plainLine(detail)}</p>
            </div>
            <div className="budget-aside">
              <b>saves ~{formatShort(saves)}</b>
              <Button
                look="small"
                onClick={(event) => {
                  // Advice that is taken leaves the list, and would take the focus with it.
                  event.currentTarget.closest('section')?.focus({ preventScroll: true });
                  addChanges(wanted);
                }}
              >
                {plainLine(action)}
              </Button>
            </div>
          </li>
        ))}
      </ShortList>
    </section>
  );
}
