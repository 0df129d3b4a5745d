// What the team's file asks of each of its clients, and how far that holds.
import { type Change, isAnySwitch } from '../changes/change.ts';
import { positionOf } from '../changes/kind.ts';
import { formatList, plainLine } from '../inventory/format.ts';
import { ITEM_LABELS, type ItemKind } from '../inventory/items.ts';
import type { BudgetCheck } from './check.ts';

/** One thing that the project's files have otherwise than the team's profile. */
export interface Drift {
  kind: 'server' | 'tool' | 'new-tools' | ItemKind;
  /** A tool's. Null for a built-in, and for all else. */
  server: string | null;
  name: string;
  is: 'on' | 'off' | 'missing';
}

export interface ProfileCheck {
  name: string;
  drift: Drift[];
  /** As "server/tool": what it has off and is not here, and so may be on under another name. */
  unmatched: string[];
  /** Why it may not hold though nothing differs, in sentences. */
  doubts: string[];
}

export interface TeamVerdict {
  client: { id: string; title: string };
  budget: BudgetCheck | null;
  profile: ProfileCheck | null;
}

export const VERDICTS_BY_GRAVITY = ['over', 'drift', 'new-tools', 'unmeasured', 'under'] as const;
export type Verdict = (typeof VERDICTS_BY_GRAVITY)[number];

export const gravest = (verdicts: readonly (Verdict | undefined)[]): Verdict =>
  VERDICTS_BY_GRAVITY.find((verdict) => verdicts.includes(verdict)) ?? 'under';

export const profileVerdict = ({ drift, doubts }: ProfileCheck): Verdict =>
  drift.length > 0 ? 'drift' : doubts.length > 0 ? 'unmeasured' : 'under';

export const teamVerdict = ({ budget, profile }: Omit<TeamVerdict, 'client'>): Verdict =>
  gravest([budget?.verdict, profile ? profileVerdict(profile) : undefined]);

/** What a change towards the profile shows to be otherwise. */
export function driftOf(change: Change): Drift[] {
  if (!isAnySwitch(change) && change.kind !== 'new-tools') return [];
  const is = change.enabled ? 'off' : 'on';
  const kind = change.kind === 'item' ? change.item : change.kind;
  return [{ kind, server: change.kind === 'tool' ? change.server : null, name: change.name, is }];
}

export const unmatchedNotes = ({ unmatched }: ProfileCheck): string[] =>
  unmatched.length > 0
    ? [plainLine(`The profile has off what is not here, and may be on under another name: ${formatList(unmatched)}.`)]
    : [];

export function formatDrift({ kind, server, name, is }: Drift): string {
  if (kind === 'new-tools') return plainLine(`New tools of ${name} are ${is}, and the profile keeps them off.`);
  const noun =
    kind === 'server' ? kind : kind === 'tool' ? (server === null ? 'built-in' : kind) : ITEM_LABELS[kind].noun;
  const subject = `The ${noun} ${name}${server === null ? '' : ` of ${server}`}`;
  return plainLine(
    is === 'missing'
      ? `${subject} is not in the project's files.`
      : `${subject} is ${is}, and the profile has it ${positionOf({ enabled: is === 'off' })}.`,
  );
}
