// A person's projects side by side: a row for each, and a column for each server and plugin.
import { groupedBy } from './base/grouped.ts';
import type { BudgetCheck } from './budget/check.ts';
import { type Cell, subjectOf } from './changes/cells.ts';
import type { AnySwitch } from './changes/change.ts';
import { NEW_PROJECTS } from './changes/kind.ts';
import { formatCount, plural } from './inventory/format.ts';
import type { RequestPart } from './totals/parts.ts';
import type { Totals } from './totals/totals.ts';

export interface KnownProject {
  /** A repository's main checkout, or `NEW_PROJECTS`. */
  path: string;
  worktrees: string[];
  /** With `broken`, there may still be figures. */
  trouble?: { state: 'broken' | 'unreadable' | 'slow'; message: string };
}

/** A server, plugin, skill or tool as it stands in one project. */
export interface Standing {
  /** Its `enabled` is where the switch stands. */
  subject: AnySwitch;
  /** What it adds to every request here. Null while it is off or unknown. */
  tokens: number | null;
  /** Why it has no switch here. */
  fixed: string | null;
  /** The person's own entry stands behind it, so other projects can have it too. */
  travels: boolean;
  /** Null: unknown. */
  uses: number | null;
  /** The history is long enough for no use to mean that, and the person has not marked it Keep. */
  isUnused: boolean;
}

export interface ProjectRow extends KnownProject {
  /** Null where the project could not be read. */
  totals: Totals | null;
  /** Something that the request holds has no figure. */
  atLeast: boolean;
  /** As in the inventory: only the servers' tools are counted. */
  unverified?: boolean;
  /** The client reads no file for this project alone, so it can be no exception. */
  followsDefault?: boolean;
  parts: RequestPart[];
  /** The one that decides comes first. */
  budgets: BudgetCheck[];
  standings: Standing[];
  /** The servers that are on and have no figures, or none fresh enough for a budget, and that Tare may start. */
  unconnected: string[];
  /** How much history its use is from. Null with none. */
  days: number | null;
  /** That is enough for no use to mean unused. */
  isTelling: boolean;
}

export interface Column {
  id: string;
  subject: AnySwitch;
  /** The most that it adds in any project. */
  tokens: number | null;
  travels: boolean;
}

export const standingIn = ({ standings }: ProjectRow, id: string): Standing | undefined =>
  standings.find(({ subject }) => subjectOf(subject) === id);

/** The heaviest first. */
export function columnsOf(rows: readonly ProjectRow[]): Column[] {
  const all = groupedBy(
    rows.flatMap(({ standings }) => standings),
    ({ subject }) => subjectOf(subject),
  );
  return [...all]
    .flatMap(([id, standings]): Column[] => {
      const [first] = standings;
      const known = standings.flatMap(({ tokens }) => tokens ?? []);
      const tokens = known.length > 0 ? Math.max(...known) : null;
      return first ? [{ id, subject: first.subject, tokens, travels: standings.some(({ travels }) => travels) }] : [];
    })
    .sort((one, other) => (other.tokens ?? 0) - (one.tokens ?? 0) || (one.id < other.id ? -1 : 1));
}

export const isOver = ({ budgets }: ProjectRow): boolean => budgets.some(({ verdict }) => verdict === 'over');

/** Of a row's budgets, the worst verdict. Null with none. */
export function verdictOf(row: ProjectRow): 'over' | 'unknown' | 'under' | null {
  if (row.budgets.length === 0) return null;
  if (isOver(row)) return 'over';
  return row.budgets.some(({ verdict }) => verdict === 'unmeasured') ? 'unknown' : 'under';
}

/** "Two are over your budget of 40,000." Empty where none is over. */
export function overSentence(rows: readonly ProjectRow[]): string {
  const over = rows.filter((row) => row.path !== NEW_PROJECTS && isOver(row));
  const passed = over.flatMap(({ budgets }) => budgets.filter(({ verdict }) => verdict === 'over'));
  const [limit, another] = new Set(passed.map(({ owner, limit }) => (owner === 'personal' ? limit : null)));
  const whose = limit && another === undefined ? `your budget of ${formatCount(limit)} tokens` : 'budget';
  return over.length === 0
    ? ''
    : `${over.length === 1 ? 'One is' : `${formatCount(over.length)} of them are`} over ${whose}.`;
}

export const worktreeNote = ({ worktrees }: KnownProject): string =>
  worktrees.length === 0 ? '' : `+ ${plural(worktrees.length, 'worktree')}`;

/**
 * Switches each column off where the history shows no use of it, and by default. It stays on wherever it is used, and
 * wherever the history cannot tell.
 */
export function onlyWhereUsed(rows: readonly ProjectRow[]): Cell[] {
  return columnsOf(rows).flatMap(({ id, subject }) => {
    const on = rows.flatMap((row) => {
      const standing = standingIn(row, id);
      const { path: project, followsDefault } = row;
      return standing?.subject.enabled && !standing.fixed
        ? [{ project, followsDefault, isUnused: standing.isUnused }]
        : [];
    });
    if (!on.some(({ isUnused }) => isUnused)) return [];
    // A project that could not be read would lose it unseen, and one that follows the default could not keep it.
    const movesDefault =
      on.some(({ project }) => project === NEW_PROJECTS) &&
      rows.every(({ totals }) => totals) &&
      on.every(({ followsDefault, isUnused }) => !followsDefault || isUnused);
    return on
      .filter(({ isUnused, followsDefault }) => movesDefault || (isUnused && !followsDefault))
      .map(({ project, isUnused }): Cell => ({ ...subject, project, enabled: !isUnused && project !== NEW_PROJECTS }));
  });
}
