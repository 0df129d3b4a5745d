// The grid with the draft laid over it. The engine's review says how each project ends up, and a guess fills the moment before.
import { useMemo } from 'react';
import { type Cell, isCell, subjectOf } from '../../../shared/changes/cells.ts';
import { changeId, isAnySwitch } from '../../../shared/changes/change.ts';
import type { ProjectOutcome, Review } from '../../../shared/changes/draft.ts';
import { NEW_PROJECTS } from '../../../shared/changes/kind.ts';
import { type Column, type ProjectRow, standingIn } from '../../../shared/projects.ts';
import { asCells, without } from '../../state/changes.ts';
import { type State, setWishes, useStore } from '../../state/store.ts';

export interface DraftedGrid {
  isOn(row: ProjectRow, column: Column): boolean;
  /** Undefined where the draft leaves the project as it is. */
  outcomeOf(row: ProjectRow): Pick<ProjectOutcome, 'after' | 'parts'> | undefined;
}

const isSaved = (row: ProjectRow, { id }: Column): boolean => standingIn(row, id)?.subject.enabled === true;

/** A draft that names no project has the open one's figure alone. */
function outcomesIn(
  { projects, after, drawn }: Review,
  open: string,
): Pick<ProjectOutcome, 'path' | 'after' | 'parts' | 'moved'>[] {
  return projects ?? [{ path: open, after, parts: drawn.parts, moved: [] }];
}

function gridOf({ draft, figured }: Pick<State, 'draft' | 'figured'>, open: string): DraftedGrid {
  const wishes = new Map(
    asCells(draft, draft.changes.filter(isAnySwitch), open).map((cell) => [changeId(cell), cell.enabled]),
  );
  const outcomes = new Map(figured ? outcomesIn(figured.review, open).map((outcome) => [outcome.path, outcome]) : []);
  const defaultsOf = (changes: State['wishes']): Set<string> =>
    new Set(changes.filter(({ project }) => project === NEW_PROJECTS).map(subjectOf));
  const reviewed = figured?.changes === draft.changes ? defaultsOf(draft.changes) : new Set();
  return {
    isOn(row, column): boolean {
      const wishFor = (project: string): boolean | undefined => wishes.get(changeId({ ...column.subject, project }));
      const moved = outcomes.get(row.path)?.moved.find((subject) => subjectOf(subject) === column.id);
      if (reviewed.has(column.id)) return moved?.enabled ?? isSaved(row, column);
      return wishFor(row.path) ?? wishFor(NEW_PROJECTS) ?? isSaved(row, column);
    },
    outcomeOf: ({ path }) => outcomes.get(path),
  };
}

export function useDraftedGrid(): DraftedGrid {
  const draft = useStore((state) => state.draft);
  const figured = useStore((state) => state.figured);
  const open = useStore(({ view }) => view?.project ?? '');
  return useMemo(() => gridOf({ draft, figured }, open), [draft, figured, open]);
}

/** What the other pages have drafted for these switches joins the grid, so that the two cannot disagree. */
function wishesBeside(subjects: ReadonlySet<string>): State['wishes'] {
  const { draft, wishes, view } = useStore.getState();
  const twins = wishes.filter(isAnySwitch).filter((change) => subjects.has(subjectOf(change)));
  return [...without(wishes, twins), ...asCells(draft, twins, view?.project ?? '')];
}

/** A switch that is moved back leaves no change behind. */
export function switchCell(rows: readonly ProjectRow[], row: ProjectRow, column: Column, enabled: boolean): void {
  const cell: Cell = { ...column.subject, project: row.path, enabled };
  const all = wishesBeside(new Set([column.id]));
  const others = without(all, [cell]);
  const own = others.filter(isCell).filter((other) => subjectOf(other) === column.id);
  const byDefault = own.find(({ project }) => project === NEW_PROJECTS);
  const isBack = byDefault
    ? others.length < all.length && enabled === byDefault.enabled
    : enabled === isSaved(row, column);
  // Without a new default, an exception to it says nothing.
  const moot = byDefault
    ? []
    : own.filter((other) => rows.some((its) => its.path === other.project && isSaved(its, column) === other.enabled));
  setWishes(isBack ? without(others, moot) : [...others, cell]);
}

/** They take the place of all that the draft said of their columns. */
export function draftCells(cells: readonly Cell[]): void {
  const subjects = new Set(cells.map(subjectOf));
  const { wishes } = useStore.getState();
  setWishes([...wishes.filter((change) => !isAnySwitch(change) || !subjects.has(subjectOf(change))), ...cells]);
}
