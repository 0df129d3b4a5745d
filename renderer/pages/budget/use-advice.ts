import { useCallback } from 'react';
import type { Advice } from '../../../shared/budget/advice.ts';
import type { Draft } from '../../../shared/changes/draft.ts';
import { useAnswer } from '../../common/use-answer.ts';
import { useGrounds } from '../../common/use-grounds.ts';
import { useBudget } from '../../state/budget-status.ts';
import { useStore } from '../../state/store.ts';

export interface Answered<Value> {
  /** The last answer, which stays while the next is worked out, so that nothing flashes. */
  value: Value | null;
  error: string | null;
  /** It is for things as they stand now. */
  current: boolean;
}

/** Asks again whenever the draft, the figures, the calls or what is kept change. `ask` must be stable. */
export function useAnswerOnDraft<Value>(ask: (draft: Draft) => Promise<Value>): Answered<Value> {
  const draft = useStore((state) => state.draft);
  const grounds = useGrounds();
  const question = useCallback(() => ask(draft), [ask, draft, grounds]);
  const answer = useAnswer(question);
  return {
    value: answer && 'value' in answer ? answer.value : null,
    error: answer && 'error' in answer ? answer.error : null,
    current: answer?.ask === question,
  };
}

export function useAdvice(): Answered<Advice[]> {
  const total = useBudget()?.total ?? 'request';
  return useAnswerOnDraft(useCallback((draft) => window.tare.getAdvice({ draft, total }), [total]));
}
