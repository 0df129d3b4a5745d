import { type Change, changeId, isSwitch } from '../../../shared/changes/change.ts';
import { formatList, plainLine } from '../../../shared/inventory/format.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import { changesForProfile, type NamedProfile, profileUse } from '../../../shared/profile.ts';
import { focusPage } from '../../parts/focus.ts';
import { withChanges } from '../../state/changes.ts';
import { attempt } from '../../state/engine.ts';
import { openReview } from '../../state/reviewing.ts';
import { addChanges, leaveOut, receiveView, replaceDraft, showNotice, useStore } from '../../state/store.ts';

/** A profile takes the place of a draft's switches, and leaves its other changes. */
export const besideProfiles = (changes: readonly Change[]): Change[] =>
  changes.filter((change) => !isSwitch(change) && change.kind !== 'new-tools');

/** One that was saved with no items of this client leaves those alone, in the draft too. */
export const keptBeside = ({ client }: Inventory, { profile }: NamedProfile, changes: readonly Change[]): Change[] =>
  besideProfiles(changes).filter(({ kind }) => kind !== 'item' || !profile.items?.[client.id]);

export function switchToProfile(inventory: Inventory, named: NamedProfile): void {
  const { changes: differing, offOnlyHere, missing, skipped } = changesForProfile(inventory, named);
  if (differing.length === 0) {
    const absent = missing.length > 0 ? [`Not here: ${formatList(missing)}.`] : [];
    const { changes } = useStore.getState().draft;
    const kept = keptBeside(inventory, named, changes);
    replaceDraft(kept, null);
    const opening =
      kept.length < changes.length
        ? "It is in use already, so the draft's switches are dropped."
        : 'Nothing to change.';
    showNotice({ tone: 'done', text: plainLine([opening, ...absent, ...skipped].join(' ')) });
    return;
  }
  const { draft, origin } = useStore.getState();
  // Trying one profile after another must not lose the way back to a draft made by hand.
  const untouched = origin && draft.changes.every((change) => origin.changes.includes(change));
  // An earlier profile's items go with it, though this one names none.
  const earlier = new Set(origin?.profile.changes);
  const kept = keptBeside(inventory, named, draft.changes).filter((change) => !earlier.has(changeId(change)));
  const byHand = kept.length === draft.changes.length ? [] : draft.changes;
  const replaced = untouched ? origin.replaced : byHand;
  const asked = [...differing, ...offOnlyHere];
  const changes = withChanges(inventory, asked, kept);
  replaceDraft(changes, { profile: profileUse(named, asked), changes, missing, skipped, replaced });
  openReview();
}

export function exportProfile({ name }: NamedProfile, takeOut: boolean): void {
  addChanges([{ kind: 'agent', name, takeOut }]);
  openReview();
}

export const deleteProfile = ({ name, shared }: NamedProfile): Promise<void> =>
  attempt(async () => {
    receiveView(await window.tare.deleteProfile({ name, shared }));
    const { view, draft } = useStore.getState();
    const exports = draft.changes.filter((change) => change.kind === 'agent' && change.name === name);
    if (exports.length > 0 && !view?.profiles.some((other) => other.name === name)) leaveOut(exports);
    focusPage();
    showNotice({ tone: 'done', text: `Deleted the profile ${plainLine(name)}.` });
  });
