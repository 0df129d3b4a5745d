import { useEffect, useState } from 'react';
import type { Comparison } from '../../shared/comparison.ts';
import type { Inventory } from '../../shared/inventory.ts';
import { failureText } from '../state/engine.ts';
import { basisOf } from './basis.ts';

/** Servers that connect one after another make one comparison. */
const SETTLE_MS = 150;

type Answer = { comparisons: Comparison[] } | { error: string };

/** Null until there is an answer for the inventory as it now stands. */
export function useComparisons(inventory: Inventory): Answer | null {
  const basis = basisOf(inventory);
  const [last, setLast] = useState<{ basis: string; answer: Answer } | null>(null);
  useEffect(() => {
    let wanted = true;
    const settle = (answer: Answer): void => {
      if (wanted) setLast({ basis, answer });
    };
    const timer = window.setTimeout(() => {
      window.tare.compareClients({}).then(
        (comparisons) => settle({ comparisons }),
        (error) => settle({ error: failureText(error) }),
      );
    }, SETTLE_MS);
    return () => {
      wanted = false;
      window.clearTimeout(timer);
    };
  }, [basis]);
  return last?.basis === basis ? last.answer : null;
}
