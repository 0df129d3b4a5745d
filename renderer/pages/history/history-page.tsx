import './history.css';
import { History } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { HistoryEntry } from '../../../shared/changes/draft.ts';
import { plainText } from '../../../shared/inventory/format.ts';
import type { View } from '../../../shared/ipc.ts';
import { Callout } from '../../parts/callout.tsx';
import { Segments } from '../../parts/controls.tsx';
import { Loading } from '../../parts/loading.tsx';
import { failureText } from '../../state/engine.ts';
import { HistoryItem } from './history-item.tsx';

const FILTERS = { all: 'All projects', here: 'This project' };

/** Null while it loads, and a sentence where it cannot be read. A new view follows every write, whoever made it. */
function useHistory(view: View): HistoryEntry[] | string | null {
  const [history, setHistory] = useState<HistoryEntry[] | string | null>(null);
  useEffect(() => {
    let wanted = true;
    void window.tare
      .getHistory({})
      .catch(failureText)
      .then((answer) => wanted && setHistory(answer));
    return () => {
      wanted = false;
    };
  }, [view]);
  return history;
}

function HistoryList({ view, onlyHere }: { view: View; onlyHere: boolean }): ReactNode {
  const history = useHistory(view);
  if (history === null) {
    return <Loading>Reading the journal…</Loading>;
  }
  if (typeof history === 'string') {
    return <Callout tone="danger">{plainText(history)}</Callout>;
  }
  const shown = history.filter(({ project }) => !onlyHere || project === view.project);
  if (shown.length === 0) {
    return (
      <section className="card vacant">
        <span className="emblem tone-accent">
          <History />
        </span>
        <h2>{history.length > 0 ? 'No changes in this project yet' : 'No changes yet'}</h2>
        <p className="muted">
          Whatever you apply, here or on the command line, is listed with its diff and can be undone.
        </p>
      </section>
    );
  }
  return (
    <ul className="card divided" aria-label="Changes">
      {shown.map((entry, position) => (
        <HistoryItem key={entry.id} entry={entry} view={view} number={position + 1} />
      ))}
    </ul>
  );
}

/** It needs no inventory, so that a change can be undone even where it left no config to show. */
export function HistoryPage({ view }: { view: View }): ReactNode {
  const [filter, setFilter] = useState<keyof typeof FILTERS>('all');
  return (
    <main tabIndex={-1}>
      <div className="page stack">
        <header className="page-header row wrapping">
          <h1>History</h1>
          <Segments label="Show" value={filter} titles={FILTERS} onPick={setFilter} />
        </header>
        <HistoryList view={view} onlyHere={filter === 'here'} />
      </div>
    </main>
  );
}
