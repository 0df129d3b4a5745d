import { ChevronRight, Redo2, Undo2 } from 'lucide-react';
import { type MouseEvent, type ReactNode, useState } from 'react';
import type { HistoryEntry } from '../../../shared/changes/draft.ts';
import { formatAge, formatList, plainLine, plural } from '../../../shared/inventory/format.ts';
import { fromHome } from '../../../shared/inventory/paths.ts';
import type { View } from '../../../shared/ipc.ts';
import { FileDiffCard } from '../../common/file-diff.tsx';
import { scopeTitle } from '../../common/scope-picker.tsx';
import { useProse } from '../../common/short-paths.ts';
import { Callout } from '../../parts/callout.tsx';
import { Button, Tag } from '../../parts/controls.tsx';
import { useNow } from '../../parts/use-now.ts';
import { reverse } from '../../state/reviewing.ts';
import { useStore } from '../../state/store.ts';

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** A longer diff would push every other entry out of view. */
const MOST_LINES_UNASKED = 24;

const linesOf = ({ files }: HistoryEntry): number => files.reduce((sum, { diff }) => sum + diff.split('\n').length, 0);

interface ItemProps {
  entry: HistoryEntry;
  view: View;
  /** From 1, for the newest. */
  number: number;
}

export function HistoryItem({ entry, view, number }: ItemProps): ReactNode {
  const [open, setOpen] = useState(() => number === 1 && linesOf(entry) <= MOST_LINES_UNASKED);
  const [refusal, setRefusal] = useState<{ direction: string; text: string } | null>(null);
  const writing = useStore((state) => state.writing);
  const prose = useProse();
  const now = useNow();
  const summary = plainLine(entry.summary);
  const facts = [
    ...(entry.servers.length > 0 ? [`Of ${plainLine(formatList(entry.servers))}`] : []),
    ...entry.scopes.map(scopeTitle),
    DATE.format(entry.at),
    view.clients.find(({ id }) => id === entry.client)?.title ?? plainLine(entry.client),
    fromHome(entry.project, view.home),
    plural(entry.files.length, 'file'),
  ];
  const [direction, label, Icon] = entry.undone
    ? (['redo', 'Redo', Redo2] as const)
    : (['undo', 'Undo', Undo2] as const);
  const step = ({ currentTarget }: MouseEvent<HTMLElement>): void => {
    // The button then does the opposite, which a held Enter must not reach.
    currentTarget.parentElement?.querySelector('button')?.focus();
    setRefusal(null);
    void reverse(direction, entry.id, (text) => setRefusal({ direction, text }));
  };

  return (
    <li aria-label={summary}>
      <div className="history-head">
        <h2>
          <button type="button" className="disclosure" aria-expanded={open} onClick={() => setOpen(!open)}>
            <ChevronRight className="chevron" />
            <span className="titled">
              <b className={entry.undone ? 'muted' : undefined}>{summary}</b>
              <span>{facts.join(' · ')}</span>
            </span>
            {entry.undone && <Tag>undone</Tag>}
            <small className="muted unbroken">{formatAge(entry.at, now)}</small>
          </button>
        </h2>
        {(!entry.undone || entry.redoable) && (
          <Button look="small" aria-label={`${label}: ${summary}`} aria-disabled={writing} onClick={step}>
            <Icon />
            {label}
          </Button>
        )}
      </div>
      <div className="history-body stack if-filled">
        {refusal?.direction === direction && <Callout tone="danger">{prose(refusal.text)}</Callout>}
        {open && entry.files.map((file) => <FileDiffCard key={file.path} file={file} when={`entry ${number}`} />)}
      </div>
    </li>
  );
}
