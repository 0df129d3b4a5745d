import type { ReactNode } from 'react';
import { formatCount, formatShort, formatTokens, plural } from '../../../shared/inventory/format.ts';
import type { Figures } from './figures.ts';

/** "7 changes save ~5.1 K tokens a request · 31.9 K → 26.8 K" */
export function Saving({ changes, totals, unknown }: Figures): ReactNode {
  const saved = totals ? totals.before.upfront - totals.after.upfront : 0;
  const count = <b>{plural(changes, 'change')}</b>;
  const ending = changes === 1 ? 's' : '';
  const verb = `${saved < 0 ? 'add' : 'save'}${ending}`;
  if (!totals || saved === 0) {
    const even = totals && `make${ending} no difference up front`;
    return (
      <>
        {count} {unknown > 0 ? `· ${formatTokens(null)}` : even}
      </>
    );
  }
  const { before, after } = totals;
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
