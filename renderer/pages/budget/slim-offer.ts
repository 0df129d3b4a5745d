import { useCallback, useMemo } from 'react';
import type { Advice } from '../../../shared/budget/advice.ts';
import { formatList, plural } from '../../../shared/inventory/format.ts';
import { changeFor } from '../../../shared/slim.ts';
import { useAnswer } from '../../common/use-answer.ts';
import { basisOf } from '../../state/basis.ts';
import { useBudget } from '../../state/budget-status.ts';
import { useInventory } from '../../state/drafted-context.tsx';
import { useStore } from '../../state/store.ts';

/** Slim for every server where it pays. Null where none does, and while the draft has plans for one of them. */
export function useSlimOffer(): Advice | null {
  const inventory = useInventory();
  const changes = useStore(({ draft }) => draft.changes);
  const total = useBudget()?.total ?? 'upfront';
  // Another basis makes it another question.
  const ask = useCallback(() => window.tare.adviseSlim({}), [basisOf(inventory)]);
  const answer = useAnswer(ask);

  return useMemo(() => {
    if (answer?.ask !== ask || 'error' in answer) return null;
    const { offers, before, after } = answer.value;
    const saves = before[total] - after[total];
    const planned = changes.filter(({ kind }) => ['slim', 'server', 'entry'].includes(kind)).map(({ name }) => name);
    if (saves <= 0 || offers.some(({ server }) => planned.includes(server))) return null;
    const sentences = [
      `Through Tare's gateway: ${formatList(
        offers.map(({ server, mode }) => `${server} (${mode})`),
        6,
      )}.`,
      offers.some(({ mode }) => mode !== 'trim') && 'The first call of a tool can take an extra round.',
      'Every tool keeps its name, so your rules hold.',
      changes.length > 0 && 'The saving is without the draft.',
    ];
    return {
      id: 'slim',
      title: `Slim ${plural(offers.length, 'server')} and keep every tool`,
      detail: sentences.filter(Boolean).join(' '),
      saves,
      action: offers.length === 1 ? 'Slim it' : 'Slim them',
      changes: offers.map(changeFor),
    };
  }, [answer, ask, changes, total]);
}
