import { type ReactNode, useId, useState } from 'react';
import {
  type Budget,
  formatBudget,
  parseBudget,
  TOTAL_NAMES,
  TOTAL_TITLES,
  type TotalName,
  unsoundness,
} from '../../../shared/budget/budget.ts';
import { formatCount } from '../../../shared/inventory/format.ts';
import { Button, Field } from '../../parts/controls.tsx';
import { Menu, MenuAction, MenuActions, MenuChoices } from '../../parts/menu.tsx';
import { useBudget } from '../../state/budget-status.ts';
import { useInventory } from '../../state/drafted-context.tsx';
import { useStore } from '../../state/store.ts';
import { BudgetReach, ExceptionNote } from './budget-reach.tsx';
import { saveOwnBudgets, useOwnBudgets } from './preferences.ts';
import { ShareDialog } from './share-dialog.tsx';

const TOTAL_DETAILS: Record<TotalName, string> = {
  request: 'Tools, skills, files and the system prompt',
  upfront: 'What the tools add to every request',
  loaded: 'If every tool that is on were loaded',
  mcpUpfront: 'What the servers add to every request',
  mcpLoaded: "If all the servers' tools were loaded",
};

/** Exact, so that it reads back as the same budget. */
function typed(budget: Budget | null): string {
  if (!budget) return '';
  return budget.unit === 'percent' ? formatBudget(budget) : formatCount(budget.amount);
}

const NOT_A_BUDGET =
  'That is not a budget. Type tokens, such as 16000 or 16K, or a share of the window up to 100%, such as 10%.';

export function BudgetForm(): ReactNode {
  const [budget, { here, forAll }] = [useBudget(), useOwnBudgets()];
  const isForAll = here === null && forAll !== null;
  const own = here !== null && here !== 'exempt';
  const hasTeamBudget = useStore(({ view }) => Boolean(view?.teamBudget));
  const [edited, setEdited] = useState<string | null>(null);
  // Where only tools are counted, a budget for the whole request could never be known to hold.
  const [firstTotal, setFirstTotal] = useState<TotalName>(useInventory().unverified ? 'upfront' : 'request');
  const [refusal, setRefusal] = useState<string | null>(null);
  const [sharing, setSharing] = useState<Budget | null>(null);
  const [field, complaint] = [useId(), useId()];
  const removal = hasTeamBudget ? "Use the team's budget" : 'Remove the budget';
  const total = budget?.total ?? firstTotal;

  const save = async (next: Budget | null): Promise<void> => {
    setRefusal(null);
    await saveOwnBudgets(isForAll ? { forAll: next } : { here: next });
    setEdited(null);
  };
  /** Goes on with what stands in the field, set or not. */
  const withTyped = (next: (budget: Budget) => unknown): void => {
    const size = parseBudget(edited ?? typed(budget));
    const unsound = size ? unsoundness(size) : NOT_A_BUDGET;
    setRefusal(unsound);
    if (size && !unsound) next({ ...size, total });
  };
  const submit = (event: { preventDefault(): void }): void => {
    event.preventDefault();
    withTyped(save);
  };
  /** The field shows a person's own budget before the team's, so that one follows what was typed. */
  const beforeSharing = async (shared: Budget): Promise<void> => {
    if (own && edited !== null) await save(shared);
    else setEdited(null);
  };
  const pickTotal = (picked: TotalName): void => {
    setFirstTotal(picked);
    if (budget) void saveOwnBudgets({ [isForAll ? 'forAll' : 'here']: { ...budget, total: picked } });
  };

  return (
    <div className="budget-form">
      <form className="row wrapping" onSubmit={submit}>
        <label htmlFor={field}>Budget</label>
        <Field
          id={field}
          value={edited ?? typed(budget)}
          placeholder="16K or 10%"
          aria-invalid={refusal !== null}
          aria-describedby={refusal ? complaint : undefined}
          onChange={setEdited}
        />
        <Menu trigger={`For ${TOTAL_TITLES[total]}`} align="start">
          <MenuChoices
            heading="Hold the budget against"
            value={total}
            choices={TOTAL_NAMES.map((value) => ({ value, title: TOTAL_TITLES[value], detail: TOTAL_DETAILS[value] }))}
            onPick={pickTotal}
          />
          {(isForAll || (own && !forAll)) && (
            <MenuActions>
              <MenuAction onPick={() => save(null)}>
                {isForAll ? 'Remove the budget from all projects' : removal}
              </MenuAction>
            </MenuActions>
          )}
        </Menu>
        <BudgetReach />
        {(edited !== null || !budget) && (
          <Button look="primary" type="submit">
            Set budget
          </Button>
        )}
        <span className="spacer" />
        {(budget || edited) && <Button onClick={() => withTyped(setSharing)}>Share with the team</Button>}
      </form>
      {refusal && (
        <p id={complaint} className="danger" role="alert">
          {refusal}
        </p>
      )}
      <ExceptionNote />
      {sharing && <ShareDialog budget={sharing} onWrite={beforeSharing} onClose={() => setSharing(null)} />}
    </div>
  );
}
