import './shell.css';
import { type ReactNode, useEffect } from 'react';
import { baseName } from '../../shared/inventory/paths.ts';
import type { View } from '../../shared/ipc.ts';
import { AutonomyPage } from '../pages/autonomy/autonomy-page.tsx';
import { NewRelease } from '../pages/clients/new-release.tsx';
import { Unverified } from '../pages/clients/unverified.tsx';
import { DraftedProvider } from '../state/drafted-context.tsx';
import { useStore } from '../state/store.ts';
import { DemoBanner, Problems } from './banners.tsx';
import { EmptyState, ErrorState, LoadingState } from './blank-states.tsx';
import { DropZone } from './drop-zone.tsx';
import { Header } from './header.tsx';
import { useLater } from './later.ts';
import type { ClientPageId } from './pages.ts';
import { Sidebar } from './sidebar.tsx';
import { Toast } from './toast.tsx';

function LaterBody({ id }: { id: Exclude<ClientPageId, 'autonomy'> }): ReactNode {
  const Body = useLater()?.BODIES[id];
  return Body && <Body />;
}

function History({ view }: { view: View }): ReactNode {
  const later = useLater();
  return later && <later.HistoryPage view={view} />;
}

function Overlays({ view }: { view: View }): ReactNode {
  const later = useLater();
  if (!later) return null;
  return (
    <>
      <later.DraftBar />
      <later.Dialogs view={view} />
    </>
  );
}

function ClientPage({ id, view }: { id: ClientPageId; view: View }): ReactNode {
  return (
    <main tabIndex={-1}>
      <div className="page stack">
        <Header page={id} view={view} />
        {view.demo && <DemoBanner />}
        <Problems />
        <NewRelease />
        <Unverified />
        {id === 'autonomy' ? <AutonomyPage /> : <LaterBody id={id} />}
      </div>
    </main>
  );
}

function Content(): ReactNode {
  const view = useStore((state) => state.view);
  const error = useStore((state) => state.view?.error ?? state.startError);
  const page = useStore((state) => state.page);
  if (view?.inventory) {
    return (
      <DraftedProvider inventory={view.inventory}>
        {page === 'history' ? <History view={view} /> : <ClientPage key={page} id={page} view={view} />}
        <Overlays view={view} />
      </DraftedProvider>
    );
  }
  if (view && page === 'history') return <History view={view} />;
  if (error) return <ErrorState message={error} view={view} />;
  return view ? <EmptyState view={view} /> : <LoadingState />;
}

export function App(): ReactNode {
  const project = useStore((state) => state.view?.project);
  useEffect(() => {
    if (project) document.title = `${baseName(project)} – Tare`;
  }, [project]);
  return (
    <div className="app">
      <Sidebar />
      <div className="content">
        <Content />
        <Toast />
      </div>
      <DropZone />
    </div>
  );
}
