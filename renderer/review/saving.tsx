import type { ReactNode } from 'react';
import { formatCount, formatShort, formatTokens, plural } from '../../shared/format.ts';
import type { Totals } from '../../shared/totals.ts';

interface SavingProps {
  changes: number;
  before: Totals;
  after: Totals;
  /** Some change is to a tool or server without figures. */
  partlyUnknown: boolean;
}

/** "7 changes save ~5.1 K tokens a request · 31.9 K → 26.8 K" */
export function Saving({ changes, before, after, partlyUnknown }: SavingProps): ReactNode {
  const saved = before.upfront - after.upfront;
  const count = <b>{plural(changes, 'change')}</b>;
  const verb = `${saved < 0 ? 'add' : 'save'}${changes === 1 ? 's' : ''}`;
  if (saved === 0) {
    return (
      <>
        {count} {partlyUnknown ? `· ${formatTokens(null)}` : `${verb} nothing up front`}
      </>
    );
  }
  // Rounding would hide a small saving, or seem to contradict it.
  const format = Math.abs(saved) < 1000 ? formatCount : formatShort;
  return (
    <>
      {count} {verb} <b>{formatTokens(Math.abs(saved))}</b> a request{' '}
      <span className="muted unbroken">
        · {format(before.upfront)} → {format(after.upfront)}
      </span>
    </>
  );
}
