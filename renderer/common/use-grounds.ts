import { basisOf } from '../state/basis.ts';
import { useInventory } from '../state/drafted-context.tsx';
import { useStore } from '../state/store.ts';

/** What advice rests on beside the draft: the figures, the calls and what is kept. As text, since every view brings new objects. */
export function useGrounds(): string {
  const inventory = useInventory();
  const usage = useStore(({ view }) => view?.usage);
  const keep = useStore(({ view }) => view?.preferences.keep);
  const calls = [usage?.here, usage?.everywhere].map((history) => [history?.questions, history?.tools.length]);
  return JSON.stringify([basisOf(inventory), calls, keep]);
}
