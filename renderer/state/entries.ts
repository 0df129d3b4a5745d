// Opens the form for a server's entry, and finds what the engine has said of the entries in the draft.

import type { Review } from '../../shared/changes/draft.ts';
import { plainLine } from '../../shared/inventory/format.ts';
import type { Scope, Server } from '../../shared/inventory/inventory.ts';
import type { PastedServer } from '../../shared/snippets/result.ts';
import { entriesIn, type SavedEntry } from './changes.ts';
import { attempt } from './engine.ts';
import { type EntryTask, openDialog, useStore } from './store.ts';

const BLANK: PastedServer = { name: '', spec: { transport: 'stdio', command: '', args: [], env: [] }, leftOut: [] };

export function addServers(servers: readonly PastedServer[] = [BLANK]): void {
  const scopes = useStore.getState().view?.inventory?.scopes ?? [];
  // A new server often comes with a key, so it starts out of the team's sight.
  const fallback = scopes.find(({ reachesTeam }) => !reachesTeam)?.scope ?? 'user';
  const tasks = servers.map(({ name, spec, settings, prompts, scope: asked, leftOut }): EntryTask => {
    const scope = scopes.find((offered) => offered.scope === asked)?.scope ?? fallback;
    return { entry: { kind: 'entry', action: 'add', name, scope, spec, settings }, spec, leftOut, prompts };
  });
  openDialog({ kind: 'entry', tasks });
}

type ChangedEntry = Extract<SavedEntry, { action: 'change' }>;

/** The form shows the entry as its file has it now, with the drafted fields over it. */
const openChange = (entry: ChangedEntry): Promise<void> =>
  attempt(async () => {
    const { name, fields } = entry;
    const shown = await window.tare.describeServer({ name, fields });
    if (!shown) throw new Error(`The entry for ${plainLine(name)} is not yours to edit. Switch it off instead.`);
    openDialog({ kind: 'entry', tasks: [{ entry, spec: shown.drafted, shown }] });
  });

export function reopenEntry(entry: SavedEntry): void {
  if (entry.action === 'change') void openChange(entry);
  else openDialog({ kind: 'entry', tasks: [{ entry, spec: entry.spec }] });
}

/** With a scope other than the one where it `was`, the change is a move. */
export const changeServer = ({ name }: Server, was: Scope, scope: Scope): Promise<void> =>
  openChange({ kind: 'entry', action: 'change', name, was, scope, fields: [] });

/** The last review, for as long as it is of the same entries. A switch that moves does not blank it. */
export const useEntriesReview = (): Review | null =>
  useStore(({ resolution, draft }) => {
    if (!resolution || !('review' in resolution)) return null;
    const [reviewed, wanted] = [entriesIn(resolution.draft.changes), entriesIn(draft.changes)];
    const same = reviewed.length === wanted.length && wanted.every((entry) => reviewed.includes(entry));
    return same ? resolution.review : null;
  });
