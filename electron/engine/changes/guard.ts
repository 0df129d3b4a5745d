import type { GuardChange } from '../../../shared/changes/guard.ts';
import { whyNoGuard } from '../../../shared/inventory/guard.ts';
import type { CandidateEdit, FileEdit } from '../../clients/kit/client.ts';
import { guardCommand } from '../../clients/kit/guard-command.ts';
import { guardGroupsIn, guardStateOf, START_HOOKS } from '../../clients/kit/guard-place.ts';
import type { ChangeHandler } from './handler.ts';

const REFRESHES =
  'After a session starts, Tare starts the servers whose figures are missing or a day old, to measure them. It passes over those of a project that you have not trusted.';

export const guard: ChangeHandler<GuardChange> = {
  stage: 'guard',
  isRule: false,
  candidates({ mode }, { reading: { site, setup, target, inventory } }): CandidateEdit[] | string {
    const place = setup.guard;
    if (!place) return whyNoGuard(inventory);
    const { silencedBy } = guardStateOf(site, place);
    const silence = silencedBy && `${silencedBy.text} in ${silencedBy.file} keeps it from running`;
    if (mode !== 'off' && silencedBy?.everywhere) return `${silence}. That has to change first.`;

    const groups = guardGroupsIn(site, place);
    const unwanted = groups.filter((group) => group.mode !== mode);
    const shared = unwanted.find(({ isShared }) => isShared);
    if (shared) return `in ${shared.file} it shares a group with another hook. Take it out of that group by hand.`;
    const editOf = (op: 'add' | 'drop', file: string, value: unknown): FileEdit => {
      return { op, file, path: START_HOOKS, value, reachesTeam: false };
    };
    const drops = unwanted.map(({ file, group }) => editOf('drop', file, group));
    if (mode === 'off' || groups.length > unwanted.length) return [{ edits: drops }];

    const group = place.groupOf(guardCommand(site.environment.platform, target.client.id, mode));
    const notes = [place.note, silence && `In this project, ${silence}.`, mode === 'refreshing' && REFRESHES];
    return [{ edits: [editOf('add', place.files[0], group), ...drops], note: notes.filter(Boolean).join(' ') }];
  },
  isMade: ({ mode }, { site, setup }) => setup.guard !== undefined && guardStateOf(site, setup.guard).mode === mode,
  blocker: () => null,
  mayAffect: () => ({ shifts: [] }),
  takesEffect: 'follows this from its next session, in all your projects.',
  followUps: () => [],
};
