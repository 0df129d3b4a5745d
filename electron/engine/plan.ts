import { type Change, type Draft, isSwitch } from '../../shared/draft.ts';
import { formatPlace } from '../../shared/format.ts';
import type { FileEdit, Setup, Way } from '../clients/client.ts';
import { TareError } from '../errors.ts';
import { realPathOf } from '../files/config-files.ts';
import { editText } from '../files/edit-text.ts';
import { EditConflict, keyOf } from '../files/edits.ts';
import type { JournalState } from '../files/journal.ts';
import { MarkList } from '../files/mark-list.ts';
import { type PlannedFile, writeObstacle } from '../files/planned-file.ts';
import type { Reading, Snapshot } from './engine.ts';
import { entryWay } from './entries.ts';

/** A change that no way open to Tare brings about. */
export interface Failure {
  change: Change;
  /** What is wrong with the change itself, or with the file that it would go to. */
  obstacle: string | undefined;
  /** Ways that need a consent which the draft lacks. */
  withheld: Way[];
  /** The files read back after the last try, which show what is in the way. */
  lastTry: Setup;
}

export interface Plan {
  files: PlannedFile[];
  /** The planned files, read back through the client's own reader. */
  after: Reading;
  ways: Way[];
  failures: Failure[];
}

function memoized<Value>(compute: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, { value: Value }>();
  return (key) => {
    const entry = known.get(key) ?? { value: compute(key) };
    known.set(key, entry);
    return entry.value;
  };
}

function isMade(change: Change, after: Setup): boolean {
  if (change.kind === 'entry') return true;
  if (change.kind === 'tool') return (after.verdict(change).offBy === null) === change.enabled;
  const server = after.servers.find(({ name }) => name === change.name);
  return server !== undefined && (server.offBy === null) === change.enabled;
}

function obstacleAt({ setup, site }: Reading, file: string): string | undefined {
  const { error } = site.files.json(file);
  const problem = setup.problems.find((candidate) => candidate.file === file && candidate.kind !== 'notice');
  if (problem) return `${formatPlace(problem)}: ${problem.message}`;
  return error ? `${file} does not parse: ${error.cause}. Mend it first.` : writeObstacle(file);
}

function planFiles({ site, setup }: Reading, edits: FileEdit[], journal: JournalState): PlannedFile[] {
  const realOf = memoized(realPathOf);
  const byFile = new Map<string, { path: string; edits: Map<string, FileEdit> }>();
  for (const edit of edits) {
    const group = byFile.get(realOf(edit.file)) ?? { path: edit.file, edits: new Map() };
    byFile.set(realOf(edit.file), group);
    // Several changes may ask for the same edit, such as removing one wildcard.
    group.edits.set(keyOf(edit), edit);
  }
  return [...byFile].flatMap(([realPath, group]): PlannedFile[] => {
    const { path } = group;
    const { seed } = setup;
    const before = site.files.text(path);
    const marksBefore = journal.marks[realPath] ?? [];
    const own = [...group.edits.values()];
    try {
      const edited = editText(before, marksBefore, own, seed);
      if (edited.text === before.text) return [];
      return [
        { ...edited, path, realPath, reachesTeam: setup.reachesTeam(path), before, edits: own, seed, marksBefore },
      ];
    } catch (error) {
      if (!(error instanceof EditConflict)) throw error;
      throw new TareError('refused', `${path} cannot take this change: ${error.message}. Mend that and try again.`);
    }
  });
}

/** They are a courtesy, so one that cannot be written does not hold up the change. */
function planCompanions(reading: Reading, files: PlannedFile[], journal: JournalState): PlannedFile[] {
  const edits = files
    .filter(({ before, text }) => before.text === null || text === null)
    .flatMap(({ path, text }) => reading.setup.companionEdits?.(path, text === null ? 'delete' : 'create') ?? []);
  return planFiles(
    reading,
    edits.filter(({ file }) => !writeObstacle(file)),
    journal,
  );
}

/** Tries each change's ways in order, all changes at once, until the files read back as asked. */
export function planDraft(snapshot: Snapshot, draft: Draft, journal: JournalState): Plan {
  const { target, site, setup, inventory } = snapshot;
  const obstacleOf = memoized((file) => obstacleAt(snapshot, file));
  const waysOf = setup.editor({
    scope: draft.scope,
    changes: draft.changes.filter(isSwitch),
    tools: inventory.tools,
    unlisted: inventory.servers.filter(({ measuredAt }) => measuredAt === null).map(({ name }) => name),
    marksOf: memoized((file) => new MarkList(journal.marks[realPathOf(file)])),
  });
  const consented = (way: Way): boolean => (way.needs ?? []).every((consent) => draft.consents.includes(consent));
  const obstacleIn = (way: Way): string | undefined => way.edits.map(({ file }) => obstacleOf(file)).find(Boolean);
  const tasks = draft.changes.map((change) => {
    const found = isSwitch(change) ? waysOf(change) : entryWay(change, snapshot);
    const ways = typeof found === 'string' ? [] : found;
    return {
      change,
      open: ways.filter((way) => consented(way) && !obstacleIn(way)),
      obstacle: typeof found === 'string' ? found : ways.filter(consented).map(obstacleIn).find(Boolean),
      withheld: ways.filter((way) => !consented(way)),
      lastTry: setup,
    };
  });

  for (;;) {
    const ways = tasks.flatMap((task) => task.open.slice(0, 1));
    const files = planFiles(
      snapshot,
      ways.flatMap((way) => way.edits),
      journal,
    );
    const planned: Reading['site'] = {
      ...site,
      files: site.files.again(files),
    };
    const after = target.client.read(planned, target.version);
    const missed = tasks.filter(({ change, open: [way] }) => way && !(way.works?.(after) ?? isMade(change, after)));
    if (missed.length === 0) {
      const failures = tasks.filter((task) => task.open.length === 0);
      return {
        files: [...files, ...planCompanions(snapshot, files, journal)],
        ways,
        failures,
        after: { target, site: planned, setup: after },
      };
    }
    for (const task of missed) {
      task.open.shift();
      task.lastTry = after;
    }
  }
}
