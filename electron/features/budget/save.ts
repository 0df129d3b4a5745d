import { maskSecrets } from '../../../shared/base/secrets.ts';
import type { Budget } from '../../../shared/budget/budget.ts';
import type { FileDiff } from '../../../shared/changes/draft.ts';
import { TareError } from '../../base/errors.ts';
import type { FileEdit, Site } from '../../clients/kit/client.ts';
import { exposureIn } from '../../engine/gate/secrets.ts';
import { planFiles } from '../../engine/plan/plan-files.ts';
import { basisFor, snapshotOf } from '../../engine/read/committed-counts.ts';
import type { Engine, PricedReading } from '../../engine/read/engine.ts';
import { OWN_SEED, readTeamFile } from '../../engine/stores/team-file.ts';
import { untilFresh } from '../../engine/write/apply.ts';
import { reviewFile } from '../../engine/write/review.ts';
import { type PlannedFile, writeObstacle, writeOf } from '../../files/planned-file.ts';
import { isComplete, takenAt } from './status.ts';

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
    // Its ownership records only let a file go again with its last key, so a damaged journal is passed over.
    const state = journal.readIfSound();
    const files = planFiles({ site }, [], edits, state?.marks ?? {});
    const obstacle = files.map(({ path }) => writeObstacle(path, site.files)).find(Boolean) ?? exposureOf(files);
    if (obstacle) throw new TareError('refused', obstacle);
    const marks = { ...state?.marks, ...Object.fromEntries(files.map((file) => [file.realPath, file.ownership])) };
    if (!dryRun) await journal.commit(files.map(writeOf), state && { ...state, marks });
    return files.map((file) => reviewFile(file, maskSecrets).shown);
  };
  return journal.exclusively(() => untilFresh(attempt));
}

/** The budget, all that its verdict depends on, and the counts of each server that has some. */
export function budgetEdits(site: Site, priced: PricedReading, budget: Budget): FileEdit[] {
  const { client, session, model, counter, servers, tools } = priced.inventory;
  const { file, snapshot: earlier = [] } = readTeamFile(site);
  const values = {
    budget: budget.unit === 'percent' ? `${budget.amount}%` : budget.amount,
    total: budget.total,
    client: client.id,
    clientVersion: client.version,
    session,
    model: model.id ?? undefined,
    counter: counter.id,
    window: model.window ?? undefined,
    scopes: priced.target.scopes,
    snapshot: servers.flatMap((server) => {
      const { name, measuredAt, fromSnapshot } = server;
      const kept = earlier.filter((counts) => counts.name === name);
      const isEndless = tools.some(
        (tool) => tool.server === name && tool.enabled && priced.details.get(tool.id)?.endless,
      );
      if (measuredAt === null || fromSnapshot || isEndless || !isComplete(priced, name)) return kept;
      const newer = kept.find((counts) => counts.basis === basisFor(priced, name) && takenAt(counts) > measuredAt);
      return [newer ?? snapshotOf(priced, server)];
    }),
  };
  return Object.entries(values).map(([key, value]): FileEdit => {
    const place = { file, path: [key], seed: OWN_SEED, reachesTeam: true };
    return value === undefined ? { ...place, op: 'delete' } : { ...place, op: 'put', value };
  });
}
