// Tools that a server's update brought in although its new tools are off, in a client that has no rule for that.

import { changeId } from '../../shared/changes/change.ts';
import type { ToolChange } from '../../shared/changes/tool.ts';
import type { Server } from '../../shared/inventory/inventory.ts';
import { addChanges, useStore } from './store.ts';

/** Each is drafted once, so that Discard has the last word. */
const drafted = new Set<string>();

export const denialsFor = ({ name: server, enabled, arrived }: Server): ToolChange[] =>
  enabled ? arrived.map((name) => ({ kind: 'tool', server, name, enabled: false })) : [];

export function draftArrivals(): void {
  const { view, draft, draftFor, dialog, writing, restoring } = useStore.getState();
  // Nothing joins a draft that is being fetched, read or written.
  if (!view?.inventory || restoring || writing || dialog?.kind === 'review') return;
  const keyOf = (change: ToolChange): string => `${draftFor} ${changeId(change)}`;
  const fresh = view.inventory.servers.flatMap(denialsFor).filter((change) => !drafted.has(keyOf(change)));
  for (const change of fresh) drafted.add(keyOf(change));
  const settled = new Set(draft.changes.map(changeId));
  const open = fresh.filter((change) => !settled.has(changeId(change)));
  if (open.length > 0) addChanges(open);
}
