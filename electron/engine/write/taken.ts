// What overlays hold off in a project. It is kept with the entry that last changed it, so undo and redo move it too.
import { changeId, isAnySwitch } from '../../../shared/changes/change.ts';
import type { Draft } from '../../../shared/changes/draft.ts';
import type { Taken } from '../../../shared/profile-overlay.ts';
import type { Setup } from '../../clients/kit/client.ts';
import type { JournalState } from '../../files/journal.ts';
import { offByIn } from '../read/off-by.ts';
import type { Target } from '../read/target.ts';

export const takenIn = (state: JournalState | undefined, { client, project }: Target): Taken[] =>
  state?.entries.findLast(
    (entry) => entry.taken && !entry.undone && entry.client === client.id && entry.project === project,
  )?.taken ?? [];

/** Undefined where the draft leaves it as it is. A switch that a person moves is their own from then on. */
export function takenAfter(
  earlier: Taken[],
  { changes, profile }: Draft,
  before: Setup,
  after: Setup,
): Taken[] | undefined {
  const [moved, asked] = [new Set(changes.map(changeId)), new Set(profile?.overlay ? profile.changes : [])];
  // A whole profile says anew how everything is to stand.
  const kept = profile && !profile.overlay ? [] : earlier.filter(({ off }) => !moved.has(changeId(off)));
  const added = changes.filter(isAnySwitch).flatMap((off): Taken[] => {
    const rule = asked.has(changeId(off)) && !offByIn(before, off) && offByIn(after, off);
    return rule ? [{ off, file: rule.file }] : [];
  });
  return added.length === 0 && kept.length === earlier.length ? undefined : [...kept, ...added];
}
