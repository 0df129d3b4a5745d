import { create } from 'zustand';
import type { ServerSpec } from '../../shared/base/server-spec.ts';
import type { ShownEntry } from '../../shared/base/spec-fields.ts';
import type { AutonomyChange } from '../../shared/changes/autonomy.ts';
import type { Change, Switch } from '../../shared/changes/change.ts';
import type { Consent, Draft, Refusal, Review } from '../../shared/changes/draft.ts';
import type { EntryChange } from '../../shared/changes/entry.ts';
import type { Scope, Server, Tool } from '../../shared/inventory/inventory.ts';
import type { Argument, ReviewInWindow, View } from '../../shared/ipc.ts';
import type { PageId } from '../../shared/pages.ts';
import { type SavedEntry, stillWanted, withChanges, withEntry, without, withServer, withTools } from './changes.ts';

/** What the form for a server starts from. */
export interface EntryTask {
  entry: SavedEntry;
  /** What the form starts with. */
  spec: ServerSpec;
  /** For a change: the entry as it stood when the form opened. */
  shown?: ShownEntry;
  /** What a pasted snippet held beyond the entry. */
  leftOut?: string[];
}

export type OpenDialog =
  | { kind: 'review' }
  | { kind: 'tool'; id: string }
  | { kind: 'trust'; servers: string[] }
  | { kind: 'paste' }
  | { kind: 'config-files' }
  | { kind: 'slim'; name: string }
  | { kind: 'entry'; tasks: EntryTask[] }
  /** The choice would leave the draft behind. */
  | { kind: 'leave'; choice: Argument<'choose'> };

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
  profile: string;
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
  /** The client and project that the draft belongs to. */
  draftFor: string | null;
  origin: Origin | null;
  resolution: Resolution | null;
  /** From the last review. They outlast it, so that switches do not flicker until the next. */
  sideEffects: Switch[];
  /** The last review that priced a whole draft. It outlasts that draft too, so that the total does not flicker. */
  figured: { changes: Change[]; review: Review } | null;
  /** Apply or Undo is under way. */
  writing: boolean;
}

export const useStore = create<State>(() => ({
  view: null,
  startError: null,
  page: 'autonomy',
  dialog: null,
  notice: null,
  draft: { changes: [], scope: 'local', consents: [] },
  draftFor: null,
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
function setChanges(wanted: Change[]): void {
  const { view, draft, dialog, notice } = getState();
  const changes = view?.inventory ? stillWanted(view.inventory, wanted) : wanted;
  setState({ draft: { ...draft, changes, consents: [] }, notice: lasting(notice) });
  if (changes.length > 0) return;
  setState({
    sideEffects: [],
    figured: null,
    resolution: null,
    origin: null,
    dialog: dialog?.kind === 'review' ? null : dialog,
  });
}

/** Any kind of change. One that the files already say takes back what the draft said of the same thing. */
export function addChanges(changes: readonly Change[]): void {
  const { view, draft } = getState();
  if (view?.inventory) setChanges(withChanges(view.inventory, draft.changes, changes));
}

export function replaceDraft(changes: Change[], origin: Origin | null): void {
  setState({ origin, sideEffects: [], figured: null });
  setChanges(changes);
}

export const setAutonomy = (tools: readonly Tool[], autonomy: AutonomyChange['autonomy']): void =>
  addChanges(tools.map(({ server, name }) => ({ kind: 'autonomy', server, name, autonomy })));

export function switchTools(tools: readonly Tool[], wanted: (tool: Tool) => boolean): void {
  const { view, draft } = getState();
  if (view?.inventory) setChanges(withTools(view.inventory, draft.changes, tools, wanted));
}

export const switchServer = (server: Server, enabled: boolean): void =>
  setChanges(withServer(getState().draft.changes, server, enabled));

/** `earlier` is what the form started from, which may be in the draft under another name. */
export function draftEntry(entry: EntryChange, earlier?: EntryChange): void {
  const others = getState().draft.changes.filter((change) => change !== earlier);
  setChanges(withEntry(others, entry));
}

export const leaveOut = (changes: readonly Change[]): void => setChanges(without(getState().draft.changes, changes));
export const discardDraft = (): void => setChanges([]);

export const setScope = (scope: Scope, byDefault = false): void =>
  setState(({ draft }) => ({ draft: { ...draft, scope, byDefault, consents: [] } }));

export const setConsents = (consents: Consent[]): void =>
  setState(({ draft }) => ({ draft: { ...draft, consents: [...new Set(consents)] } }));

export function receiveView(view: View): void {
  const { draft, draftFor } = getState();
  const { inventory } = view;
  setState({ view, startError: null });
  // An error may pass, so the draft waits for the next inventory.
  if (!inventory) return;

  const subject = JSON.stringify([inventory.client.id, inventory.project]);
  const changes = subject === draftFor ? stillWanted(inventory, draft.changes) : [];
  if (changes.length !== draft.changes.length) setChanges(changes);
  if (subject !== draftFor) setState({ draftFor: subject, dialog: null });

  const narrowest = inventory.scopes[0];
  const scopeHolds = subject === draftFor && inventory.scopes.some(({ scope }) => scope === draft.scope);
  if (narrowest && !scopeHolds) setScope(narrowest.scope, true);
}
