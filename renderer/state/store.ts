import { create } from 'zustand';
import type { ServerSpec } from '../../shared/base/server-spec.ts';
import type { ShownEntry } from '../../shared/base/spec-fields.ts';
import type { AutonomyChange } from '../../shared/changes/autonomy.ts';
import type { Change, Switch } from '../../shared/changes/change.ts';
import type { Consent, Draft, Refusal, Review } from '../../shared/changes/draft.ts';
import type { EntryChange } from '../../shared/changes/entry.ts';
import type { Scope, Server, Tool } from '../../shared/inventory/inventory.ts';
import type { ReviewInWindow, View } from '../../shared/ipc.ts';
import type { PageId } from '../../shared/pages.ts';
import {
  besideCells,
  type SavedEntry,
  stillWanted,
  withChanges,
  withEntry,
  without,
  withServer,
  withTools,
} from './changes.ts';

/** What the form for a server starts from. */
export interface EntryTask {
  entry: SavedEntry;
  /** What the form starts with. */
  spec: ServerSpec;
  /** For a change: the entry as it stood when the form opened. */
  shown?: ShownEntry;
  /** What a pasted snippet held beyond the entry. */
  leftOut?: string[];
  prompts?: Record<string, string>;
}

export type OpenDialog =
  | { kind: 'review' }
  | { kind: 'tool' | 'item'; id: string }
  | { kind: 'trust'; servers: string[] }
  | { kind: 'paste' }
  | { kind: 'config-files' }
  | { kind: 'slim'; name: string }
  | { kind: 'entry'; tasks: EntryTask[] };

export interface Notice {
  tone: 'done' | 'error';
  text: string;
}

/** The engine's answer to a draft. It is current while `draft` is the very one in the store. */
export type Resolution = { draft: Draft } & (
  | { review: ReviewInWindow; stale: boolean; unproven?: Refusal[] }
  | { error: string }
);

/** The profile that a draft was made from. */
export interface Origin {
  profile: NonNullable<Draft['profile']>;
  /** What it asked for, before any edit by hand. */
  changes: Change[];
  missing: string[];
  skipped: string[];
  /** The draft that it took the place of. */
  replaced: Change[];
}

export interface State {
  view: View | null;
  /** Why there is no first view. */
  startError: string | null;
  page: PageId;
  dialog: OpenDialog | null;
  notice: Notice | null;
  draft: Draft;
  /** The draft's changes, and those that the files or the rest of it make moot for now. These come back once that passes. */
  wishes: Change[];
  /** It outlasts a moment in which the client lacks that scope. */
  chosenScope: Scope | null;
  /** The client and project that the draft belongs to. */
  draftFor: string | null;
  /** The draft that was kept for them is still being fetched. */
  restoring: boolean;
  origin: Origin | null;
  resolution: Resolution | null;
  /** From the last review. They outlast it, so that switches do not flicker until the next. */
  sideEffects: Switch[];
  /** The last review that priced a whole draft. It outlasts that draft too, so that the total does not flicker. */
  figured: { changes: Change[]; review: Review } | null;
  /** Apply, Undo or Redo is under way. */
  writing: boolean;
}

export const useStore = create<State>(() => ({
  view: null,
  startError: null,
  page: 'autonomy',
  dialog: null,
  notice: null,
  draft: { changes: [], scope: 'local', consents: [] },
  wishes: [],
  chosenScope: null,
  draftFor: null,
  restoring: false,
  origin: null,
  resolution: null,
  sideEffects: [],
  figured: null,
  writing: false,
}));

const { getState, setState } = useStore;

/** Good news is about the last step, so the next one clears it. An error waits to be dismissed. */
const lasting = (notice: Notice | null): Notice | null => (notice?.tone === 'error' ? notice : null);

export const showPage = (page: PageId): void => setState(({ notice }) => ({ page, notice: lasting(notice) }));
export const openDialog = (dialog: OpenDialog): void => setState(({ notice }) => ({ dialog, notice: lasting(notice) }));
export const closeDialog = (): void => setState({ dialog: null });
export const showNotice = (notice: Notice | null): void => setState({ notice });

