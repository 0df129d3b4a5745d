import { useCallback } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { Figure } from '../../../shared/changes/figure.ts';
import { changesForProfile, type NamedProfile, PROFILE_CONSENTS } from '../../../shared/profile.ts';
import { useAnswer } from '../../common/use-answer.ts';
import { basisOf } from '../../state/basis.ts';
import { stillWanted, withChanges } from '../../state/changes.ts';
import { useInventory } from '../../state/drafted-context.tsx';
import { useStore } from '../../state/store.ts';
import { besideProfiles, keptBeside } from './actions.ts';

/** For each profile, the figure of the draft that Use would leave. Null until the engine has answered. */
export function useProfileFigures(profiles: readonly NamedProfile[]): Figure[] | null {
  const inventory = useInventory();
  const kept = useStore(useShallow(({ draft }) => besideProfiles(draft.changes)));
  const { scope, byDefault } = useStore(({ draft }) => draft);
  // Every view brings new objects, so these are compared as text.
  const basis = JSON.stringify([basisOf(inventory), profiles, inventory.servers.map(({ newTools }) => newTools)]);
  const ask = useCallback(
    () =>
      window.tare.getFigures({
        draft: { changes: [], scope, byDefault, consents: PROFILE_CONSENTS },
        alternatives: profiles.map((named) =>
          stillWanted(
            inventory,
            withChanges(inventory, changesForProfile(inventory, named).changes, keptBeside(inventory, named, kept)),
          ),
        ),
      }),
    [basis, kept, scope, byDefault],
  );
  const answer = useAnswer(ask);
  return answer?.ask === ask && 'value' in answer ? answer.value : null;
}
