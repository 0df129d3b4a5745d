import { type ReactNode, useCallback } from 'react';
import type { Budget } from '../../../shared/budget/budget.ts';
import type { SharePreview } from '../../../shared/budget/check.ts';
import { formatCount } from '../../../shared/inventory/format.ts';
import { Modal } from '../../common/modal.tsx';
import { useProse } from '../../common/short-paths.ts';
import { useAnswer } from '../../common/use-answer.ts';
import { Callout } from '../../parts/callout.tsx';
import { Loading } from '../../parts/loading.tsx';
import { basisOf as groundsOf } from '../../state/basis.ts';
import { useInventory } from '../../state/drafted-context.tsx';
import { attempt } from '../../state/engine.ts';
import { openReview } from '../../state/reviewing.ts';
import { addChanges, receiveView, showNotice, useStore } from '../../state/store.ts';
import { basisOf, CheckLine } from './check-line.tsx';

interface ShareProps {
  budget: Budget;
  onWrite(budget: Budget): Promise<void>;
  onClose(): void;
}

function MoveOffer({ changes, check }: NonNullable<SharePreview['move']>): ReactNode {
  const move = (): void => {
    addChanges(changes);
    openReview();
  };
  const outcomes = { under: ', within the budget', over: ', still over', unmeasured: '', 'new-tools': '' };
  const [count, them] = changes.length === 1 ? ['One switch is', 'it'] : [`${changes.length} switches are`, 'them'];
  return (
    <Callout tone="accent" action={{ label: "Move to the team's file", onClick: move }}>
      {count} off only for you. With {them} in the team's file, a teammate has {formatCount(check.used)} tokens
      {outcomes[check.verdict]}.
    </Callout>
  );
}

function Preview({ check, refusal, warnings, move }: SharePreview): ReactNode {
  const hasDraft = useStore(({ draft }) => draft.changes.length > 0);
  const prose = useProse();
  const notes = hasDraft ? [...warnings, 'Your draft is no part of this until you apply it.'] : warnings;
  return (
    <>
      <CheckLine label="For a teammate" check={check}>
        <br />
        {basisOf(check)}.
      </CheckLine>
      {refusal && <Callout tone="danger">{prose(refusal)}</Callout>}
      {move && <MoveOffer {...move} />}
      {notes.length > 0 && <Callout tone="warning">{notes.join('\n')}</Callout>}
      <p className="muted">
        The file holds the budget, what it is meant for, and the names and counts of the project's tools. With those,{' '}
        <code>tare check</code> starts no server.
      </p>
    </>
  );
}

function ShareModal({ budget, onWrite, onClose }: ShareProps): ReactNode {
  const inventory = useInventory();
  const prose = useProse();
  const ask = useCallback(
    () => window.tare.previewShare({ budget }),
    [budget, groundsOf(inventory), inventory.model.window],
  );
  const answer = useAnswer(ask);
  const preview = answer && 'value' in answer ? answer.value : null;
  const write = (): void => {
    onClose();
    void attempt(async () => {
      await onWrite(budget);
      receiveView(await window.tare.shareBudget({ budget }));
      showNotice({ tone: 'done', text: 'Saved in .tare.json. Commit it, and your team has the same budget.' });
    });
  };
  const isReady = answer?.ask === ask && preview?.refusal === null;
  return (
    <Modal
      wide
      title="Share with the team"
      description="Tare writes the budget to .tare.json in the project, a file for you to commit."
      onClose={onClose}
      confirm={{ label: 'Write .tare.json', disabled: !isReady, onClick: write }}
    >
      {preview && <Preview {...preview} />}
      {answer && 'error' in answer && <Callout tone="danger">{prose(answer.error)}</Callout>}
      {!answer && <Loading>Checking it as a teammate would…</Loading>}
    </Modal>
  );
}

/** It makes way for the review of the switches that it offers to move, and comes back with the verdict after them. */
export function ShareDialog(props: ShareProps): ReactNode {
  const isCovered = useStore(({ dialog }) => dialog !== null);
  return !isCovered && <ShareModal {...props} />;
}
