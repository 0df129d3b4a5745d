import type { ReactNode } from 'react';
import type { Advice } from '../../../shared/budget/advice.ts';
import { TOTAL_TITLES } from '../../../shared/budget/budget.ts';
import { exposureOf, formatCoverage, type UsageReport } from '../../../shared/budget/usage.ts';
import { changeId } from '../../../shared/changes/change.ts';
import { formatShort, plainLine } from '../../../shared/inventory/format.ts';
import { useProse } from '../../common/short-paths.ts';
import { Button } from '../../parts/controls.tsx';
import { useBudget } from '../../state/budget-status.ts';
import { addChanges, useStore } from '../../state/store.ts';
import { ShortList } from './short-list.tsx';
import type { Answered } from './use-advice.ts';

function doubtOf({ here }: UsageReport): string | null {
  if (!here) return 'With no history here, Tare cannot tell which servers go unused.';
  if (exposureOf(here, []).telling) return null;
  return `The history covers only ${formatCoverage(here)}, too little to tell which servers go unused.`;
}

export function AdviceCard({ value, error, current }: Answered<Advice[]>): ReactNode {
  const changes = useStore(({ draft }) => draft.changes);
  const usage = useStore(({ view }) => view?.usage);
  const total = useBudget()?.total ?? 'request';
  const prose = useProse();
  // What has just been taken leaves at once, before the next answer is in.
  const drafted = new Set(current ? [] : changes.map(changeId));
  const advice = (value ?? []).filter((entry) => !entry.changes.every((change) => drafted.has(changeId(change))));
  const onTop = changes.length > 0 ? ', on top of the draft' : '';
  const outcome = advice.length > 0 ? `Savings are for ${TOTAL_TITLES[total]}${onTop}.` : 'Nothing stands out.';
  const summary = current || advice.length > 0 ? outcome : 'Working out what would pay…';

  return (
    <section className="card budget-card" aria-label="Advice" aria-busy={!current} tabIndex={-1}>
      <header className="titled">
        <h2>Advice</h2>
        <p>
          {error ? prose(error) : summary} {usage && doubtOf(usage)}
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
              {current ? <b>saves ~{formatShort(saves)}</b> : <b className="muted">saves …</b>}
              <Button
                look="small"
                disabled={!current}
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
