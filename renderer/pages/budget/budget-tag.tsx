import type { ReactNode } from 'react';
import { Tag } from '../../parts/controls.tsx';
import { statusOfCheck, useBudgetStatus, useTeamCheck } from '../../state/budget-status.ts';

const WORST_FIRST = ['over', 'unknown', 'under'] as const;

/** Of a person's budget and the team's, the worse verdict. */
export function BudgetTag(): ReactNode {
  const [leading, team] = [useBudgetStatus(), useTeamCheck()];
  const verdicts = [leading?.verdict, team && statusOfCheck(team).verdict];
  const verdict = WORST_FIRST.find((candidate) => verdicts.includes(candidate));
  return verdict && <Tag tone={verdict === 'over' ? 'warning' : 'plain'}>{verdict}</Tag>;
}
