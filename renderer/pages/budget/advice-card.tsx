import type { ReactNode } from 'react';
import type { Advice } from '../../../shared/budget/advice.ts';
import { TOTAL_TITLES } from '../../../shared/budget/budget.ts';
import { exposureOf, formatCoverage, type UsageReport } from '../../../shared/budget/usage.ts';
import { formatShort, plainLine } from '../../../shared/inventory/format.ts';
import { isInDraft, takeAdvice } from '../../common/advice.ts';
import { useProse } from '../../common/short-paths.ts';
import { Button } from '../../parts/controls.tsx';
import { useBudget } from '../../state/budget-status.ts';
import { useStore } from '../../state/store.ts';
import { ShortList } from './short-list.tsx';
import type { Answered } from './use-advice.ts';

function doubtOf({ here }: UsageReport): string | null {
  if (!here) return 'With no history here, Tare cannot tell which servers go unused.';
  if (exposureOf(here, []).telling) return null;
  return `The history covers only ${formatCoverage(here)}, too little to tell which servers go unused.`;
}

export function AdviceCard({ value, error, current }: Answered<Advice[]>): ReactNode {
  const draft = useStore((state) => state.draft);
  const usage = useStore(({ view }) => view?.usage);
  const total = useBudget()?.total ?? 'request';
  const prose = useProse();
  // What has just been taken leaves at once, before the next answer is in.
  const advice = (value ?? []).filter((entry) => current || !isInDraft(entry, draft));
  const onTop = draft.changes.length > 0 ? ', on top of the draft' : '';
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
        {advice.map((entry) => (
          <li key={entry.id} aria-label={plainLine(entry.title)}>
            <div className="titled">
              <h3>{plainLine(entry.title)}</h3>
              <p>{prose(entry.detail)}</p>
            </div>
            <div className="budget-aside">
              {entry.saves > 0 &&
                (current ? <b>saves ~{formatShort(entry.saves)}</b> : <b className="muted">saves …</b>)}
              <Button
                look="small"
                disabled={!current}
                onClick={(event) => {
                  // Advice that is taken leaves the list, and would take the focus with it.
                  event.currentTarget.closest('section')?.focus({ preventScroll: true });
                  takeAdvice(entry);
                }}
              >
                {plainLine(entry.action)}
              </Button>
            </div>
          </li>
        ))}
      </ShortList>
    </section>
  );
}
