import { useCallback } from 'react';
import type { Comparison } from '../../../shared/comparison.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import { type Answer, useAnswer } from '../../common/use-answer.ts';
import { basisOf } from '../../state/basis.ts';

/** Null until there is an answer for the inventory as it now stands. */
export function useComparisons(inventory: Inventory): Answer<Comparison[]> | null {
  // Another basis makes it another question.
  const ask = useCallback(() => window.tare.compareClients({}), [basisOf(inventory)]);
  const answer = useAnswer(ask);
  return answer?.ask === ask ? answer : null;
}
