import type { ReactNode } from 'react';
import { clientLimitWarning } from '../../../shared/budget/budget.ts';
import { whyUnverified } from '../../../shared/budget/unverified.ts';
import { Callout } from '../../parts/callout.tsx';
import { useDrafted } from '../../state/drafted-context.tsx';

/** Above every page, since each shows figures or moves switches. */
export function Unverified(): ReactNode {
  const { inventory, drafted } = useDrafted();
  if (!inventory.unverified) return null;
  const tooMany = clientLimitWarning(inventory, drafted);
  return (
    <Callout tone={tooMany ? 'warning' : 'accent'}>
      <p>
        <b>Not verified.</b> {whyUnverified(inventory)}
      </p>
      <p role="status">{tooMany}</p>
    </Callout>
  );
}
