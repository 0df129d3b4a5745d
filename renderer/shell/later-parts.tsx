// Every page and dialog that the window does not open with. Nothing but `later.ts` may import this file.

import type { ComponentType, ReactNode } from 'react';
import type { View } from '../../shared/ipc.ts';
import { TrustDialog } from '../common/servers/trust-dialog.tsx';
import { ToolDialog } from '../pages/autonomy/tool-dialog.tsx';
import { BudgetPage } from '../pages/budget/budget-page.tsx';
import { ClientsPage } from '../pages/clients/clients-page.tsx';
import { ItemDialog } from '../pages/items/item-dialog.tsx';
import { ItemsPage } from '../pages/items/items-page.tsx';
import { ProfilesPage } from '../pages/profiles/profiles-page.tsx';
import { ProjectsPage } from '../pages/projects/projects-page.tsx';
import { ReviewDialog } from '../pages/review/review-dialog.tsx';
import { EntryDialog } from '../pages/servers/entry-dialog.tsx';
import { PasteDialog } from '../pages/servers/paste-dialog.tsx';
import { ServersPage } from '../pages/servers/servers-page.tsx';
import { SlimDialog } from '../pages/slim/slim-dialog.tsx';
import { useStore } from '../state/store.ts';
import { ConfigFilesDialog } from './config-files-dialog.tsx';
import type { ClientPageId } from './pages.ts';

export { HistoryPage } from '../pages/history/history-page.tsx';
export { DraftBar } from '../pages/review/draft-bar.tsx';

export const BODIES: Record<Exclude<ClientPageId, 'autonomy'>, ComponentType> = {
  servers: ServersPage,
  items: ItemsPage,
  budget: BudgetPage,
  profiles: ProfilesPage,
  projects: ProjectsPage,
  clients: ClientsPage,
};

export function Dialogs({ view }: { view: View }): ReactNode {
  const dialog = useStore((state) => state.dialog);
  return (
    <>
      {dialog?.kind === 'review' && <ReviewDialog />}
      {dialog?.kind === 'tool' && <ToolDialog id={dialog.id} />}
      {dialog?.kind === 'item' && <ItemDialog key={dialog.id} id={dialog.id} />}
      {dialog?.kind === 'config-files' && <ConfigFilesDialog files={view.configFiles} />}
      {dialog?.kind === 'paste' && <PasteDialog />}
      {dialog?.kind === 'entry' && <EntryDialog tasks={dialog.tasks} />}
      {dialog?.kind === 'slim' && <SlimDialog name={dialog.name} />}
      {dialog?.kind === 'trust' && <TrustDialog names={dialog.servers} />}
    </>
  );
}
