// Opens the form for a server's entry, and finds what the engine has said of the entries in the draft.
import type { Review } from '../../shared/draft.ts';
import { plainLine } from '../../shared/format.ts';
import type { Scope, Server } from '../../shared/inventory.ts';
import type { PastedServer } from '../../shared/snippet-result.ts';
import { needsEngine, type SavedEntry } from './changes.ts';
import { attempt } from './engine.ts';
import { type EntryTask, openDialog, useStore } from './store.ts';

const BLANK: PastedServer = { name: '', spec: { transport: 'stdio', command: '', args: [], env: [] }, leftOut: [] };

export function addServers(servers: readonly PastedServer[] = [BLANK]): void {
  const scopes = useStore.getState().view?.inventory?.scopes ?? [];
  // A new server often comes with a key, so it starts out of the team's sight.
  const fallback = scopes.find(({ reachesTeam }) => !reachesTeam)?.scope ?? 'user';
  const tasks = servers.map(({ name, spec, scope: asked, leftOut }): EntryTask => {
    const scope = scopes.find((offered) => offered.scope === asked)?.scope ?? fallback;
    return { entry: { kind: 'entry', action: 'add', name, scope, spec }, leftOut };
  });
  openDialog({ kind: 'entry', tasks });
}

export const reopenEntry = (entry: SavedEntry): void => openDialog({ kind: 'entry', tasks: [{ entry }] });

/** With a scope other than its own, the change is a move. */
export const changeServer = ({ name }: Server, scope: Scope): Promise<void> =>
  attempt(async () => {
    const spec = await window.tare.describeServer({ name });
    if (!spec) throw new Error(`The entry for ${plainLine(name)} is not yours to edit. Switch it off instead.`);
    const harmless = (spec.transport === 'stdio' ? spec.env : spec.headers).map(([, value]) => value);
    openDialog({ kind: 'entry', tasks: [{ entry: { kind: 'entry', action: 'change', name, scope, spec }, harmless }] });
  });

/** The last review, for as long as it is of the same entries and loading. A switch that moves does not blank it. */
export const useEntriesReview = (): Review | null =>
  useStore(({ resolution, draft }) => {
    if (!resolution || !('review' in resolution)) return null;
    const [reviewed, wanted] = [resolution.draft.changes.filter(needsEngine), draft.changes.filter(needsEngine)];
    const same = reviewed.length === wanted.length && wanted.every((entry) => reviewed.includes(entry));
    return same ? resolution.review : null;
  });
