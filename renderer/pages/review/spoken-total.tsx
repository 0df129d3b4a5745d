import { type ReactNode, useEffect, useRef, useState } from 'react';
import { formatCount, formatPercent, plural } from '../../../shared/inventory/format.ts';
import { isPartial } from '../../../shared/totals/parts.ts';
import { requestWith } from '../../common/bar-parts.ts';
import { useBudgetStatus, useTotals } from '../../state/budget-status.ts';
import { useInventory } from '../../state/drafted-context.tsx';
import { useStore } from '../../state/store.ts';

/** A run of switches, or of servers that connect, is spoken once. */
const PAUSE_MS = 600;

const VERDICTS = { over: 'Past the budget.', under: 'Inside the budget.', unknown: null };

/** Tells a screen reader the total whenever it has changed. It is always there, since a new live region says nothing. */
export function SpokenTotal(): ReactNode {
  const [totals, status, inventory] = [useTotals(), useBudgetStatus(), useInventory()];
  const [{ request, upfront, loaded }, { model }] = [totals, inventory];
  const changes = useStore(({ draft }) => draft.changes.length);
  const figures = [
    `Total: ${isPartial(inventory, totals) ? 'at least ' : ''}${formatCount(request)} tokens a request`,
    model.window !== null && `${formatPercent(request, model.window)} of the window`,
    loaded !== upfront && `${formatCount(requestWith(totals, 'loaded'))} with every tool loaded`,
  ];
  const text = [
    `${figures.filter(Boolean).join(', ')}.`,
    status && VERDICTS[status.verdict],
    changes > 0 && `${plural(changes, 'change')} to review.`,
  ]
    .filter(Boolean)
    .join(' ');

  const known = useRef(text);
  const [spoken, speak] = useState('');
  useEffect(() => {
    const timer = window.setTimeout(() => {
      if (text !== known.current) speak(text);
      known.current = text;
    }, PAUSE_MS);
    return () => window.clearTimeout(timer);
  }, [text]);
  return (
    <p className="spoken" aria-live="polite" aria-atomic>
      {spoken}
    </p>
  );
}
