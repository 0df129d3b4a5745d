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
  const draft = useStore((state) => state.draft);
  // An answer costs several readings, so a view that changes no figure does not ask again.
  const basis = basisOf(inventory);
  const answer = useAnswer(
    useCallback(
      async () => (inventory.loadingOptions.length > 0 ? window.tare.getLoadingChoices({ draft }) : NONE),
      [basis, draft],
    ),
  );
  if (!answer) return { choices: NONE, error: null };
  return 'error' in answer ? { choices: NONE, error: answer.error } : { choices: answer.value, error: null };
}
