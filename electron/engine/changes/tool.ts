import { serverIn } from '../../../shared/changes/kind.ts';
import type { ToolChange } from '../../../shared/changes/tool.ts';
import { type Rule, toolId } from '../../../shared/inventory/inventory.ts';
import { toolWithId } from '../../../shared/inventory/tool-index.ts';
import type { CandidateEdit } from '../../clients/kit/client.ts';
import { acceptingEdits } from '../read/new-tools.ts';
import type { ChangeHandler } from './handler.ts';

export const tool: ChangeHandler<ToolChange> = {
  stage: 'switches',
  isRule: true,
  candidates(change, { reading, editor }): CandidateEdit[] | string {
    const { server, enabled } = change;
    const { setup, inventory } = reading;
    if (server !== null && !serverIn(inventory, server) && !setup.servers.some(({ name }) => name === server))
      return `${server} is no longer configured.`;
    const fixed = toolWithId(inventory, toolId(change))?.fixed;
    if (fixed && !enabled) return `${fixed}.`;
    const candidates = editor(change);
    if (candidates.length === 0) return setup.whyNoCandidate?.(change) ?? [];
    const accepting = enabled ? acceptingEdits(reading, change) : [];
    return candidates.map((candidate) => ({ ...candidate, edits: [...candidate.edits, ...accepting] }));
  },
  isMade: (change, { setup }) => (setup.verdict(change).offBy === null) === change.enabled,
  blocker(change, lastTry): Rule | null {
    const { offBy, onBy, refusedBy } = lastTry.verdict(change);
    return change.enabled ? (refusedBy ?? offBy) : onBy;
  },
  mayAffect: (change) => ({ tool: change, shifts: [change.enabled ? 'on' : 'off', 'stricter'] }),
  followUps: () => [],
};
