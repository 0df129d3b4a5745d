import type { ReactNode } from 'react';
import { plural } from '../../shared/inventory/format.ts';
import { Modal } from '../common/modal.tsx';
import { discardAndMoveTo } from '../state/engine.ts';
import { closeDialog, useStore } from '../state/store.ts';

export function LeaveDialog(): ReactNode {
  const dialog = useStore((state) => state.dialog);
  const changes = useStore((state) => state.draft.changes.length);
  if (dialog?.kind !== 'leave') return null;
  return (
    <Modal
      title={`Discard ${plural(changes, 'change')}?`}
      description="A draft belongs to one client in one project. Nothing in it has been written to your files."
      onClose={closeDialog}
      cancel="Keep editing"
      confirm={{ label: 'Discard and go on', onClick: () => discardAndMoveTo(dialog.choice) }}
    />
  );
}
