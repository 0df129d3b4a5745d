// Each client has a draft of its own in each project. It waits while another is open, and through a quit.
import type { DraftPlace, KeptDraft } from '../../shared/changes/draft.ts';
import { plural } from '../../shared/inventory/format.ts';
import { without } from './changes.ts';
import { attempt, failureText } from './engine.ts';
import { fitDraftToFiles, type State, setWishes, showNotice, useStore } from './store.ts';

/** Until the switch is painted. */
const KEEP_DELAY_MS = 40;

const { getState, setState } = useStore;
/** The drafts that were left in this window. Unlike those on the disk, they hold what was typed whole. */
const parked = new Map<string, KeptDraft>();
/** For each place, how many changes a quit would spoil. */
const unkept = new Map<string, number>();
let timer: number | undefined;
let hasComplained = false;

function placeOf(subject: string): DraftPlace {
  const [client, project] = JSON.parse(subject);
  return { client, project };
}

function report(): Promise<void> {
  const sizes = { changes: getState().draft.changes.length, unkept: [...unkept.values()].reduce((a, b) => a + b, 0) };
  return attempt(() => window.tare.setDraftSize(sizes));
}

async function keep(subject: string, draft: KeptDraft): Promise<void> {
  try {
    unkept.set(subject, await window.tare.keepDraft({ place: placeOf(subject), draft }));
  } catch (error) {
    unkept.set(subject, draft.changes.length);
    if (!hasComplained)
      showNotice({ tone: 'error', text: `This draft will not outlast a quit. ${failureText(error)}` });
    hasComplained = true;
  }
  await report();
}

/** What rests is kept only beside a change that does not, or it would turn up long after it was forgotten. */
function keptOf({ draft, wishes, chosenScope }: State): KeptDraft {
  return { changes: draft.changes.length > 0 ? wishes : [], scope: chosenScope };
}

function keepNow(state: State): void {
  window.clearTimeout(timer);
  timer = undefined;
  if (state.draftFor) void keep(state.draftFor, keptOf(state));
}

async function restore(subject: string): Promise<void> {
  // A file that cannot be read cannot be written either, and the first change says so.
  const kept = parked.get(subject) ?? (await window.tare.getKeptDraft(placeOf(subject)).catch(() => null));
  const { draftFor, wishes, chosenScope, dialog } = getState();
  if (draftFor !== subject) return;
  parked.delete(subject);
  if (kept && kept.changes.length > 0) {
    const all = [...without(kept.changes, wishes), ...wishes];
    setState({ chosenScope: chosenScope ?? kept.scope });
    setWishes(all, all);
    fitDraftToFiles();
    const { length } = getState().draft.changes;
    if (length > 0 && !dialog) showNotice({ tone: 'done', text: `Your draft of ${plural(length, 'change')} is back.` });
  }
  setState({ restoring: false });
  if (wishes.length > 0 || kept?.changes.length) keepNow(getState());
}

/** For an Apply that ends after the window has turned to another place. */
export function forgetParked(subject: string): void {
  parked.delete(subject);
  unkept.delete(subject);
  void report();
}

function follow(state: State, previous: State): void {
  const hasDraft = state.draft.changes.length > 0;
  if (hasDraft !== previous.draft.changes.length > 0) void report();
  if (state.draftFor !== previous.draftFor) {
    if (timer !== undefined) keepNow(previous);
    if (previous.draftFor && !previous.restoring) parked.set(previous.draftFor, keptOf(previous));
    const subject = state.draftFor;
    if (subject) queueMicrotask(() => void restore(subject));
    return;
  }
  const isSame = state.wishes === previous.wishes && state.draft.changes === previous.draft.changes;
  if (state.restoring || (isSame && (state.chosenScope === previous.chosenScope || !hasDraft))) return;
  timer ??= window.setTimeout(() => keepNow(getState()), KEEP_DELAY_MS);
}

export function keepDrafts(): void {
  useStore.subscribe(follow);
  window.addEventListener('beforeunload', () => {
    if (timer !== undefined) keepNow(getState());
  });
}
