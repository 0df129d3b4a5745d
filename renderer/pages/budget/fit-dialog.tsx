import { type ReactNode, useCallback, useState } from 'react';
import type { Advice } from '../../../shared/budget/advice.ts';
import { countsLoaded, TOTAL_TITLES, type TotalName } from '../../../shared/budget/budget.ts';
import type { Proposal, ProvenFit } from '../../../shared/budget/fit.ts';
import { changeId } from '../../../shared/changes/change.ts';
import { formatCount, formatShort, formatTokens, plainLine, plural } from '../../../shared/inventory/format.ts';
import { Modal } from '../../common/modal.tsx';
import { useProse } from '../../common/short-paths.ts';
import { Callout } from '../../parts/callout.tsx';
import { Switch } from '../../parts/controls.tsx';
import { Loading } from '../../parts/loading.tsx';
import { LongList } from '../../parts/long-list.tsx';
import { formatSize } from '../../state/budget-status.ts';
import { useDrafted } from '../../state/drafted-context.tsx';
import { addChanges } from '../../state/store.ts';
import { Kept, ProposalLine } from './fit-lines.tsx';
import { usePreferences } from './preferences.ts';
import { useAnswerOnDraft } from './use-advice.ts';

interface Goal {
  limit: number;
  total: TotalName;
}

function Caveats({ fit, limit, total, builtins }: Goal & { fit: ProvenFit; builtins: boolean }): ReactNode {
  const { inventory, drafted, unknown } = useDrafted();
  const littleEach =
    drafted.defers &&
    !countsLoaded(total) &&
    fit.proposals.some(({ change }) => change.kind === 'tool' && change.server !== null);
  const keeps = usePreferences().keep.length > 0;
  const prose = useProse();
  const ways = [!builtins && 'include built-ins', keeps && 'keep less', 'raise the budget'].filter(Boolean);
  const notes = [
    littleEach &&
      !builtins &&
      `${inventory.client.title} defers most tools, so each saves little up front. Including built-ins may take far fewer.`,
    littleEach &&
      inventory.catalog &&
      fit.proposals.some(({ saves }) => saves <= 0) &&
      'Some save nothing by themselves: the catalog refills until enough of them have gone.',
    unknown.length > 0 &&
      `This leaves out ${plural(unknown.length, 'server')} with no figures. Connect first to be sure.`,
    ...[...fit.notes, ...fit.warnings].map(prose),
  ].filter(Boolean);
  return (
    <>
      {!fit.met && (
        <Callout tone="warning">
          The budget cannot be met. The nearest is {formatTokens(fit.after)}, which is {formatTokens(fit.after - limit)}{' '}
          over, with everything off that Fit may touch. You can {ways.join(', or ')}.
        </Callout>
      )}
      {notes.length > 0 && <Callout tone="accent">{notes.join('\n')}</Callout>}
    </>
  );
}

function SlimInstead({ offer, onTaken }: { offer: Advice; onTaken(): void }): ReactNode {
  const take = (): void => {
    addChanges(offer.changes);
    onTaken();
  };
  return (
    <Callout tone="accent" action={{ label: `${offer.action} instead`, onClick: take }}>
      <b>
        {plainLine(offer.title)}: saves {formatTokens(offer.saves)}.
      </b>
      <p>{plainLine(offer.detail)}</p>
    </Callout>
  );
}

function describeProposals(proposals: readonly Proposal[]): string {
  const slimmed = proposals.filter(({ change }) => change.kind === 'slim').length;
  const off = proposals.length - slimmed;
  if (slimmed === 0) return `Switching off ${off === 1 ? 'this one' : `these ${formatCount(off)}`}`;
  return `Slimming ${plural(slimmed, 'server')}${off > 0 ? ` and switching off ${plural(off, 'other thing')}` : ''}`;
}

const keyOf = ({ change }: Proposal): string => changeId(change);

export function FitDialog({ slim, onClose, ...goal }: Goal & { slim: Advice | null; onClose(): void }): ReactNode {
  const { limit, total } = goal;
  const [builtins, setBuiltins] = useState(false);
  const prose = useProse();
  const answer = useAnswerOnDraft(
    useCallback((draft) => window.tare.proposeFit({ draft, limit, total, builtins }), [limit, total, builtins]),
  );
  const { value: fit, error, current } = answer;
  const proposals = fit?.proposals ?? [];
  const accept = (): void => {
    addChanges(proposals.map(({ change }) => change));
    onClose();
  };

  return (
    <Modal
      wide
      title={`Fit to ${formatSize(goal.limit)} for ${TOTAL_TITLES[goal.total]}`}
      description={fit?.evidence ?? 'What would be missed least goes first.'}
      onClose={onClose}
      footer={
        <span className="fit-option row">
          <Switch label="Include built-ins" on={builtins} onSwitch={setBuiltins} />
          <span aria-hidden>Include built-ins</span>
        </span>
      }
      confirm={{ label: 'Add to the draft', disabled: !current || proposals.length === 0, onClick: accept }}
    >
      {fit ? (
        <>
          {slim && fit.before > goal.limit && proposals.every(({ change }) => change.kind !== 'slim') && (
            <SlimInstead offer={slim} onTaken={onClose} />
          )}
          <p className="fit-outcome" role="status">
            {proposals.length > 0 ? (
              <>
                {describeProposals(proposals)} saves <b>{formatTokens(fit.before - fit.after)}</b>{' '}
                <span className="muted unbroken">
                  · {formatShort(fit.before)} → {formatShort(fit.after)}
                </span>
              </>
            ) : fit.met ? (
              `Nothing has to go: ${formatTokens(fit.before)} is within the budget.`
            ) : (
              'Switching off is not enough, so nothing is proposed.'
            )}
          </p>
          <Caveats fit={fit} {...goal} builtins={builtins} />
          <Kept />
          {proposals.length > 0 && (
            <LongList
              className="fit-list"
              label="Proposals"
              busy={!current}
              items={proposals}
              keyOf={keyOf}
              height={46}
            >
              {(proposal) => <ProposalLine proposal={proposal} />}
            </LongList>
          )}
        </>
      ) : error ? (
        <Callout tone="danger">{prose(error)}</Callout>
      ) : (
        <Loading>Working out what can go…</Loading>
      )}
    </Modal>
  );
}
