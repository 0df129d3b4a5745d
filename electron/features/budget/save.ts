import { maskSecrets } from '../../../shared/base/secrets.ts';
import type { Budget } from '../../../shared/budget/budget.ts';
import { unsoundness } from '../../../shared/budget/budget.ts';
import type { FileDiff } from '../../../shared/changes/draft.ts';
import { TareError } from '../../base/errors.ts';
import type { FileEdit, Site } from '../../clients/kit/client.ts';
import { exposureIn } from '../../engine/gate/secrets.ts';
import { planFiles } from '../../engine/plan/plan-files.ts';
import type { Engine } from '../../engine/read/engine.ts';
import type { Target } from '../../engine/read/target.ts';
import { OWN_SEED, placeOfClient, readTeamFile, teamClientOf } from '../../engine/stores/team-file.ts';
import { assertProjectStands, commitEntry, commitFiles, untilFresh } from '../../engine/write/record.ts';
import { reviewFile } from '../../engine/write/review.ts';
import { isJsonEdit, keyOf } from '../../files/edits/edits.ts';
import { type PlannedFile, writeObstacle } from '../../files/planned-file.ts';
import type { Figures } from './measurement.ts';

/** These files hold names and counts, so a secret can only be part of a name. */
function exposureOf(files: PlannedFile[]): string | undefined {
  const cause = files.map((file) => exposureIn(file, { secrets: [], names: [] })).find(Boolean);
  return cause && `${cause} Rename the server or profile that holds it.`;
}

function summaryOf(edits: readonly FileEdit[]): string {
  const [edit] = edits;
  if (!edit || !isJsonEdit(edit) || edit.path[0] !== 'profiles') return "Saved the team's budget";
  return `${edit.op === 'delete' ? 'Deleted' : 'Saved'} the ${edit.reachesTeam ? "team's " : ''}profile ${edit.path[1]}`;
}

/** Writes to `.tare.json`, the profiles or the settings as carefully as to a config, and as an entry of the journal. */
export function saveOwn(
  engine: Engine,
  { client, version, project }: Target,
  editsFor: (site: Site) => FileEdit[],
  dryRun = false,
  summary?: string,
): Promise<FileDiff[]> {
  const { journal } = engine;
  const attempt = async (): Promise<FileDiff[]> => {
    assertProjectStands(project);
    const site = engine.siteOf(project);
    const edits = editsFor(site);
    // No client's config rests on this write, so a damaged journal costs only its undo.
    const state = journal.readIfSound();
    const planned = planFiles({ site }, [], edits, state?.marks ?? {});
    const obstacle = planned.map(({ path }) => writeObstacle(path, site.files)).find(Boolean) ?? exposureOf(planned);
    if (obstacle) throw new TareError('refused', obstacle);
    const files = planned.map((file) => reviewFile(file, maskSecrets));
    const shown = files.map((file) => file.shown);
    if (dryRun || files.length === 0) return shown;
    // Each key that was asked for, also one that already stood so.
    const topics = edits.map((edit) => ({ setting: keyOf([edit.file, isJsonEdit(edit) && edit.path]), project: null }));
    const head = { client: client.id, project, summary: summary ?? summaryOf(edits) };
    if (state) await commitEntry(engine, state, files, { ...head, about: { version, projects: [], topics } });
    else await commitFiles(engine, planned, undefined);
    return shown;
  };
  return journal.exclusively(() => untilFresh(attempt));
}

/** The budget, all that its verdict depends on, and the counts of each server that has some. */
export function budgetEdits(site: Site, figures: Figures & { budget?: Budget }): FileEdit[] {
  const { budget, inventory, scopes, counts, seenCounts } = figures;
  const unsound = budget && unsoundness(budget);
  if (unsound) throw new TareError('usage', unsound);
  const { client, session, model, counter } = inventory;
  const team = readTeamFile(site);
  const [at, earlier] = [placeOfClient(team, client.id), teamClientOf(team, client.id)?.snapshot ?? []];
  const seen = seenCounts();
  const values = {
    budget: budget?.unit === 'percent' ? `${budget.amount}%` : budget?.amount,
    total: budget?.total,
    ...(at.length === 0 && { client: client.id }),
    clientVersion: client.version,
    session,
    model: model.id ?? undefined,
    counter: counter.id,
    window: model.window ?? undefined,
    scopes,
    snapshot: counts(earlier),
    seen: seen.length > 0 ? seen : undefined,
  };
  return Object.entries(values).map(([key, value]): FileEdit => {
    const place = { file: team.file, path: [...at, key], seed: OWN_SEED, reachesTeam: true };
    return value === undefined ? { ...place, op: 'delete' } : { ...place, op: 'put', value };
  });
}
