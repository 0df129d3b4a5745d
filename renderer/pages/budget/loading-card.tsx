import type { ReactNode } from 'react';
import { breakEvenFor } from '../../../shared/budget/break-even.ts';
import { changeId } from '../../../shared/changes/change.ts';
import type { LoadingChoice } from '../../../shared/changes/draft.ts';
import type { LoadingChange } from '../../../shared/changes/loading.ts';
import { formatPercent, formatShort, formatTokens, plainLine, plural } from '../../../shared/inventory/format.ts';
import { useProse } from '../../common/short-paths.ts';
import { Switch } from '../../parts/controls.tsx';
import { useDrafted, useInventory } from '../../state/drafted-context.tsx';
import { addChanges, leaveOut, useStore } from '../../state/store.ts';
import { useHistory, useRequestsPerQuestion } from './preferences.ts';
import { ShortList } from './short-list.tsx';
import type { LoadingChoices } from './use-loading-choices.ts';

function LoadingLine({ choice: { option, after } }: { choice: LoadingChoice }): ReactNode {
  const change: LoadingChange = { kind: 'loading', name: option.id, enabled: !option.enabled };
  const moved = useStore(({ draft }) => draft.changes.some((other) => changeId(other) === changeId(change)));
  const label = plainLine(option.label);
  return (
    <li>
      <div className="titled">
        <h3>Use {label}</h3>
        <p>
          {plainLine(option.effect)} {!after && 'It cannot be changed in the scope that the draft is saved to.'}
        </p>
      </div>
      {after && (
        <p className="budget-aside">
          <b className={moved ? 'accent' : undefined}>~{formatShort(after.request)}</b>
          <small className="muted">a request if {change.enabled ? 'on' : 'off'}</small>
        </p>
      )}
      <Switch
        label={`Use ${label}`}
        on={option.enabled !== moved}
        disabled={!after && !moved}
        onSwitch={() => (moved ? leaveOut([change]) : addChanges([change]))}
      />
    </li>
  );
}

function BreakEvenNote(): ReactNode {
  const { inventory, drafted } = useDrafted();
  const [{ requests }, history] = [useRequestsPerQuestion(), useHistory()];
  const result = breakEvenFor(inventory, drafted, requests, history);
  if (!result) return null;
  const { tools, eager, onDemand, turnsAt, definition, loadsPerQuestion } = result;
  const pays = onDemand < eager;
  const turn =
    turnsAt === null ? 'With tools this small it never pays.' : `It pays from ${plural(turnsAt, 'tool')} of this size.`;
  const loads = history
    ? `a load in ${formatPercent(loadsPerQuestion, 1)} of questions, going by your history`
    : 'a load in every question';
  return (
    <div className="break-even">
      <p>
        <b>Loading on demand {pays ? 'pays' : 'does not pay'}</b> with your {plural(tools, 'MCP tool')}: a question
        takes <span className="unbroken">{formatTokens(onDemand)}</span> that way, and{' '}
        <span className="unbroken">~{formatShort(eager)}</span> with all sent whole. {turn}
      </p>
      <small className="muted">
        An estimate, from {formatTokens(Math.round(definition))} a tool, {requests} requests a question and {loads}. It
        counts the system prompt, the list of tools, the extra request and the loaded definitions that stay in the
        conversation, but no caching.
      </small>
    </div>
  );
}

export function LoadingCard({ choices, error }: LoadingChoices): ReactNode {
  const { loadingNote, loadingOptions } = useInventory();
  const switched = useStore(({ draft }) => draft.changes.length > 0);
  const prose = useProse();
  return (
    <section className="card budget-card" aria-label="Loading">
      <header className="titled">
        <h2>Loading</h2>
        <p>
          {plainLine(loadingNote)} {loadingOptions.length === 0 && 'It has no setting for that here.'}
          {choices.length > 0 && switched && 'Each total below includes the draft.'}
        </p>
      </header>
      {error && (
        <p className="danger" role="alert">
          {prose(error)}
        </p>
      )}
      <ShortList>
        {choices.map((choice) => (
          <LoadingLine key={choice.option.id} choice={choice} />
        ))}
      </ShortList>
      <BreakEvenNote />
    </section>
  );
}
