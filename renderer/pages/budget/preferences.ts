import {
  DEFAULT_REQUESTS_PER_QUESTION,
  NO_OWN_BUDGETS,
  NO_PREFERENCES,
  type OwnBudgets,
  type Preferences,
} from '../../../shared/budget/budget.ts';
import type { Usage } from '../../../shared/budget/usage.ts';
import { attempt } from '../../state/engine.ts';
import { receiveView, useStore } from '../../state/store.ts';

export const usePreferences = (): Preferences => useStore(({ view }) => view?.preferences ?? NO_PREFERENCES);

export const savePreferences = (preferences: Partial<Preferences>): Promise<void> =>
  attempt(async () => receiveView(await window.tare.setPreferences(preferences)));

export const useOwnBudgets = (): OwnBudgets => useStore(({ view }) => view?.ownBudgets ?? NO_OWN_BUDGETS);

export const saveOwnBudgets = (changed: Partial<OwnBudgets>): Promise<void> =>
  attempt(async () => receiveView(await window.tare.setOwnBudgets(changed)));

/** Only this project's: that other projects never called a tool says nothing of its use here. */
export const useHistory = (): Usage | null => useStore(({ view }) => view?.usage?.here ?? null);

/** A person's rounds carry over from project to project. */
export const useAnyHistory = (): Usage | null =>
  useStore(({ view }) => view?.usage?.here ?? view?.usage?.everywhere ?? null);

export function useRequestsPerQuestion(): { requests: number; from: 'person' | 'history' | 'default' } {
  const [own, history] = [usePreferences().requestsPerQuestion, useAnyHistory()];
  if (own !== null) return { requests: own, from: 'person' };
  // Questions that were all interrupted made no request, and say nothing of the usual rounds.
  if (!history || history.requests === 0) return { requests: DEFAULT_REQUESTS_PER_QUESTION, from: 'default' };
  return { requests: Math.max(0.1, Number((history.requests / history.questions).toFixed(1))), from: 'history' };
}
