import type { ReactNode } from 'react';
import { formatBudget, type OwnBudgets, ownBudgetOf, TOTAL_TITLES } from '../../../shared/budget/budget.ts';
import { Button } from '../../parts/controls.tsx';
import { Menu, MenuAction, MenuActions, MenuChoices } from '../../parts/menu.tsx';
import { saveOwnBudgets, useOwnBudgets } from './preferences.ts';

type Reach = 'here' | 'all';

/** Whether a person's own budget holds in this project or in all. */
export function BudgetReach(): ReactNode {
  const saved = useOwnBudgets();
  const [budget, { here, forAll }] = [ownBudgetOf(saved), saved];
  if (!budget) return null;
  const changes: Record<Reach, Partial<OwnBudgets>> = { here: { here: budget }, all: { here: null, forAll: budget } };
  const replaces = here && forAll && `Replaces ${formatBudget(forAll)} in your other projects`;
  return (
    <Menu trigger={here ? 'In this project' : 'In all my projects'} align="start">
      <MenuChoices<Reach>
        heading="Hold the budget in"
        value={here ? 'here' : 'all'}
        choices={[
          { value: 'here', title: 'this project', detail: forAll && 'The others keep the budget that they have' },
          { value: 'all', title: 'all my projects', detail: replaces || 'New ones too, unless they have their own' },
        ]}
        onPick={(reach) => saveOwnBudgets(changes[reach])}
      />
      {forAll && (
        <MenuActions>
          <MenuAction onPick={() => saveOwnBudgets({ here: 'exempt' })}>Exempt this project</MenuAction>
        </MenuActions>
      )}
    </Menu>
  );
}

/** Says that the budget for all projects does not hold here, with the way back. */
export function ExceptionNote(): ReactNode {
  const { here, forAll } = useOwnBudgets();
  if (!here || !forAll) return null;
  return (
    <p className="budget-exception">
      This project is {here === 'exempt' ? 'exempt from' : 'an exception to'} your budget for all projects,{' '}
      {formatBudget(forAll)} for {TOTAL_TITLES[forAll.total]}.{' '}
      <Button look="link" onClick={() => saveOwnBudgets({ here: null })}>
        Use that one here
      </Button>
    </p>
  );
}
