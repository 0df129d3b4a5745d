import './sidebar.css';
import { Check, Download, FileCog, History, type LucideIcon, Redo2, Scale, Undo2 } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { formatAge, plainLine } from '../../shared/inventory/format.ts';
import type { Inventory } from '../../shared/inventory/inventory.ts';
import type { View } from '../../shared/ipc.ts';
import { PAGE_IDS, PAGE_TITLES, type PageId } from '../../shared/pages.ts';
import { REPORT_FILES, REPORT_FORMATS } from '../../shared/report.ts';
import { Button, Tag } from '../parts/controls.tsx';
import { Menu, MenuAction, MenuActions } from '../parts/menu.tsx';
import { useNow } from '../parts/use-now.ts';
import { saveReport } from '../state/desktop.ts';
import { DraftedProvider } from '../state/drafted-context.tsx';
import { reverse } from '../state/reviewing.ts';
import { openDialog, showPage, useStore } from '../state/store.ts';
import { type ClientPageId, PAGES } from './pages.ts';
import { ClientPicker, ProjectPicker } from './place-pickers.tsx';

const CLIENT_PAGES = PAGE_IDS.filter((id) => id !== 'history');
const GROUPS = [...new Set(CLIENT_PAGES.map((id) => PAGES[id].group))];

/** Its tooltip is for a narrow window, where only the icon shows. */
function Link({ icon: Icon, title, children, ...rest }: { icon: LucideIcon } & ComponentProps<'button'>): ReactNode {
  return (
    <button type="button" {...rest} className="page-link" title={title}>
      <Icon />
      <span className="page-label">
        {title}
        {children}
      </span>
    </button>
  );
}

function PageLink({ id, icon, children }: { id: PageId; icon: LucideIcon; children?: ReactNode }): ReactNode {
  const current = useStore((state) => state.page === id);
  return (
    <Link icon={icon} title={PAGE_TITLES[id]} aria-current={current && 'page'} onClick={() => showPage(id)}>
      {children}
    </Link>
  );
}

function PageTag({ id, inventory }: { id: ClientPageId; inventory: Inventory }): ReactNode {
  const page = PAGES[id];
  const badge = page.badge?.(inventory);
  if (!page.tag) return badge && <Tag>{badge}</Tag>;
  return (
    <DraftedProvider inventory={inventory}>
      <page.tag />
    </DraftedProvider>
  );
}

function ExportMenu(): ReactNode {
  return (
    <Menu align="start" trigger={<Link icon={Download} title="Export report" />}>
      <MenuActions>
        {REPORT_FORMATS.map((format) => (
          <MenuAction key={format} onPick={() => saveReport(format)}>
            As {REPORT_FILES[format].title}…
          </MenuAction>
        ))}
      </MenuActions>
    </Menu>
  );
}

function LastChange({ view: { lastChange, lastUndone } }: { view: View }): ReactNode {
  const writing = useStore((state) => state.writing);
  const now = useNow();
  const shown = lastChange ?? lastUndone;
  if (!shown) return null;
  const steps = [
    { direction: 'undo', label: 'Undo', Icon: Undo2, change: lastChange },
    { direction: 'redo', label: 'Redo', Icon: Redo2, change: lastUndone },
  ] as const;
  return (
    <section className="last-change framed" aria-label="Last change">
      <h2 className="row">
        {lastChange ? <Check /> : <Undo2 />}
        {lastChange ? `Saved ${formatAge(lastChange.at, now)}` : 'Undone'}
      </h2>
      <p title={plainLine(shown.summary)}>{plainLine(shown.summary)}</p>
      <div className="last-change-steps">
        {steps.map(
          ({ direction, label, Icon, change }) =>
            change && (
              <Button
                key={direction}
                title={`${label}: ${plainLine(change.summary)}`}
                aria-disabled={writing}
                onClick={() => reverse(direction, change.id)}
              >
                <Icon />
                <span className="page-label">{label}</span>
              </Button>
            ),
        )}
      </div>
    </section>
  );
}

export function Sidebar(): ReactNode {
  const view = useStore((state) => state.view);
  const inventory = view?.inventory ?? null;
  const inHistory = useStore((state) => state.page === 'history');
  return (
    <aside className="sidebar">
      <div className="brand row">
        <Scale />
        <span className="page-label">Tare</span>
      </div>
      {view && <ProjectPicker view={view} />}
      {view && <ClientPicker view={view} />}
      {(inventory || inHistory) &&
        GROUPS.map((group) => (
          <nav key={group} aria-label={group}>
            <h2 className="page-group">{group}</h2>
            {CLIENT_PAGES.filter((id) => PAGES[id].group === group).map((id) => (
              <PageLink key={id} id={id} icon={PAGES[id].icon}>
                {inventory && <PageTag id={id} inventory={inventory} />}
              </PageLink>
            ))}
          </nav>
        ))}
      {view && (
        <div className="sidebar-foot stack">
          {!inHistory && <LastChange view={view} />}
          {inventory && (
            <Link icon={FileCog} title="Config files" onClick={() => openDialog({ kind: 'config-files' })} />
          )}
          {inventory && <ExportMenu />}
          <PageLink id="history" icon={History} />
        </div>
      )}
    </aside>
  );
}
