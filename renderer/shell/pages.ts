import { ChartPie, Columns3, Layers, type LucideIcon, Server, SlidersHorizontal } from 'lucide-react';
import type { ComponentType } from 'react';
import type { Inventory } from '../../shared/inventory.ts';
import { AutonomyPage } from '../autonomy/autonomy-page.tsx';
import { BudgetPage } from '../budget/budget-page.tsx';
import { BudgetTag } from '../budget/budget-tag.tsx';
import { ClientsPage } from '../clients/clients-page.tsx';
import { ProfilesPage } from '../profiles/profiles-page.tsx';
import { measuredBadge, ServersPage } from '../servers/servers-page.tsx';
import type { PageId } from '../state/store.ts';

export interface Page {
  group: string;
  title: string;
  icon: LucideIcon;
  body: ComponentType;
  badge?(inventory: Inventory): string | null;
  /** In place of a badge, for one that follows the draft. */
  tag?: ComponentType;
}

/** In the sidebar's order. */
export const PAGES: Record<PageId, Page> = {
  autonomy: { group: 'Tools', title: 'Autonomy', icon: SlidersHorizontal, body: AutonomyPage },
  servers: { group: 'Tools', title: 'Servers', icon: Server, body: ServersPage, badge: measuredBadge },
  budget: { group: 'Context', title: 'Budget', icon: ChartPie, body: BudgetPage, tag: BudgetTag },
  profiles: { group: 'Context', title: 'Profiles', icon: Layers, body: ProfilesPage },
  clients: { group: 'Context', title: 'Clients', icon: Columns3, body: ClientsPage },
};
