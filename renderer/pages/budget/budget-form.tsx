import { type ReactNode, useId, useState } from 'react';
import {
  type Budget,
  formatBudget,
  parseBudget,
  TOTAL_NAMES,
  TOTAL_TITLES,
  type TotalName,
} from '../../../shared/budget/budget.ts';
import { formatCount, plainLine } from '../../../shared/inventory/format.ts';
import { ConfigFile } from '../../common/config-file.tsx';
import { Button, Field } from '../../parts/controls.tsx';
import { Menu, MenuAction, MenuActions, MenuChoices } from '../../parts/menu.tsx';
import { useBudget } from '../../state/budget-status.ts';
import { useStore } from '../../state/store.ts';
import { savePreferences, usePreferences } from './preferences.ts';
import { ShareDialog } from './share-dialog.tsx';

const TOTAL_DETAILS: Record<TotalName, string> = {
  upfront: 'What every request carries',
  loaded: 'If every tool that is on were loaded',
  mcpUpfront: 'What the servers add to every request',
  mcpLoaded: "If all the servers' tools were loaded",
};

/** Exact, so that it reads back as the same budget. */
function typed(budget: Budget | null): string {
  if (!budget) return '';
  return budget.unit === 'percent' ? formatBudget(budget) : formatCount(budget.amount);
}

function TeamNote(): ReactNode {
  const team = useStore(({ view }) => view?.teamBudget);
  const own = usePreferences().budget;
  if (!team) return null;
  const { budget, file, basis } = team;
  return (
    <p className="budget-team">
      {own ? "Your own budget comes before the team's" : "This is the team's budget"} in <ConfigFile file={file} />:{' '}
      {typed(budget)} for {TOTAL_TITLES[budget.total]}.
      {basis && ` It is meant for ${plainLine(basis)}, which tare check follows. This page counts all that is on here.`}
    </p>
  );
}

export function BudgetForm(): ReactNode {
  const [budget, own] = [useBudget(), usePreferences().budget];
  const hasTeamBudget = useStore(({ view }) => Boolean(view?.teamBudget));
  const [edited, setEdited] = useState<string | null>(null);
  const [firstTotal, setFirstTotal] = useState<TotalName>('upfront');
  const [refused, setRefused] = useState(false);
  const [sharing, setSharing] = useState(false);
  const [field, complaint] = [useId(), useId()];
  const total = budget?.total ?? firstTotal;

  const save = async (next: Budget | null): Promise<void> => {
    setRefused(false);
    await savePreferences({ budget: next });
    setEdited(null);
  };
  const submit = (event: { preventDefault(): void }): void => {
    event.preventDefault();
    const size = parseBudget(edited ?? typed(budget));
    if (size) void save({ ...size, total });
    else setRefused(true);
  };
  const pickTotal = (picked: TotalName): void => {
    setFirstTotal(picked);
    if (budget) void savePreferences({ budget: { ...budget, total: picked } });
  };

  return (
    <div className="budget-form">
      <form className="row wrapping" onSubmit={submit}>
        <label htmlFor={field}>Budget</label>
        <Field
          id={field}
          value={edited ?? typed(budget)}
          placeholder="16K or 10%"
          aria-invalid={refused}
          aria-describedby={refused ? complaint : undefined}
          onChange={setEdited}
        />
        <Menu trigger={`For ${TOTAL_TITLES[total]}`} align="start">
          <MenuChoices
            heading="Hold the budget against"
            value={total}
            choices={TOTAL_NAMES.map((value) => ({ value, title: TOTAL_TITLES[value], detail: TOTAL_DETAILS[value] }))}
            onPick={pickTotal}
          />
          {own && (
            <MenuActions>
              <MenuAction onPick={() => save(null)}>
                {hasTeamBudget ? "Use the team's budget" : 'Remove the budget'}
              </MenuAction>
            </MenuActions>
          )}
        </Menu>
        {(edited !== null || !budget) && (
          <Button look="primary" type="submit">
            Set budget
          </Button>
        )}
        <span className="spacer" />
        {budget && <Button onClick={() => setSharing(true)}>Share with the team</Button>}
      </form>
      {refused && (
        <p id={complaint} className="danger" role="alert">
          That is not a budget. Type tokens, such as 16000 or 16K, or a share of the window up to 100%, such as 10%.
        </p>
      )}
      <TeamNote />
      {sharing && budget && <ShareDialog budget={budget} onClose={() => setSharing(false)} />}
    </div>
  );
}
