import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { budgetStatusOf } from '../../../shared/budget/budget.ts';
import type { BudgetCheck } from '../../../shared/budget/check.ts';
import { projectTitle } from '../../../shared/changes/cells.ts';
import { labelOf } from '../../../shared/changes/change.ts';
import { NEW_PROJECTS } from '../../../shared/changes/kind.ts';
import { formatCount, formatList, formatShort, plainLine } from '../../../shared/inventory/format.ts';
import { fromHome } from '../../../shared/inventory/paths.ts';
import {
  type Column,
  type ProjectRow,
  type Standing,
  standingIn,
  verdictOf,
  worktreeNote,
} from '../../../shared/projects.ts';
import type { RequestPart } from '../../../shared/totals/parts.ts';
import type { Totals } from '../../../shared/totals/totals.ts';
import { useProse } from '../../common/short-paths.ts';
import { colourOfPart } from '../../parts/colours.ts';
import { Switch, Tag } from '../../parts/controls.tsx';
import { formatFigure } from '../../parts/figures.ts';
import { moveTo } from '../../state/engine.ts';
import { useStore } from '../../state/store.ts';
import type { DraftedGrid } from './drafted-grid.ts';

function Name({ row }: { row: ProjectRow }): ReactNode {
  const home = useStore(({ view }) => view?.home ?? '');
  const isOpen = useStore(({ view }) => view?.project === row.path);
  const isDefault = row.path === NEW_PROJECTS;
  const place = [row.path, ...row.worktrees].map((folder) => fromHome(folder, home));
  const detail = isDefault
    ? 'your default'
    : [isOpen && 'open', worktreeNote(row)].filter(Boolean).join(' · ') || place[0];
  return (
    <th scope="row" title={isDefault ? undefined : place.join('\n')}>
      {isDefault || isOpen || !row.totals ? (
        <span className="project-name clip">{projectTitle(row.path)}</span>
      ) : (
        <button type="button" className="project-name clip" onClick={() => moveTo({ project: row.path })}>
          {projectTitle(row.path)}
        </button>
      )}
      <small className="clip">{detail}</small>
    </th>
  );
}

function Parts({ parts, scale }: { parts: readonly RequestPart[]; scale: number }): ReactNode {
  const words = parts.map(({ title, tokens }) => `${title}: ${formatShort(tokens)}`);
  return (
    <span className="project-bar" role="img" aria-label={words.join(', ')} title={words.join('\n')}>
      {parts.map(({ kind, tokens }) => (
        <span key={kind} style={{ width: `${(tokens / scale) * 100}%`, background: colourOfPart(kind) }} />
      ))}
    </span>
  );
}

/** A person's budget is held against the drafted totals. The team's reads other files, and keeps its verdict until Apply. */
export function withTotals(row: ProjectRow, totals: Totals | undefined): ProjectRow {
  if (!totals) return row;
  const budgets = row.budgets.map((check) => {
    if (check.owner === 'team') return check;
    const { verdict } = budgetStatusOf(check.limit, totals[check.budget.total], check.unmeasured.length > 0);
    return { ...check, verdict: verdict === 'unknown' ? ('unmeasured' as const) : verdict };
  });
  return { ...row, totals, budgets };
}

function describeCheck({ owner, used, limit, unmeasured }: BudgetCheck): string {
  const figure = `${owner === 'team' ? "The team's" : 'Your'} budget: ${formatCount(used)} of ${limit === null ? 'an unknown number of' : formatCount(limit)} tokens as saved.`;
  return unmeasured.length === 0
    ? figure
    : `${figure} Open the project and connect ${plainLine(formatList(unmeasured))} to be sure.`;
}

function Request({ row, parts, scale }: { row: ProjectRow; parts: readonly RequestPart[]; scale: number }): ReactNode {
  const { totals, atLeast, trouble } = row;
  const [verdict, prose] = [verdictOf(row), useProse()];
  return (
    <td className="project-request">
      <div className="row">
        <span
          className="figure"
          data-over={verdict === 'over'}
          title={totals ? `${atLeast ? 'At least ' : ''}${formatCount(totals.request)} tokens` : undefined}
        >
          {totals ? `${formatFigure(totals.request)}${atLeast ? '+' : ''}` : 'unknown'}
        </span>
        {totals && <Parts parts={parts} scale={scale} />}
        {trouble && (
          <Tag tone="danger" title={prose(trouble.message)}>
            {trouble.state}
          </Tag>
        )}
        {verdict && (verdict === 'over' || !trouble) && (
          <Tag tone={verdict === 'over' ? 'warning' : 'plain'} title={row.budgets.map(describeCheck).join('\n')}>
            {verdict}
          </Tag>
        )}
      </div>
    </td>
  );
}

function Use({ standing, on }: { standing: Standing | undefined; on: boolean }): ReactNode {
  if (standing?.uses) return <small>{formatCount(standing.uses)}</small>;
  return on && standing?.isUnused ? <small className="warning">never</small> : <small />;
}

interface CellProps {
  row: ProjectRow;
  column: Column;
  on: boolean;
  onSwitch(on: boolean): void;
}

function GridCell({ row, column, on, onSwitch }: CellProps): ReactNode {
  const standing = standingIn(row, column.id);
  const where = row.path === NEW_PROJECTS ? 'new projects' : projectTitle(row.path);
  const label = `${plainLine(column.subject.name)} in ${where}`;
  if (!standing && !(column.travels && row.totals)) {
    const reason = row.totals ? `${where} does not have ${plainLine(labelOf(column.subject).subject)}` : 'Unknown';
    return (
      <td>
        <span className="project-absent" role="img" aria-label={reason} title={reason}>
          –
        </span>
      </td>
    );
  }
  return (
    <td>
      {standing?.fixed ? (
        <span
          className="project-absent"
          role="img"
          title={`${plainLine(standing.fixed)}.`}
          aria-label={`${label} has no switch`}
        >
          <Lock />
        </span>
      ) : (
        <Switch label={label} on={on} onSwitch={onSwitch} />
      )}
      <Use standing={standing} on={on} />
    </td>
  );
}

interface LineProps {
  row: ProjectRow;
  columns: readonly Column[];
  grid: DraftedGrid;
  /** The tokens that fill a bar. */
  scale: number;
  onSwitch(column: Column, on: boolean): void;
}

export function ProjectLine({ row, columns, grid, scale, onSwitch }: LineProps): ReactNode {
  const outcome = grid.outcomeOf(row);
  return (
    <tr data-default={row.path === NEW_PROJECTS}>
      <Name row={row} />
      <Request row={withTotals(row, outcome?.after)} parts={outcome?.parts ?? row.parts} scale={scale} />
      {columns.map((column) => (
        <GridCell
          key={column.id}
          row={row}
          column={column}
          on={grid.isOn(row, column)}
          onSwitch={(on) => onSwitch(column, on)}
        />
      ))}
    </tr>
  );
}
