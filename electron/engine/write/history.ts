import { maskSecrets } from '../../../shared/base/secrets.ts';
import type { HistoryEntry } from '../../../shared/changes/draft.ts';
import type { Entry, JournalState } from '../../files/journal.ts';
import { clientsIn } from '../gate/topics.ts';

/** Narrows the journal. What is left out matches any entry. */
export interface Place {
  client?: string;
  project?: string;
}

export const projectsIn = ({ project, about }: Entry): string[] => [project, ...(about?.projects ?? [])];

export const entriesAt = ({ entries }: JournalState, { client, project }: Place): Entry[] =>
  entries.filter(
    (entry) =>
      clientsIn(entry).includes(client ?? entry.client) && projectsIn(entry).includes(project ?? entry.project),
  );

export const nextToUndo = (state: JournalState, place: Place): Entry | undefined =>
  entriesAt(state, place).findLast(({ undone }) => !undone);

export function nextToRedo(state: JournalState, place: Place): Entry | undefined {
  const undone = entriesAt(state, place).filter((entry) => entry.undone && entry.undoing);
  return (state.redo ?? []).flatMap((id) => undone.filter((entry) => entry.id === id)).at(-1);
}

export function headOf({
  id,
  at,
  client,
  project,
  summary,
  undone,
  undoing,
  about,
}: Entry): Omit<HistoryEntry, 'files'> {
  const servers = [...new Set(about?.topics?.flatMap(({ server, tool }) => (tool !== undefined && server) || []))];
  return {
    id,
    at,
    client,
    project,
    summary,
    servers,
    scopes: about?.scopes ?? [],
    undone,
    redoable: undone && undoing !== undefined,
  };
}

/** A stored diff is masked again, by all that the detector knows today. */
export function historyEntryOf(entry: Entry): HistoryEntry {
  const files = entry.files.map(({ path, action, reachesTeam, diff }) => ({
    path,
    action,
    reachesTeam,
    diff: maskSecrets(diff),
  }));
  return { ...headOf(entry), files };
}
