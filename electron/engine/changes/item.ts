import { subjectOf } from '../../../shared/changes/cells.ts';
import type { ItemChange } from '../../../shared/changes/item.ts';
import { ITEM_LABELS, itemWithId } from '../../../shared/inventory/items.ts';
import type { CandidateEdit, ItemProvider, Setup } from '../../clients/kit/client.ts';
import type { ChangeHandler, Licence } from './handler.ts';

const providerOf = ({ items }: Setup, change: ItemChange): ItemProvider | undefined =>
  items?.find(({ kind }) => kind === change.item);

export const item: ChangeHandler<ItemChange> = {
  stage: 'items',
  isRule: true,
  candidates(change, { reading: { setup, inventory }, context }): CandidateEdit[] | string {
    const saved = itemWithId(inventory, subjectOf(change));
    if (!saved) return 'it is no longer there.';
    const parent = itemWithId(inventory, saved.parent ?? '');
    const comesOn = context.items.some((other) => other.enabled && subjectOf(other) === saved.parent);
    if (change.enabled && parent?.enabled === false && !comesOn)
      return `it comes with the ${ITEM_LABELS[parent.kind].noun} ${parent.name}, which is off. Switch that on first.`;
    if (saved.fixed) return change.enabled && (saved.enabled || comesOn) ? [{ edits: [] }] : `${saved.fixed}.`;
    return providerOf(setup, change)?.candidates?.(change, context) ?? [];
  },
  isMade: (change, { setup }) => (providerOf(setup, change)?.offBy(change.name) === null) === change.enabled,
  blocker: (change, lastTry) => providerOf(lastTry, change)?.offBy(change.name) ?? null,
  mayAffect({ enabled }, who, candidate): Licence {
    const { tool, pattern, mayRevive } = candidate?.argument ?? {};
    if (!enabled) return { tool, pattern, shifts: ['gained-pattern'], mayRevive: mayRevive && who === 'teammate' };
    return { tool, pattern, shifts: who === 'me' ? ['lost-pattern', 'gained-pattern'] : [] };
  },
  takesEffect: 'takes this up with its next session.',
  followUps: () => [],
};
