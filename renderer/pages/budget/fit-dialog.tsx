import { type ReactNode, useEffect, useMemo, useState } from 'react';
import type { Advice } from '../../../shared/budget/advice.ts';
import { countsLoaded, TOTAL_TITLES, type TotalName } from '../../../shared/budget/budget.ts';
import { type Fit, type Proposal, proposeFit } from '../../../shared/budget/fit.ts';
import { formatCoverage, type UsageReport } from '../../../shared/budget/usage.ts';
import { changeId } from '../../../shared/changes/change.ts';
import { formatCount, formatShort, formatTokens, plainLine, plural } from '../../../shared/inventory/format.ts';
import { Modal } from '../../common/modal.tsx';
import { useProse } from '../../common/short-paths.ts';
import { Callout } from '../../parts/callout.tsx';
import { Switch } from '../../parts/controls.tsx';
import { Loading } from '../../parts/loading.tsx';
import { LongList } from '../../parts/long-list.tsx';
import { formatSize, useBeyondSwitches } from '../../state/budget-status.ts';
import { useDrafted, useInventory } from '../../state/drafted-context.tsx';
import { addChanges, useStore } from '../../state/store.ts';
import { Kept, ProposalLine } from './fit-lines.tsx';
import { usePreferences } from './preferences.ts';

interface Goal {
  limit: number;
  total: TotalName;
}

/** The last answer stays on screen while the next is worked out, so that the list does not flash. */
function useFit({ limit, total }: Goal, builtins: boolean): { fit: Fit | null; current: boolean } {
  const { inventory, selection } = useDrafted();
  const usage = useStore(({ view }) => view?.usage ?? null);
  const { keep } = usePreferences();
  const propose = useMemo(
    () => () => proposeFit(inventory, selection, { limit, total, usage, keep: new Set(keep), builtins }),
    [inventory, selection, limit, total, usage, keep, builtins],
  );
  const [answer, setAnswer] = useState<{ fit: Fit; from: () => Fit } | null>(null);
  useEffect(() => {
    // Until the history is read, a tool that is used every day would look like any other.
    if (!usage) return;
    const timer = window.setTimeout(() => setAnswer({ fit: propose(), from: propose }));
    return () => window.clearTimeout(timer);
  }, [propose, usage]);
  return { fit: answer?.fit ?? null, current: answer?.from === propose };
}

function describeHistory(usage: UsageReport | null, client: string): string {
  if (!usage) return `Reading ${client}'s history …`;
  if (usage.here) return `Least missed first, going by ${formatCoverage(usage.here)} in this project.`;
  if (usage.everywhere)
    return `This project has no history, so use is unknown. The heaviest go first, but not those called in ${formatCoverage(usage.everywhere)} in your other projects.`;
  return `${client} has no history here, so the heaviest go first. Keep what you need.`;
}

function Caveats({ fit, limit, total, builtins }: Goal & { fit: Fit; builtins: boolean }): ReactNode {
  const { inventory, drafted, unknown } = useDrafted();
  const littleEach = drafted.defers && !countsLoaded(total) && fit.proposals.length > 0;
  const beyond = useBeyondSwitches();
  const warnings = useStore(({ view }) => view?.usage?.warnings);
  const keeps = usePreferences().keep.length > 0;
  const prose = useProse();
  const ways = [!builtins && 'include built-ins', keeps && 'keep fewer tools', 'raise the budget'].filter(Boolean);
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
    beyond && "This counts the draft's switches, but not its other changes. Apply those first for a closer fit.",
    ...(warnings ?? []).map(prose),
  ].filter(Boolean);
  return (
    <>
      {!fit.met && (
        <Callout tone="warning">
          The budget cannot be met. The nearest is {formatTokens(fit.after)}, which is {formatTokens(fit.after - limit)}{' '}
          over. To get there, {ways.join(', or ')}.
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

const keyOf = ({ change }: Proposal): string => changeId(change);

export function FitDialog({ slim, onClose, ...goal }: Goal & { slim: Advice | null; onClose(): void }): ReactNode {
  const { client } = useInventory();
  const usage = useStore(({ view }) => view?.usage ?? null);
  const [builtins, setBuiltins] = useState(false);
  const { fit, current } = useFit(goal, builtins);
  const proposals = fit?.proposals ?? [];
  const accept = (): void => {
    addChanges(proposals.map(({ change }) => change));
    onClose();
  };

  return (
    <Modal
      wide
      title={`Fit to ${formatSize(goal.limit)} for ${TOTAL_TITLES[goal.total]}`}
      description={describeHistory(usage, client.title)}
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
          {slim && fit.before > goal.limit && <SlimInstead offer={slim} onTaken={onClose} />}
          <p className="fit-outcome" role="status">
            {proposals.length > 0 ? (
              <>
                Switching off {proposals.length === 1 ? 'this one' : `these ${formatCount(proposals.length)}`} saves{' '}
                <b>{formatTokens(fit.before - fit.after)}</b>{' '}
                <span className="muted unbroken">
                  · {formatShort(fit.before)} → {formatShort(fit.after)}
                </span>
              </>
            ) : fit.met ? (
              `Nothing has to go: ${formatTokens(fit.before)} is within the budget.`
            ) : (
              'Nothing more can go.'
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
      ) : (
        <Loading>Working out what can go…</Loading>
      )}
    </Modal>
  );
}
