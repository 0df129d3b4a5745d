import type { AutonomyChange } from '../../../shared/changes/autonomy.ts';
import type { Rule } from '../../../shared/inventory/inventory.ts';
import type { CandidateEdit } from '../../clients/kit/client.ts';
import type { Reading } from '../read/engine.ts';
import type { ChangeHandler } from './handler.ts';

function isMade(change: AutonomyChange, { setup }: Reading): boolean {
  const { offBy, autonomy, byHints } = setup.verdict(change);
  return offBy === null && !byHints && (autonomy === 'runs') === (change.autonomy === 'runs');
}

export const autonomy: ChangeHandler<AutonomyChange> = {
  stage: 'autonomy',
  isRule: true,
  candidates(change, { reading, editor }): CandidateEdit[] | string {
    if (reading.setup.verdict(change).offBy) return 'it is off. Switch it on first.';
    return isMade(change, reading) ? [{ edits: [] }] : (reading.setup.autonomyElsewhere ?? editor(change));
  },
  isMade,
  blocker(change, lastTry): Rule | null {
    const { onBy, refusedBy } = lastTry.verdict(change);
    return refusedBy ?? onBy;
  },
  // A team's rule for a tool takes the place of a teammate's own, which may have had it off.
  mayAffect: (change) => ({ tool: change, shifts: ['on', 'looser', 'stricter'] }),
  followUps: () => [],
};
