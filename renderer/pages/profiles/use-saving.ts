import { useState } from 'react';
import type { View } from '../../../shared/ipc.ts';
import { failureText } from '../../state/engine.ts';
import { receiveView, showNotice } from '../../state/store.ts';

export const NAME_RULE =
  'Use up to 64 letters, digits, dots, hyphens and underscores, and start with a letter or digit.';

interface Saving {
  /** Why it was not saved. */
  problem: string | null;
  setProblem(problem: string): void;
  save(request: Promise<View>, done: string): Promise<void>;
}

/** A dialog that writes a profile stays open until that has worked. */
export function useSaving(onClose: () => void): Saving {
  const [problem, setProblem] = useState<string | null>(null);
  const save: Saving['save'] = async (request, done) => {
    const view = await request.catch(failureText);
    if (typeof view === 'string') return setProblem(view);
    receiveView(view);
    onClose();
    showNotice({ tone: 'done', text: done });
  };
  return { problem, setProblem, save };
}
