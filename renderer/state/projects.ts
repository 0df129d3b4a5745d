// The list of projects, which the picker and the Projects page share.
import { create } from 'zustand';
import type { KnownProject } from '../../shared/projects.ts';
import { useStore } from './store.ts';

/** `home` tells the demo's list from the person's own. */
const useList = create<{ home: string | null; projects: KnownProject[] }>(() => ({ home: null, projects: [] }));

export async function findProjects(): Promise<KnownProject[]> {
  const home = useStore.getState().view?.home ?? null;
  const projects = await window.tare.getProjects({});
  useList.setState({ home, projects });
  return projects;
}

/** Null until they have been looked for. */
export function useProjects(): KnownProject[] | null {
  const home = useStore(({ view }) => view?.home);
  return useList((list) => (list.home === home ? list.projects : null));
}
