import { type Change, type Draft, isSwitch } from '../../shared/draft.ts';
import type { Scope } from '../../shared/inventory.ts';
import type { FileEdit, Setup, Way } from '../clients/client.ts';
import { groupedBy, memoized } from '../collections.ts';
import { realPathOf } from '../files/config-files.ts';
import { isJsonEdit } from '../files/edits.ts';
import type { JournalState } from '../files/journal.ts';
import { MarkList } from '../files/mark-list.ts';
import { type PlannedFile, writeObstacle } from '../files/planned-file.ts';
import type { Reading, Snapshot } from './engine.ts';
import { obstacleAt, planFiles, withCompanions } from './plan-files.ts';
import { agentFor, isMade, waysIn } from './ways.ts';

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
  /** The draft's, and those that they bring with them. */
  changes: Change[];
  files: PlannedFile[];
  /** The planned files, read back through the client's own reader. */
  after: Reading;
  /** The way taken for each change that is made. */
  ways: ReadonlyMap<Change, Way>;
  failures: Failure[];
}

/** Each kind is planned on the files as those before it leave them. */
const STAGES: Change['kind'][][] = [
  ['entry'],
  ['slim'],
  ['tool', 'server'],
  ['autonomy'],
  ['loading'],
  ['new-tools'],
  ['agent'],
];

/** Tries each change's ways in order, all changes at once, until the files read back as asked. */
function planStage(snapshot: Snapshot, sofar: Plan, draft: Draft, { marks }: JournalState): Plan {
  if (draft.changes.length === 0) return sofar;
  const { target, site, inventory } = snapshot;
  const current: Snapshot = { ...snapshot, ...sofar.after };
  const waysOf = waysIn(current, {
    scope: draft.scope,
    byDefault: draft.byDefault,
    changes: draft.changes.filter(isSwitch),
    tools: inventory.tools,
    unlisted: inventory.servers.filter(({ measuredAt }) => measuredAt === null).map(({ name }) => name),
    marksOf: memoized((file: string) => {
      const real = realPathOf(file);
      return new MarkList(sofar.files.find(({ realPath }) => realPath === real)?.marks ?? marks[real]);
    }),
  });
  const obstacleOf = memoized((file: string) => obstacleAt(snapshot, file));
  const obstacleTo = (edit: FileEdit): string | undefined =>
    isJsonEdit(edit) ? obstacleOf(edit.file) : writeObstacle(edit.file);
  const obstacleIn = (way: Way): string | undefined => way.edits.map(obstacleTo).find(Boolean);
  const consented = (way: Way): boolean => (way.needs ?? []).every((consent) => draft.consents.includes(consent));
  const tasks = draft.changes.map((change) => {
    const found = waysOf(change);
    const ways = typeof found === 'string' ? [] : found;
    return {
      change,
      open: ways.filter((way) => consented(way) && !obstacleIn(way)),
      obstacle: typeof found === 'string' ? found : ways.filter(consented).map(obstacleIn).find(Boolean),
      withheld: ways.filter((way) => !consented(way)),
      lastTry: current.setup,
    };
  });

  for (;;) {
    const taken = tasks.flatMap(({ change, open: [way] }) => (way ? [[change, way] as const] : []));
    const files = planFiles(
      snapshot,
      sofar.files,
      taken.flatMap(([, way]) => way.edits),
      marks,
    );
    const planned: Reading['site'] = { ...site, files: site.files.again(files) };
    const after = target.client.read(planned, target.version);
    const missed = tasks.filter(({ change, open: [way] }) => way && !(way.works?.(after) ?? isMade(change, after)));
    if (missed.length === 0) {
      return {
        changes: [...sofar.changes, ...draft.changes],
        files,
        after: { ...sofar.after, site: planned, setup: after },
        ways: new Map([...sofar.ways, ...taken]),
        failures: [...sofar.failures, ...tasks.filter((task) => task.open.length === 0)],
      };
    }
    for (const task of missed) {
      task.open.shift();
      task.lastTry = after;
    }
  }
}

/** Only the gate calls this: a plan that has not passed it must not be written. */
export function planDraft(
  snapshot: Snapshot,
  draft: Draft,
  journal: JournalState,
  scopeOf: (change: Change) => Scope = () => draft.scope,
): Plan {
  const { target, site, setup, standIns } = snapshot;
  let plan: Plan = { changes: [], files: [], after: { target, site, setup, standIns }, ways: new Map(), failures: [] };
  for (const kinds of STAGES) {
    const staged = draft.changes.filter(({ kind }) => kinds.includes(kind));
    for (const [scope, changes] of groupedBy(staged, scopeOf)) {
      plan = planStage(snapshot, plan, { ...draft, scope, changes }, journal);
    }
  }
  const exported = { ...snapshot, ...plan.after };
  for (const change of draft.changes) {
    if (
      change.kind === 'entry' &&
      change.action === 'copy' &&
      !plan.failures.some((failure) => failure.change === change)
    ) {
      const changes = change.off.map((name): Change => ({ kind: 'tool', server: change.name, name, enabled: false }));
      plan = planStage(snapshot, plan, { ...draft, scope: change.scope, changes }, journal);
    }
    const agent = change.kind === 'agent' && change.takeOut && agentFor(change, exported, draft.scope);
    if (typeof agent === 'object') plan = planStage(snapshot, plan, { ...draft, ...agent.takeOut }, journal);
  }
  return { ...plan, files: withCompanions(snapshot, plan.files, journal.marks) };
}
