import { LoaderCircle, Plug } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { NEW_PROJECTS } from '../../../shared/changes/kind.ts';
import { formatCount, formatList, formatTokens, plainLine, plural } from '../../../shared/inventory/format.ts';
import { overSentence, type ProjectRow } from '../../../shared/projects.ts';
import { colourOfPart } from '../../parts/colours.ts';
import { Button } from '../../parts/controls.tsx';
import { formatFigure } from '../../parts/figures.ts';
import { useInventory } from '../../state/drafted-context.tsx';
import { attempt, cancelJob } from '../../state/engine.ts';

function Sentence({ rows }: { rows: readonly ProjectRow[] }): ReactNode {
  const read = rows.filter(({ path, totals }) => totals && path !== NEW_PROJECTS);
  const counted = read.length > 0 ? read : rows.filter(({ totals }) => totals);
  const requests = counted.map(({ totals }) => totals?.request ?? 0);
  if (requests.length === 0) return 'No project could be read.';
  const [least, most] = [Math.min(...requests), Math.max(...requests)];
  const subject =
    read.length > 1
      ? `Your ${formatCount(read.length)} projects start`
      : `${read.length === 1 ? 'Your' : 'A new'} project starts`;
  return (
    <>
      {subject} with {counted.some(({ atLeast }) => atLeast) && 'at least '}
      {formatFigure(least) !== formatFigure(most) && (
        <>
          <strong title={`${formatCount(least)} tokens`}>{formatFigure(least)}</strong> to{' '}
        </>
      )}
      <strong title={`${formatCount(most)} tokens`}>{formatTokens(most)}</strong>. {overSentence(rows)}
    </>
  );
}

function Unconnected({ names, onDone }: { names: string[]; onDone(): void }): ReactNode {
  const [busy, setBusy] = useState(false);
  const connect = async (): Promise<void> => {
    setBusy(true);
    await attempt(() => window.tare.connectProjects({}));
    setBusy(false);
    onDone();
  };
  return (
    <p className="muted row wrapping">
      {formatList(names.map(plainLine))} {names.length === 1 ? 'has' : 'have'} no fresh figures. One connection counts
      for every project.
      <Button look="small" onClick={busy ? () => cancelJob('connectProjects') : connect}>
        {busy ? <LoaderCircle className="spin" /> : <Plug />}
        {busy ? 'Cancel' : `Connect ${names.length === 1 ? 'it' : 'them'}`}
      </Button>
    </p>
  );
}

/** `rows` have the draft's totals. */
export function ProjectsTotal({
  rows,
  isDone,
  onConnected,
}: {
  rows: readonly ProjectRow[];
  isDone: boolean;
  onConnected(): void;
}): ReactNode {
  const { client } = useInventory();
  const days = Math.max(0, ...rows.map((row) => row.days ?? 0));
  const unconnected = [...new Set(rows.flatMap((row) => row.unconnected))];
  const kinds = new Map(rows.flatMap(({ parts }) => parts).map(({ kind, title }) => [kind, title]));
  const noUse = isDone ? `Use is unknown: ${client.title} has no recent history in them.` : 'Reading the history…';
  return (
    <section className="card summary summary-top stack" aria-label="Total">
      <p className="sentence">
        <Sentence rows={rows} />
      </p>
      <p className="muted">
        {days > 0 ? `Below each switch: its uses there in the last ${plural(days, 'day')}.` : noUse}
      </p>
      {unconnected.length > 0 && <Unconnected names={unconnected} onDone={onConnected} />}
      <ul className="legend wrapping project-legend">
        {[...kinds].map(([kind, title]) => (
          <li key={kind}>
            <span className="dot" style={{ background: colourOfPart(kind) }} />
            {title}
          </li>
        ))}
      </ul>
    </section>
  );
}
