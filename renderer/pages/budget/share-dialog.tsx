import type { ReactNode } from 'react';
import { type Budget, formatBudget, TOTAL_TITLES } from '../../../shared/budget/budget.ts';
import { Modal } from '../../common/modal.tsx';
import { useInventory } from '../../state/drafted-context.tsx';
import { attempt } from '../../state/engine.ts';
import { receiveView, showNotice } from '../../state/store.ts';

const share = (): Promise<void> =>
  attempt(async () => {
    receiveView(await window.tare.shareBudget({}));
    showNotice({ tone: 'done', text: 'Saved in .tare.json. Commit it, and your team has the same budget.' });
  });

export function ShareDialog({ budget, onClose }: { budget: Budget; onClose(): void }): ReactNode {
  const { client, counter } = useInventory();
  const write = (): void => {
    onClose();
    void share();
  };
  return (
    <Modal
      title="Share with the team"
      description="Tare writes this to .tare.json in the project, a file for you to commit."
      onClose={onClose}
      confirm={{ label: 'Write .tare.json', onClick: write }}
    >
      <ul className="bullets">
        <li>
          The budget: {formatBudget(budget)} for {TOTAL_TITLES[budget.total]}.
        </li>
        <li>
          What it is meant for: {client.title}, the counter {counter.id}, the window and the scopes.
        </li>
        <li>
          The names and counts of the tools of the project's servers, for <code>tare check</code> where a server is out
          of reach.
        </li>
      </ul>
    </Modal>
  );
}
