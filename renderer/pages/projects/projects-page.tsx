import '../../common/summary.css';
import './projects.css';
import { WandSparkles } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { isCell, subjectOf } from '../../../shared/changes/cells.ts';
import { NEW_PROJECTS } from '../../../shared/changes/kind.ts';
import { formatCount, plainLine, plural } from '../../../shared/inventory/format.ts';
import { ITEM_LABELS } from '../../../shared/inventory/items.ts';
import { type Column, columnsOf, onlyWhereUsed, type ProjectRow } from '../../../shared/projects.ts';
import { useProse } from '../../common/short-paths.ts';
import { Callout } from '../../parts/callout.tsx';
import { Button } from '../../parts/controls.tsx';
import { formatFigure } from '../../parts/figures.ts';
import { Loading } from '../../parts/loading.tsx';
import { Scrolling } from '../../parts/scrolling.tsx';
import { searchBy } from '../../parts/search.ts';
import { SearchBox } from '../../parts/search-box.tsx';
import { showNotice, useStore } from '../../state/store.ts';
import { draftCells, switchCell, useDraftedGrid } from './drafted-grid.ts';
import { MoreColumns } from './more-columns.tsx';
import { ProjectLine, withTotals } from './project-line.tsx';
import { ProjectsTotal } from './projects-total.tsx';
import { useRows } from './use-rows.ts';

const searchRows = searchBy(({ path, worktrees }: ProjectRow) => [path, ...worktrees].join(' '));
const searchColumns = searchBy(({ subject }: Column) => subject.name);

function Heading({ column: { subject, tokens } }: { column: Column }): ReactNode {
  const noun = subject.kind === 'item' ? ITEM_LABELS[subject.item].noun : subject.kind === 'tool' && 'tool';
  const name = plainLine(subject.name);
  return (
    <th scope="col" title={name}>
      <span className="clip">{noun === 'plugin' ? name.replace(/@.*/, '') : name}</span>
      <small>{[noun, tokens !== null && formatFigure(tokens)].filter(Boolean).join(' · ')}</small>
    </th>
  );
}

function KeepUsed({ rows, isDone }: { rows: readonly ProjectRow[]; isDone: boolean }): ReactNode {
  const cells = useMemo(() => (isDone ? onlyWhereUsed(rows) : []), [rows, isDone]);
  if (cells.length === 0) return null;
  const draft = (): void => {
    draftCells(cells);
    const untold = rows.filter(({ path, isTelling }) => path !== NEW_PROJECTS && !isTelling).length;
    if (untold > 0)
      showNotice({
        tone: 'done',
        text: `Nothing goes off in ${plural(untold, 'project')} with too little history to tell.`,
      });
  };
  return (
    <Button onClick={draft}>
      <WandSparkles />
      Keep each only where it is used
    </Button>
  );
}

/** The skills and tools that a kept draft has cells for. */
const draftedColumns = (): string[] => [...new Set(useStore.getState().wishes.filter(isCell).map(subjectOf))];

export function ProjectsPage(): ReactNode {
  const [extra, setExtra] = useState(draftedColumns);
  const [query, setQuery] = useState('');
  const [{ rows, count, isDone, warnings }, readAgain] = useRows(extra);
  const [grid, prose] = [useDraftedGrid(), useProse()];
  const columns = useMemo(() => columnsOf(rows), [rows]);
  const faults = new Set([
    ...warnings,
    ...rows.flatMap(({ path, trouble }) => (path === NEW_PROJECTS ? [] : (trouble?.message ?? []))),
  ]);
  // The page's own banners have the faults of the user's files.
  faults.delete(rows[0]?.trouble?.message ?? '');
  const notices = [...faults].map((fault) => (
    <Callout key={fault} tone="warning">
      {prose(fault)}
    </Callout>
  ));
  if (rows.length === 0) return isDone ? notices : <Loading>Looking for your projects…</Loading>;

  const [foundRows, foundColumns] = [searchRows(rows, query), searchColumns(columns, query)];
  // A word narrows the rows, the columns or both, whichever it is found in.
  const shownRows = foundRows.length > 0 ? [...new Set([...rows.slice(0, 1), ...foundRows])] : rows;
  const shownColumns = foundColumns.length > 0 ? foundColumns : columns;
  const drafted = rows.map((row) => withTotals(row, grid.outcomeOf(row)?.after));
  const scale = Math.max(1, ...[...rows, ...drafted].map(({ totals }) => totals?.request ?? 0));
  const addColumn = (id: string): void => {
    setExtra([...extra, id]);
    setQuery('');
  };
  return (
    <>
      <ProjectsTotal rows={drafted} isDone={isDone} onConnected={readAgain} />
      <div className="toolbar wrapping">
        <SearchBox
          query={query}
          noun="project"
          count="projects, servers, plugins, skills and tools"
          onQuery={setQuery}
        />
        <KeepUsed rows={rows} isDone={isDone} />
      </div>
      <MoreColumns query={query} shown={extra} onAdd={addColumn} />
      {foundRows.length + foundColumns.length === 0 ? (
        <p className="card nothing" role="status">
          No project, server or plugin matches “{plainLine(query.trim())}”.
        </p>
      ) : (
        <Scrolling className="card project-grid">
          <table aria-label="Projects" aria-busy={!isDone}>
            <thead>
              <tr>
                <th scope="col">Project</th>
                <th scope="col">Every request</th>
                {shownColumns.map((column) => (
                  <Heading key={column.id} column={column} />
                ))}
              </tr>
            </thead>
            <tbody>
              {shownRows.map((row) => (
                <ProjectLine
                  key={row.path}
                  row={row}
                  columns={shownColumns}
                  grid={grid}
                  scale={scale}
                  onSwitch={(column, on) => switchCell(rows, row, column, on)}
                />
              ))}
            </tbody>
          </table>
        </Scrolling>
      )}
      {rows.length < count && !isDone && (
        <Loading className="footnote row">{`Reading ${formatCount(count - rows.length)} more…`}</Loading>
      )}
      {notices}
    </>
  );
}
