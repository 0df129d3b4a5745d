import type { ReactNode } from 'react';
import { Tag } from '../../parts/controls.tsx';
import { useBudgetStatus } from '../../state/budget-status.ts';

export function BudgetTag(): ReactNode {
  const verdict = useBudgetStatus()?.verdict;
  return verdict && <Tag tone={verdict === 'over' ? 'warning' : 'plain'}>{verdict}</Tag>;
}
