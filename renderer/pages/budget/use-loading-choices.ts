import { useCallback } from 'react';
import type { LoadingChoice } from '../../../shared/changes/draft.ts';
import { useAnswer } from '../../common/use-answer.ts';
import { basisOf } from '../../state/basis.ts';
import { useInventory } from '../../state/drafted-context.tsx';
import { useStore } from '../../state/store.ts';

export interface LoadingChoices {
  choices: LoadingChoice[];
  error: string | null;
}

const NONE: LoadingChoice[] = [];

export function useLoadingChoices(): LoadingChoices {
  const inventory = useInventory();
  const scope = useStore(({ draft }) => draft.scope);
  // An answer costs a plan for every option, so a view that changes no figure does not ask again.
  const basis = `${basisOf(inventory)} ${JSON.stringify(inventory.loadingOptions)}`;
  const answer = useAnswer(
    useCallback(
      async () => (inventory.loadingOptions.length > 0 ? window.tare.getLoadingChoices({ scope }) : NONE),
      [basis, scope],
    ),
  );
  if (!answer) return { choices: NONE, error: null };
  return 'error' in answer ? { choices: NONE, error: answer.error } : { choices: answer.value, error: null };
}
