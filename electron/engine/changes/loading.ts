import type { LoadingChange } from '../../../shared/changes/loading.ts';
import type { CandidateEdit } from '../../clients/kit/client.ts';
import type { ChangeHandler } from './handler.ts';

export const loading: ChangeHandler<LoadingChange> = {
  stage: 'loading',
  isRule: true,
  candidates({ name, enabled }, { reading, context }): CandidateEdit[] {
    const setting = reading.setup.loadingSettings.find(({ id }) => id === name);
    const place = setting?.placeIn(context.scope);
    if (!setting || !place) return [];
    const value = setting.values[enabled ? 'on' : 'off'];
    return [{ edits: setting.enabled === enabled ? [] : [{ ...place, op: 'set', value, releaseFirst: true }] }];
  },
  isMade: (change, { setup }) =>
    setup.loadingSettings.some(({ id, enabled }) => id === change.name && enabled === change.enabled),
  blocker: () => null,
  mayAffect: () => ({ shifts: [] }),
  followUps: () => [],
};