/** Consent is given for the changes that were on screen, so it does not carry over to others. */
function showChanges(changes: Change[], wishes: Change[]): void {
  const { draft, dialog, notice } = getState();
  setState({ draft: { ...draft, changes, consents: [] }, wishes, notice: lasting(notice) });
  if (changes.length > 0) return;
  setState({
    sideEffects: [],
    figured: null,
    resolution: null,
    origin: null,
    dialog: dialog?.kind === 'review' ? null : dialog,
  });
}

/** A new change that has nothing to do is dropped. One that is `known` only rests or waits. */
export function setWishes(wanted: Change[], known: readonly Change[] = getState().wishes): void {
  const inventory = getState().view?.inventory;
  const earlier = new Set(known);
  const changes = inventory ? stillWanted(inventory, wanted, earlier) : wanted;
  const active = new Set(changes);
  showChanges(
    changes,
    wanted.filter((change) => active.has(change) || earlier.has(change)),
  );
}

/** Any kind of change. One that the files already say takes back what the draft said of the same thing. */
export function addChanges(changes: readonly Change[]): void {
  const { view, wishes } = getState();
  if (view?.inventory) setWishes(withChanges(view.inventory, wishes, besideCells(wishes, changes, view.project)));
}

export function replaceDraft(changes: Change[], origin: Origin | null): void {
  setState({ origin, sideEffects: [], figured: null });
  setWishes(changes, origin ? [] : changes);
}

export const setAutonomy = (tools: readonly Tool[], autonomy: AutonomyChange['autonomy']): void =>
  addChanges(tools.map(({ server, name }) => ({ kind: 'autonomy', server, name, autonomy })));

export function switchTools(tools: readonly Tool[], wanted: (tool: Tool) => boolean): void {
  const { view, wishes } = getState();
  if (view?.inventory) setWishes(withTools(view.inventory, wishes, tools, wanted));
}

export function switchServer(server: Server, enabled: boolean): void {
  const { view, wishes } = getState();
  const [change] = besideCells(wishes, [{ kind: 'server', name: server.name, enabled }], view?.project ?? '');
  setWishes(change?.project ? [...without(wishes, [change]), change] : withServer(wishes, server, enabled));
}

/** `earlier` is what the form started from, which may be in the draft under another name. */
export function draftEntry(entry: EntryChange, earlier?: EntryChange): void {
  const others = getState().wishes.filter((change) => change !== earlier);
  setWishes(withEntry(others, entry));
}

export const leaveOut = (changes: readonly Change[]): void => setWishes(without(getState().wishes, changes));
export const discardDraft = (): void => setWishes([]);

const showScope = (scope: Scope, byDefault: boolean): void =>
  setState(({ draft }) => ({ draft: { ...draft, scope, byDefault, consents: [] } }));

export function setScope(scope: Scope): void {
  setState({ chosenScope: scope });
  showScope(scope, false);
}

export const setConsents = (consents: Consent[]): void =>
  setState(({ draft }) => ({ draft: { ...draft, consents: [...new Set(consents)] } }));

/** Holds the draft against the files as they stand. It stays the very same object where they change nothing in it. */
export function fitDraftToFiles(): void {
  const { view, draft, wishes, chosenScope } = getState();
  // An error may pass, so the draft waits for the next inventory.
  if (!view?.inventory) return;
  const changes = stillWanted(view.inventory, wishes, new Set(wishes));
  const isSame = changes.length === draft.changes.length && changes.every((change, at) => change === draft.changes[at]);
  if (!isSame) showChanges(changes, wishes);

  const { scopes } = view.inventory;
  const chosen = scopes.find(({ scope }) => scope === chosenScope);
  const scope = (chosen ?? scopes[0])?.scope;
  if (scope && (scope !== draft.scope || draft.byDefault !== !chosen)) showScope(scope, !chosen);
}

export function receiveView(view: View): void {
  const { draft, draftFor, view: shown } = getState();
  if (shown && view.serial < shown.serial) return;
  const subject = view.inventory ? JSON.stringify([view.inventory.client.id, view.inventory.project]) : draftFor;
  // In one step, so that nothing sees one place's draft beside another's view.
  const moved = subject !== draftFor && {
    draft: { ...draft, changes: [], consents: [] },
    wishes: [],
    chosenScope: null,
    draftFor: subject,
    restoring: true,
    sideEffects: [],
    figured: null,
    resolution: null,
    origin: null,
    dialog: null,
  };
  setState({ view, startError: null, ...moved });
  fitDraftToFiles();
}
