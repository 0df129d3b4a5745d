import type { ReactNode } from 'react';
import { formatList, plainLine } from '../../../shared/inventory/format.ts';
import { ConfigFile } from '../../common/config-file.tsx';
import { useBudgetStatus, useTeamCheck } from '../../state/budget-status.ts';
import { useStore } from '../../state/store.ts';
import { basisOf, CheckLine } from './check-line.tsx';

/** The team's verdict. Where that is the page's headline already, only what it rests on. */
export function TeamBudget(): ReactNode {
  const file = useStore(({ view }) => view?.teamBudget?.file);
  const [check, leading] = [useTeamCheck(), useBudgetStatus()];
  if (!check || !file) return null;
  const leftOut = formatList(check.leftOut.map(({ name }) => plainLine(name)));
  const isNarrowed = check.scopes !== null && !check.scopes.includes('user');
  const source = (
    <>
      <code>tare check</code> goes by this budget, from <ConfigFile file={file} />: {basisOf(check)}.
      {isNarrowed && ` Your own switches${leftOut && ` and servers (${leftOut})`} do not count.`}
    </>
  );
  return (
    <div className="budget-team">
      {leading?.saved.owner === 'team' ? (
        <p>{source}</p>
      ) : (
        <CheckLine label="The team's budget" check={check}>
          {source}
        </CheckLine>
      )}
    </div>
  );
}
