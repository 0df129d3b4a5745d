import type { Budget } from '../../shared/budget.ts';
import type { FileDiff } from '../../shared/draft.ts';
import { maskSecrets } from '../../shared/secrets.ts';
import type { FileEdit, Site } from '../clients/client.ts';
import { untilFresh } from '../engine/apply.ts';
import type { Engine, Snapshot } from '../engine/engine.ts';
import { exposureIn } from '../engine/gate/secrets.ts';
import { planFiles } from '../engine/plan-files.ts';
import { reviewFile } from '../engine/review.ts';
import { TareError } from '../errors.ts';
import type { PlannedFile } from '../files/planned-file.ts';
import { writeObstacle, writeOf } from '../files/planned-file.ts';
import { basisFor, snapshotOf } from './snapshot.ts';
import { isComplete, takenAt } from './standing.ts';
import { OWN_SEED, readTeamFile } from './team-file.ts';

/** These files hold names and counts, so a secret can only be part of a name. */
function exposureOf(files: PlannedFile[]): string | undefined {
  const cause = files.map((file) => exposureIn(file, { secrets: [], names: [] })).find(Boolean);
  return cause && `${cause} Rename the server or profile that holds it.`;
}

/** Writes to `.tare.json` or the profiles as carefully as to a config. It is no change to a client, so History leaves it out. */
export function saveOwn(
  engine: Engine,
  project: string,
  editsFor: (site: Site) => FileEdit[],
  dryRun = false,
): Promise<FileDiff[]> {
  const { journal } = engine;
  const attempt = async (): Promise<FileDiff[]> => {
    const site = engine.siteOf(project);
    const edits = editsFor(site);
    // Its marks only let a file go again with its last key, so a damaged journal is passed over.
    const state = journal.readIfSound();
    const files = planFiles({ site }, [], edits, state?.marks ?? {});
    const obstacle = files.map(({ path }) => writeObstacle(path)).find(Boolean) ?? exposureOf(files);
    if (obstacle) throw new TareError('refused', obstacle);
    const marks = { ...state?.marks, ...Object.fromEntries(files.map((file) => [file.realPath, file.marks])) };
    if (!dryRun) await journal.commit(files.map(writeOf), state && { ...state, marks });
    return files.map((file) => reviewFile(file, maskSecrets).shown);
  };
  return journal.exclusively(() => untilFresh(attempt));
}

/** The budget, all that its verdict depends on, and the counts of each server that has some. */
export function budgetEdits(site: Site, snapshot: Snapshot, budget: Budget): FileEdit[] {
  const { client, model, counter, servers, tools } = snapshot.inventory;
  const { file, snapshot: earlier = [] } = readTeamFile(site);
  const values = {
    budget: budget.unit === 'percent' ? `${budget.amount}%` : budget.amount,
    total: budget.total,
    client: client.id,
    clientVersion: client.version,
    model: model.id ?? undefined,
    counter: counter.id,
    window: model.window ?? undefined,
    scopes: snapshot.target.scopes,
    snapshot: servers.flatMap((server) => {
      const { name, measuredAt, fromSnapshot } = server;
      const kept = earlier.filter((counts) => counts.name === name);
      const isEndless = tools.some(
        (tool) => tool.server === name && tool.enabled && snapshot.details.get(tool.id)?.endless,
      );
      if (measuredAt === null || fromSnapshot || isEndless || !isComplete(snapshot, name)) return kept;
      const newer = kept.find((counts) => counts.basis === basisFor(snapshot, name) && takenAt(counts) > measuredAt);
      return [newer ?? snapshotOf(snapshot, server)];
    }),
  };
  return Object.entries(values).map(([key, value]): FileEdit => {
    const place = { file, path: [key], seed: OWN_SEED, reachesTeam: true };
    return value === undefined ? { ...place, op: 'delete' } : { ...place, op: 'put', value };
  });
}
