import type { ServerChange } from '../../../shared/changes/server.ts';
import type { CandidateEdit } from '../../clients/kit/client.ts';
import { type ChangeHandler, entryAsRule } from './handler.ts';

export const server: ChangeHandler<ServerChange> = {
  stage: 'switches',
  isRule: true,
  candidates(change, { reading: { setup }, editor }): CandidateEdit[] | string {
    if (!setup.servers.some(({ name }) => name === change.name)) return `${change.name} is no longer configured.`;
    const candidates = editor(change);
    return candidates.length > 0 ? candidates : (setup.whyNoCandidate?.(change) ?? []);
  },
  isMade: (change, { setup }) =>
    setup.servers.some(({ name, offBy }) => name === change.name && (offBy === null) === change.enabled),
  blocker: (change, lastTry) =>
    lastTry.servers.find(({ name }) => name === change.name)?.offBy ?? entryAsRule(lastTry, change.name),
  mayAffect: ({ enabled }) => ({ shifts: [enabled ? 'on' : 'off', 'stricter'], startsOrStops: true }),
  followUps: () => [],
};
