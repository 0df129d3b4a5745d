// What fills the window while there is no inventory to show.
import './blank-states.css';
import { CircleAlert, FolderOpen, Play, Scale } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatList, plainText } from '../../shared/inventory/format.ts';
import type { View } from '../../shared/ipc.ts';
import { useShortPath } from '../common/short-paths.ts';
import { Button } from '../parts/controls.tsx';
import { Loading } from '../parts/loading.tsx';
import { openFolder } from '../state/desktop.ts';
import { loadView, moveTo } from '../state/engine.ts';
import { CounterPicker } from './counter-picker.tsx';

export function LoadingState(): ReactNode {
  return (
    <main className="blank" aria-busy>
      <Loading>Reading your config…</Loading>
    </main>
  );
}

export function ErrorState({ message, view }: { message: string; view: View | null }): ReactNode {
  const [sentences, command] = plainText(message).split(/(?<= run:) /);
  return (
    <main className="blank">
      <div className="blank-body">
        <span className="emblem tone-danger">
          <CircleAlert />
        </span>
        <h1>Tare cannot show this project</h1>
        <p role="alert">{sentences}</p>
        {command && <pre className="code command">{command}</pre>}
        <div className="blank-actions wrapping">
          <Button look="primary" onClick={loadView}>
            Try again
          </Button>
          {view && /\bcounter\b/.test(message) && <CounterPicker label="Choose another counter" />}
          {view?.demo && <Button onClick={() => moveTo({ demo: false })}>Leave the demo</Button>}
        </div>
      </div>
    </main>
  );
}

export function EmptyState({ view }: { view: View }): ReactNode {
  const shortPath = useShortPath();
  return (
    <main className="blank">
      <div className="blank-body">
        <span className="emblem tone-accent">
          <Scale />
        </span>
        <h1>No client config found</h1>
        <p>
          Tare weighs the tools of{' '}
          {formatList(
            view.clients.map((client) => client.title),
            view.clients.length,
          )}
          . Open a project that uses one, drop its folder here, or try it on real reference servers in a scratch home.
        </p>
        <div className="blank-actions wrapping">
          <Button look="primary" onClick={() => moveTo({ demo: true })}>
            <Play />
            Try the demo
          </Button>
          <Button onClick={openFolder}>
            <FolderOpen />
            Open a folder…
          </Button>
        </div>
        <section className="card looked-in" aria-label="Where Tare looked">
          {view.clients.map((client) => (
            <div key={client.id}>
              <h2>Looked for {client.title} in</h2>
              <ul>
                {[...new Set(client.lookedIn)].map((file) => (
                  <li key={file}>
                    <code>{shortPath(file)}</code>
                  </li>
                ))}
              </ul>
            </div>
          ))}
        </section>
      </div>
    </main>
  );
}
