import { type Change, type Draft, isSwitch } from '../../../shared/changes/draft.ts';
import type { Scope } from '../../../shared/inventory/inventory.ts';
import { groupedBy, memoized } from '../../base/collections.ts';
import type { CandidateEdit, FileEdit, Setup } from '../../clients/kit/client.ts';
import { realPathOf } from '../../files/config-files.ts';
import { isJsonEdit } from '../../files/edits/edits.ts';
import { OwnershipList } from '../../files/edits/ownership-list.ts';
import type { JournalState } from '../../files/journal.ts';
import { type PlannedFile, writeObstacle } from '../../files/planned-file.ts';
import { agentFor, candidatesIn, isMade } from '../changes/candidates.ts';
import type { PricedReading, Reading } from '../read/engine.ts';
import { obstacleAt, planFiles, withCompanions } from './plan-files.ts';

/** A change that no candidate edit brings about. */
export interface Failure {
  change: Change;
  /** What is wrong with the change itself, or with the file that it would go to. */
  obstacle: string | undefined;
  /** Candidates that need a consent which the draft lacks. */
  withheld: CandidateEdit[];
  /** The files read back after the last try, which show what is in the way. */
  lastTry: Setup;
}

export interface Plan {
  /** The draft's, and those that they bring with them. */
  changes: Change[];
  files: PlannedFile[];
  /** The planned files, read back through the client's own reader. */
  after: Reading;
  /** The candidate taken for each change that is made. */
  candidates: ReadonlyMap<Change, CandidateEdit>;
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

/** Tries each change's candidates in order, all changes at once, until the files read back as asked. */
function planStage(priced: PricedReading, sofar: Plan, draft: Draft, { marks }: JournalState): Plan {
  if (draft.changes.length === 0) return sofar;
  const { target, site, inventory } = priced;
  const current: PricedReading = { ...priced, ...sofar.after };
  const candidatesOf = candidatesIn(current, {
    scope: draft.scope,
    byDefault: draft.byDefault,
    changes: draft.changes.filter(isSwitch),
    tools: inventory.tools,
    unlisted: inventory.servers.filter(({ measuredAt }) => measuredAt === null).map(({ name }) => name),
    ownershipOf: memoized((file: string) => {
      const real = realPathOf(file);
      return new OwnershipList(sofar.files.find(({ realPath }) => realPath === real)?.ownership ?? marks[real]);
    }),
  });
  const obstacleOf = memoized((file: string) => obstacleAt(priced, file));
  const obstacleTo = (edit: FileEdit): string | undefined =>
    isJsonEdit(edit) ? obstacleOf(edit.file) : writeObstacle(edit.file, site.files);
  const obstacleIn = (candidate: CandidateEdit): string | undefined => candidate.edits.map(obstacleTo).find(Boolean);
  const consented = (candidate: CandidateEdit): boolean =>
    (candidate.needs ?? []).every((consent) => draft.consents.includes(consent));
  const tasks = draft.changes.map((change) => {
    const found = candidatesOf(change);
    const candidates = typeof found === 'string' ? [] : found;
    return {
      change,
      open: candidates.filter((candidate) => consented(candidate) && !obstacleIn(candidate)),
      obstacle: typeof found === 'string' ? found : candidates.filter(consented).map(obstacleIn).find(Boolean),
      withheld: candidates.filter((candidate) => !consented(candidate)),
      lastTry: current.setup,
    };
  });

  for (;;) {
    const taken = tasks.flatMap(({ change, open: [candidate] }) => (candidate ? [[change, candidate] as const] : []));
    const files = planFiles(
      priced,
      sofar.files,
      taken.flatMap(([, candidate]) => candidate.edits),
      marks,
    );
    const planned: Reading['site'] = { ...site, files: site.files.again(files) };
    const after = target.client.read(planned, target.version);
    const missed = tasks.filter(
      ({ change, open: [candidate] }) => candidate && !(candidate.works?.(after) ?? isMade(change, after)),
    );
    if (missed.length === 0) {
      return {
        changes: [...sofar.changes, ...draft.changes],
        files,
        after: { ...sofar.after, site: planned, setup: after },
        candidates: new Map([...sofar.candidates, ...taken]),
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
  priced: PricedReading,
  draft: Draft,
  journal: JournalState,
  scopeOf: (change: Change) => Scope = () => draft.scope,
): Plan {
  const { target, site, setup, standIns } = priced;
  let plan: Plan = {
    changes: [],
    files: [],
    after: { target, site, setup, standIns },
    candidates: new Map(),
    failures: [],
  };
  for (const kinds of STAGES) {
    const staged = draft.changes.filter(({ kind }) => kinds.includes(kind));
    for (const [scope, changes] of groupedBy(staged, scopeOf)) {
      plan = planStage(priced, plan, { ...draft, scope, changes }, journal);
    }
  }
  const exported = { ...priced, ...plan.after };
  for (const change of draft.changes) {
    if (
      change.kind === 'entry' &&
      change.action === 'copy' &&
      !plan.failures.some((failure) => failure.change === change)
    ) {
      const changes = change.off.map((name): Change => ({ kind: 'tool', server: change.name, name, enabled: false }));
      plan = planStage(priced, plan, { ...draft, scope: change.scope, changes }, journal);
    }
    const agent = change.kind === 'agent' && change.takeOut && agentFor(change, exported, draft.scope);
    if (typeof agent === 'object') plan = planStage(priced, plan, { ...draft, ...agent.takeOut }, journal);
  }
  return { ...plan, files: withCompanions(priced, plan.files, journal.marks) };
}
