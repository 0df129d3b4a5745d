// Kept outside the page, so that a run and its result outlast a look at another one.
import { create } from 'zustand';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import type { Verification } from '../../../shared/verification.ts';
import { basisOf, subjectOf } from '../../state/basis.ts';
import { failureText, loadView } from '../../state/engine.ts';

export interface Run {
  basis: string;
  /** Null while it runs. */
  answer: Verification | { error: string } | null;
}

const useRuns = create<Record<string, Run>>(() => ({}));

export const useRun = (inventory: Inventory): Run | undefined => useRuns((runs) => runs[subjectOf(inventory)]);

export async function verify(inventory: Inventory): Promise<void> {
  const [subject, basis] = [subjectOf(inventory), basisOf(inventory)];
  if (useRuns.getState()[subject]?.answer === null) return;
  useRuns.setState({ [subject]: { basis, answer: null } });
  const answer = await window.tare.verify({}).catch((error) => ({ error: failureText(error) }));
  useRuns.setState({ [subject]: { basis, answer } });
  // The run may have taught Tare this release's built-ins.
  await loadView();
}
