import type { Advice } from '../../shared/budget/advice.ts';
import { changeId } from '../../shared/changes/change.ts';
import { addChanges, openDialog, type State } from '../state/store.ts';

/** A heavy file has no change: its details have its sections, and the way to the editor. */
export const takeAdvice = ({ id, changes }: Advice): void =>
  changes.length > 0 ? addChanges(changes) : openDialog({ kind: 'item', id });

export function isInDraft({ changes }: Advice, draft: State['draft']): boolean {
  const drafted = new Set(draft.changes.map(changeId));
  return changes.length > 0 && changes.every((change) => drafted.has(changeId(change)));
}
