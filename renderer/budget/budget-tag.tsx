import type { ReactNode } from 'react';
import { Tag } from '../parts/controls.tsx';
import { useStanding } from './standing.ts';

export function BudgetTag(): ReactNode {
  const verdict = useStanding()?.verdict;
  return verdict && <Tag tone={verdict === 'over' ? 'warning' : 'plain'}>{verdict}</Tag>;
}
