import type { Switch } from '../changes/change.ts';
import { formatCount } from '../inventory/format.ts';
import type { Scope, SessionKind } from '../inventory/inventory.ts';
import type { ItemKind, ItemRef } from '../inventory/items.ts';
import type { Budget } from './budget.ts';

/** Whose a budget is. `given` is one that a command was given with a flag. */
export type BudgetOwner = 'team' | 'personal' | 'given';

/** One budget's verdict and what it rests on, as `tare check` and the window both get it. */
export interface BudgetCheck {
  owner: BudgetOwner;
  /** Set on a personal budget that is the one for all projects. */
  forAll?: boolean;
  budget: Budget;
  verdict: 'under' | 'over' | 'new-tools' | 'unmeasured';
  /** Null for a percentage of a window whose size is not known. */
  limit: number | null;
  used: number;
  /** Something that the total should count has no figures. */
  atLeast: boolean;
  client: { id: string; title: string };
  session: SessionKind;
  model: string | null;
  counter: string;
  window: number | null;
  /** Null where all are read. */
  scopes: readonly Scope[] | null;
  /** Servers that count, and have no figures that are fresh and whole. */
  unmeasured: string[];
  /** Servers that are on for this person, in scopes that the budget does not read. */
  leftOut: { name: string; tokens: number | null }[];
  /** Under a budget for the whole request: the same of items, by kind. `tokens` leaves out those with no figure. */
  leftOutItems: { kind: ItemKind; count: number; tokens: number }[];
  /** Under such a budget: the items that count, and have no figure. */
  unknownItems: ItemRef[];
  /** Files that keep the verdict in doubt, in sentences. */
  problems: string[];
}

/** What sharing a budget would give, before anything is written. */
export interface SharePreview {
  /** The verdict of a teammate with a fresh home. */
  check: BudgetCheck;
  /** Why it cannot be shared as things stand. */
  refusal: string | null;
  warnings: string[];
  /** This person's own switches that the team lacks, as changes to its file, and the verdict with them. */
  move: { changes: Switch[]; check: BudgetCheck } | null;
}

/** What a draft does to the team's verdict, where that moves, or stays over though the draft saves. */
export function teamNotes(before: BudgetCheck, { used, limit, verdict }: BudgetCheck, saves: boolean): string[] {
  if (limit === null) return [];
  const outcome = { over: ', which is over', under: ', which is within it', unmeasured: '', 'new-tools': '' }[verdict];
  const figure = `${formatCount(used)} of ${formatCount(limit)} tokens${outcome}`;
  if (used !== before.used) return [`The team's budget goes from ${formatCount(before.used)} to ${figure}.`];
  return saves && verdict === 'over' ? [`The team's budget does not count this, and stays at ${figure}.`] : [];
}
