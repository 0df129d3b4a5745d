import * as z from 'zod/mini';
import { GUARD_MODES, type GuardMode } from '../inventory/guard.ts';
import { type ChangeKind, common, type Label } from './kind.ts';

export const guardShape = z.extend(common, { kind: z.literal('guard'), mode: z.enum(GUARD_MODES) });

/** Installs or removes Tare's own start-up hook. */
export type GuardChange = z.infer<typeof guardShape>;

export const guardChange = (mode: GuardMode): GuardChange => ({ kind: 'guard', name: 'guard', scope: 'user', mode });

const VALUES: Record<GuardMode, string> = { off: 'off', on: 'on', refreshing: 'on, and refreshes figures' };

export const guard: ChangeKind<GuardChange> = {
  id: () => 'guard',
  label({ mode }): Label {
    const subject = `the start-up hook${mode === 'refreshing' ? ' that also refreshes figures' : ''}`;
    return mode === 'off'
      ? { subject, wish: 'remove %', done: 'removed %' }
      : { subject, wish: 'install %', done: 'installed %' };
  },
  setting: ({ mode }) => ({ prefix: 'Start-up hook, ', subject: 'in all your projects', value: VALUES[mode] }),
  subjects: () => ({}),
  isSatisfied: ({ mode }, inventory) => inventory.guard && inventory.guard.mode === mode,
  namesItsFile: true,
};
