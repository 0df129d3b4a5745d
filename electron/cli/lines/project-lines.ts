import { projectTitle } from '../../../shared/changes/cells.ts';
import type { ProjectOutcome } from '../../../shared/changes/draft.ts';
import { NEW_PROJECTS, positionOf } from '../../../shared/changes/kind.ts';
import { formatCount, formatList, formatTokens, plainLine, plural } from '../../../shared/inventory/format.ts';
import { fromHome } from '../../../shared/inventory/paths.ts';
import {
  onlyWhereUsed,
  overSentence,
  type ProjectRow,
  type Standing,
  verdictOf,
  worktreeNote,
} from '../../../shared/projects.ts';
import type { Totals } from '../../../shared/totals/totals.ts';
import { totalsJson } from '../../features/report/json.ts';
import { paragraph } from '../terminal/prose.ts';
import { type Line, styled } from '../terminal/style.ts';
import { type Row, table } from '../terminal/table.ts';
import { hint } from './hints.ts';

const VERDICT_STYLES = { over: 'bad', unknown: 'caution', under: 'good' } as const;

const standingJson = ({ subject: { name, enabled }, tokens, uses }: Standing): object => ({
  name,
  enabled,
  upfront: tokens,
  uses,
});

const pathJson = (path: string): string | null => (path === NEW_PROJECTS ? null : path);

export function projectJson(row: ProjectRow): object {
  const { path, worktrees, trouble, totals, atLeast, parts, budgets, standings } = row;
  return {
    path: pathJson(path),
    worktrees,
    state: trouble?.state ?? 'read',
    ...(trouble && { error: trouble.message }),
    totals: totals && totalsJson(row, totals),
    atLeast,
    byKind: Object.fromEntries(parts.map(({ kind, tokens }) => [kind, tokens])),
    budgets: budgets.map(({ owner, verdict, budget, limit, used }) => ({
      owner,
      verdict,
      total: budget.total,
      budget: limit,
      used,
    })),
    servers: standings.filter(({ subject }) => subject.kind === 'server').map(standingJson),
    plugins: standings.filter(({ subject }) => subject.kind === 'item').map(standingJson),
  };
}

const placeOf = (path: string, home: string): string =>
  path === NEW_PROJECTS ? projectTitle(path) : fromHome(path, home);

function onWithUses({ standings }: ProjectRow): string {
  const withUse = ({ subject, uses, isUnused }: Standing): string =>
    uses || isUnused ? `${subject.name} (${uses ? formatCount(uses) : 'never used'})` : subject.name;
  return standings
    .filter(({ subject }) => subject.enabled)
    .map(withUse)
    .join(', ');
}

function rowOf(row: ProjectRow, home: string): Row {
  const { path, totals, atLeast, trouble } = row;
  const verdict = verdictOf(row);
  return {
    cells: [
      `${placeOf(path, home)} ${worktreeNote(row)}`.trim(),
      totals ? `${atLeast ? 'at least ' : ''}${formatCount(totals.request)}` : 'unknown',
      trouble ? styled('caution', trouble.state) : styled(verdict ? VERDICT_STYLES[verdict] : undefined, verdict ?? ''),
    ],
    cost: totals?.request,
    note: onWithUses(row),
  };
}

function opening(rows: readonly ProjectRow[], client: string): string {
  const own = rows.filter(({ path }) => path !== NEW_PROJECTS);
  if (own.length === 0)
    return "Your clients' records name no project yet. Start one in a folder, and it is listed here.";
  const requests = own.flatMap(({ totals }) => totals?.request ?? []);
  const range = [...new Set([Math.min(...requests), Math.max(...requests)].map(formatTokens))].join(' to ');
  const least = own.some(({ atLeast, totals }) => totals && atLeast) ? 'at least ' : '';
  const subject = `${plural(requests.length, 'project')} ${requests.length === 1 ? 'starts' : 'start'}`;
  return requests.length === 0
    ? 'No project could be read.'
    : `In ${client}, your ${subject} with ${least}${range}. ${overSentence(rows)}`.trim();
}

export function projectLines(rows: readonly ProjectRow[], { home, client }: { home: string; client: string }): Line[] {
  const unconnected = [...new Set(rows.flatMap((row) => row.unconnected))].map(plainLine);
  const faults = new Set(rows.flatMap(({ trouble }) => trouble?.message ?? []));
  const shape = { titles: ['Project', 'Every request', 'Budget'], noteTitle: 'On, with its uses there', numeric: [1] };
  return [
    ...paragraph(opening(rows, client), 'strong'),
    '',
    ...table(
      shape,
      rows.map((row) => rowOf(row, home)),
    ),
    '',
    ...[...faults].flatMap((fault) => paragraph(fault, 'caution')),
    ...(unconnected.length > 0
      ? [hint(`No fresh figures for ${formatList(unconnected)}:`, 'tare projects --connect')]
      : []),
    ...(onlyWhereUsed(rows).length > 0
      ? [hint('Keep each only where it is used:', 'tare projects --keep-used --dry-run')]
      : []),
  ];
}

export const outcomeJson = ({ path, before, after, moved, files }: ProjectOutcome): object => ({
  path: pathJson(path),
  before,
  after,
  moved,
  files,
});

/** What a change does in each project. */
export function outcomeLines(outcomes: readonly ProjectOutcome[], home: string): Line[] {
  const figure = ({ request, unknown, unknownItems }: Totals): string =>
    `${unknown + unknownItems > 0 ? 'at least ' : ''}${formatCount(request)}`;
  const rows = outcomes.map(({ path, before, after, moved }) => ({
    cells: [placeOf(path, home), figure(before), figure(after)],
    note: moved.map((subject) => `${subject.name} ${positionOf(subject)}`).join(', '),
  }));
  return rows.length === 0
    ? []
    : ['', ...table({ titles: ['Project', 'Request before', 'After'], numeric: [1, 2] }, rows), ''];
}
