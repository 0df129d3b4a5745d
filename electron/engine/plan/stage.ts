import { once } from '../../../shared/base/once.ts';
import { type Change, isSwitch } from '../../../shared/changes/change.ts';
import type { Draft } from '../../../shared/changes/draft.ts';
import { memoized } from '../../base/collections.ts';
import type { CandidateEdit, EditContext, FileEdit, Setup } from '../../clients/kit/client.ts';
import { realPathOf } from '../../files/config-files.ts';
import { isJsonEdit } from '../../files/edits/edits.ts';
import { OwnershipList } from '../../files/edits/ownership-list.ts';
import type { JournalState } from '../../files/journal.ts';
import { type PlannedFile, writeObstacle } from '../../files/planned-file.ts';
import type { Planning } from '../changes/handler.ts';
import { handlerOf } from '../changes/handlers.ts';
import type { PricedReading, Reading } from '../read/engine.ts';
import { hasListIn } from '../read/new-tools.ts';
import { obstacleAt, planFiles } from './plan-files.ts';
import { underPolicy } from './policy.ts';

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
  /** A project with the planned files, read back through the client's own reader. */
  after(before: Reading): Reading;
  /** The candidate taken for each change that is made. */
  candidates: ReadonlyMap<Change, CandidateEdit>;
  failures: Failure[];
}

export const readingWith = (files: readonly PlannedFile[]): Plan['after'] =>
  once(({ target, site: saved, readAt, standIns }) => {
    const site = { ...saved, files: saved.files.again(files) };
    return { target, site, readAt, standIns, setup: readAt(site) };
  });

function planningOf(priced: PricedReading, sofar: Plan, draft: Draft, { marks }: JournalState): Planning {
  const { inventory } = priced;
  const reading = { ...priced, ...sofar.after(priced) };
  const context: EditContext = {
    scope: draft.scope,
    byDefault: draft.byDefault,
    changes: draft.changes.filter(isSwitch),
    items: draft.changes.filter((change) => change.kind === 'item'),
    tools: inventory.tools,
    unlisted: inventory.servers.filter(({ measuredAt }) => measuredAt === null).map(({ name }) => name),
    refusesNewTools: (server) => hasListIn(reading, draft.scope, server),
    ownershipOf: memoized((file: string) => {
      const real = realPathOf(file);
      return new OwnershipList(sofar.files.find(({ realPath }) => realPath === real)?.ownership ?? marks[real]);
    }),
  };
  return { reading, context, editor: reading.setup.editor(context) };
}

/** For one project and scope: tries each change's candidates in order, all changes at once, until the files read back as asked. */
export function planStage(priced: PricedReading, sofar: Plan, draft: Draft, journal: JournalState): Plan {
  const planning = planningOf(priced, sofar, draft, journal);
  const obstacleOf = memoized((file: string) => obstacleAt(priced, file));
  const obstacleTo = (edit: FileEdit): string | undefined =>
    isJsonEdit(edit) ? obstacleOf(edit.file) : writeObstacle(edit.file, priced.site.files);
  const obstacleIn = (candidate: CandidateEdit): string | undefined => candidate.edits.map(obstacleTo).find(Boolean);
  const consented = (candidate: CandidateEdit): boolean =>
    (candidate.needs ?? []).every((consent) => draft.consents.includes(consent));
  const hasScope = priced.setup.scopes.some(({ scope }) => scope === draft.scope);
  const tasks = draft.changes.map((change) => {
    const found = hasScope
      ? handlerOf(change).candidates(change, planning)
      : `this client has no ${draft.scope} scope here.`;
    const candidates = typeof found === 'string' ? [] : underPolicy(found, planning);
    return {
      change,
      open: candidates.filter((candidate) => consented(candidate) && !obstacleIn(candidate)),
      obstacle: typeof found === 'string' ? found : candidates.filter(consented).map(obstacleIn).find(Boolean),
      withheld: candidates.filter((candidate) => !consented(candidate)),
      lastTry: planning.reading.setup,
    };
  });

  for (;;) {
    const taken = tasks.flatMap(({ change, open: [candidate] }) => (candidate ? [[change, candidate] as const] : []));
    const edits = taken.flatMap(([, candidate]) => candidate.edits);
    const files = planFiles(priced, sofar.files, edits, journal.marks);
    const after = readingWith(files);
    const tried = after(priced);
    const missed = tasks.filter(
      ({ change, open: [candidate] }) =>
        candidate &&
        (candidate.flawIn?.(tried) ||
          !(candidate.works?.(tried.setup) ?? handlerOf(change).isMade(change, tried, priced, candidate))),
    );
    if (missed.length === 0) {
      return {
        changes: [...sofar.changes, ...draft.changes],
        files,
        after,
        candidates: new Map([...sofar.candidates, ...taken]),
        failures: [...sofar.failures, ...tasks.filter((task) => task.open.length === 0)],
      };
    }
    for (const task of missed) {
      task.obstacle = task.open.shift()?.flawIn?.(tried) ?? task.obstacle;
      task.lastTry = tried.setup;
    }
  }
}
