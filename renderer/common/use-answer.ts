import { useEffect, useState } from 'react';
import { failureText } from '../state/engine.ts';

/** Servers that connect one after another make one request. */
const SETTLE_MS = 150;

/** `ask` is the question that it answers, which may be an earlier one. */
export type Answer<Value> = { ask(): Promise<Value> } & ({ value: Value } | { error: string });

/** Puts a costly question to the engine whenever `ask` changes. The last answer stays until the next is there. */
export function useAnswer<Value>(ask: () => Promise<Value>): Answer<Value> | null {
  const [answer, setAnswer] = useState<Answer<Value> | null>(null);
  useEffect(() => {
    let wanted = true;
    const timer = window.setTimeout(async () => {
      const next = await ask().then(
        (value) => ({ ask, value }),
        (error) => ({ ask, error: failureText(error) }),
      );
      if (wanted) setAnswer(next);
    }, SETTLE_MS);
    return () => {
      wanted = false;
      window.clearTimeout(timer);
    };
  }, [ask]);
  return answer;
}
