/** In the order of the sidebar and of their shortcuts. */
export const PAGE_IDS = [
  'autonomy',
  'servers',
  'items',
  'budget',
  'profiles',
  'projects',
  'clients',
  'history',
] as const;
export type PageId = (typeof PAGE_IDS)[number];

export const PAGE_TITLES: Record<PageId, string> = {
  autonomy: 'Autonomy',
  servers: 'Servers',
  items: 'Skills & files',
  budget: 'Budget',
  profiles: 'Profiles',
  projects: 'Projects',
  clients: 'Clients',
  history: 'History',
};
