import {
  ChartPie,
  Columns3,
  FileText,
  Layers,
  LayoutGrid,
  type LucideIcon,
  Server,
  SlidersHorizontal,
} from 'lucide-react';
import type { ComponentType } from 'react';
import type { Inventory } from '../../shared/inventory/inventory.ts';
import type { PageId } from '../../shared/pages.ts';
import { BudgetTag } from '../pages/budget/budget-tag.tsx';
import { ProjectsTag } from '../pages/projects/projects-tag.tsx';

/** History stands apart, since it belongs to no one client or project. */
export type ClientPageId = Exclude<PageId, 'history'>;

interface Page {
  group: string;
  icon: LucideIcon;
  badge?(inventory: Inventory): string | null;
  /** In place of a badge, for one that follows the draft. */
  tag?: ComponentType;
}

function measuredBadge({ servers }: Inventory): string | null {
  const measured = servers.filter((server) => server.enabled && server.measuredAt !== null);
  return servers.length === 0 ? null : `${measured.length} of ${servers.length}`;
}

export const PAGES: Record<ClientPageId, Page> = {
  autonomy: { group: 'Tools', icon: SlidersHorizontal },
  servers: { group: 'Tools', icon: Server, badge: measuredBadge },
  items: { group: 'Context', icon: FileText },
  budget: { group: 'Context', icon: ChartPie, tag: BudgetTag },
  profiles: { group: 'Context', icon: Layers },
  projects: { group: 'Everywhere', icon: LayoutGrid, tag: ProjectsTag },
  clients: { group: 'Everywhere', icon: Columns3 },
};
