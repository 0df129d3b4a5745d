import type { ReactNode } from 'react';
import type { Figure } from '../../../shared/changes/figure.ts';
import { formatCount, formatShort, formatTokens, plural } from '../../../shared/inventory/format.ts';

/** What is said of a draft. With neither a saving nor a caveat, the engine has yet to answer. */
export type Claim = Omit<Figure, 'drawn'>;

/** "7 changes save ~5.1 K tokens a request · 31.9 K → 26.8 K" */
export function Saving({ changes, claim }: { changes: number; claim: Claim }): ReactNode {
  const { before, after, saving, caveat } = claim;
  const count = <b>{plural(changes, 'change')}</b>;
  const ending = changes === 1 ? 's' : '';
  if (!saving) {
    return (
      <>
        {count} {saving === 0 ? `make${ending} no difference up front` : caveat && `· ${formatTokens(null)}`}
      </>
    );
  }
  // Rounding would hide a small saving, or seem to contradict it.
  const format = Math.abs(saving) < 1000 ? formatCount : formatShort;
  return (
    <>
      {count} {`${saving < 0 ? 'add' : 'save'}${ending}`} <b>{formatTokens(Math.abs(saving))}</b> a request{' '}
      <span className="muted unbroken">
        · {format(before.request)} → {format(after.request)}
      </span>
    </>
  );
}
