import { Check, History, Scale, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatAge, plainLine } from '../../shared/format.ts';
import type { Inventory } from '../../shared/inventory.ts';
import type { View } from '../../shared/ipc.ts';
import { Button, Tag } from '../parts/controls.tsx';
import { useNow } from '../parts/use-now.ts';
import { undo } from '../state/reviewing.ts';
import { SheetProvider } from '../state/sheet-context.tsx';
import { type PageId, showPage, useStore } from '../state/store.ts';
import { PAGES } from './pages.ts';
import { ClientPicker, ProjectPicker } from './place-pickers.tsx';

const PAGE_IDS = Object.keys(PAGES) as PageId[];
const GROUPS = [...new Set(PAGE_IDS.map((id) => PAGES[id].group))];

function PageLink({ id, inventory }: { id: PageId; inventory: Inventory | null }): ReactNode {
  const current = useStore((state) => state.page === id);
  const page = PAGES[id];
  const badge = inventory && page.badge?.(inventory);
  return (
    <button type="button" className="page-link" aria-current={current && 'page'} onClick={() => showPage(id)}>
      <page.icon />
      {page.title}
      {badge && <Tag>{badge}</Tag>}
      {inventory && page.tag && (
        <SheetProvider inventory={inventory}>
          <page.tag />
        </SheetProvider>
      )}
    </button>
  );
}

function LastChange({ change }: { change: NonNullable<View['lastChange']> }): ReactNode {
  const writing = useStore((state) => state.writing);
  const now = useNow();
  return (
    <section className="last-change" aria-label="Last change">
      <h2>
        <Check />
        Saved {formatAge(change.at, now)}
      </h2>
      <p title={plainLine(change.summary)}>{plainLine(change.summary)}</p>
      <Button aria-disabled={writing} onClick={() => undo(change.id)}>
        <Undo2 />
        Undo
      </Button>
    </section>
  );
}

export function Sidebar(): ReactNode {
  const view = useStore((state) => state.view);
  const inventory = view?.inventory ?? null;
  const inHistory = useStore((state) => state.page === 'history');
  return (
    <aside className="sidebar">
      <div className="brand">
        <Scale />
        Tare
      </div>
      {view && <ProjectPicker view={view} />}
      {view && <ClientPicker view={view} />}
      {(inventory || inHistory) &&
        GROUPS.map((group) => (
          <nav key={group} aria-label={group}>
            <h2 className="page-group">{group}</h2>
            {PAGE_IDS.filter((id) => PAGES[id].group === group).map((id) => (
              <PageLink key={id} id={id} inventory={inventory} />
            ))}
          </nav>
        ))}
      {view && (
        <div className="sidebar-foot">
          {view.lastChange && !inHistory && <LastChange change={view.lastChange} />}
          <button
            type="button"
            className="page-link"
            aria-current={inHistory && 'page'}
            onClick={() => showPage('history')}
          >
            <History />
            History
          </button>
        </div>
      )}
    </aside>
  );
}
