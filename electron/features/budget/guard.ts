// What the start-up hook does. A person waits for it, so it goes by what is cached and starts nothing.
import { DAY_MS } from '../../../shared/budget/usage.ts';
import type { Change } from '../../../shared/changes/change.ts';
import { ANTHROPIC_COUNTER } from '../../../shared/inventory/anthropic-counter.ts';
import { lazy } from '../../base/collections.ts';
import { unlessUnreadable } from '../../clients/kit/history/opening.ts';
import { chooseTarget, type Wishes } from '../../engine/read/choose-target.ts';
import type { Engine, PricedReading } from '../../engine/read/engine.ts';
import type { Target } from '../../engine/read/target.ts';
import { noTeamFile, readTeamFile, type TeamFile, teamClientOf } from '../../engine/stores/team-file.ts';
import { keyOf } from '../../files/edits/edits.ts';
import { budgetsFor } from './budgets.ts';
import { compare, type HeldCheck, recordOf, type Sight } from './guard-findings.ts';
import { lineOf } from './guard-line.ts';
import { partsOf } from './guard-parts.ts';
import { type GuardRecord, readRecord, recordFile, updateRecord } from './guard-record.ts';
import { checkOf, measure } from './measurement.ts';
import { DEFAULT_MAX_AGE_HOURS, withCommittedCounts } from './status.ts';

interface Guarded {
  client: string;
  project: string;
}

interface Look {
  sight: Sight;
  file: string;
  /** The servers that may be started unasked, and whose figures are missing or old. */
  stale: string[];
}

const wishesFor = ({ client, project }: Guarded): Wishes => ({ project, flags: { client, startsNothing: true } });

/** Without the counter that asks over the network, and with the newest release where the client's is not on record. */
const unhurried = (target: Target): Target => ({
  ...target,
  counter: target.counter === ANTHROPIC_COUNTER ? undefined : target.counter,
  silentProgram: undefined,
  rowless: true,
});

export async function readForGuard(engine: Engine, place: Guarded): Promise<PricedReading | null> {
  const target = chooseTarget(engine, wishesFor(place));
  return target && engine.load(unhurried(target));
}

async function checksOf(engine: Engine, open: PricedReading, team: TeamFile): Promise<HeldCheck[]> {
  const { client, project } = open.target;
  // A team's budget for another client says nothing of this session.
  const file = { ...team, clients: team.clients.filter((own) => own === teamClientOf(team, client.id)) };
  const found = unlessUnreadable(() => budgetsFor(engine, wishesFor({ client: client.id, project }), file)) ?? [];
  const checks: HeldCheck[] = [];
  for (const budget of found) {
    const ofTeam = budget.owner === 'team' && budget.target();
    const measured = await measure(engine, { ...budget, target: ofTeam ? unhurried(ofTeam) : open.target }, { open });
    checks.push({ check: checkOf(measured), parts: lazy(() => partsOf(measured.inventory)) });
  }
  return checks;
}

async function lookAt(engine: Engine, open: PricedReading): Promise<Look> {
  const { site, target } = open;
  const team = unlessUnreadable(() => readTeamFile(site)) ?? noTeamFile(site);
  const age = { maxAgeHours: DEFAULT_MAX_AGE_HOURS };
  const { priced, unmeasured } = await withCommittedCounts(
    engine,
    open,
    teamClientOf(team, target.client.id)?.snapshot ?? [],
    age,
  );
  const { counter, model, session, problems } = priced.inventory;
  const file = recordFile(engine.environment.dataDir, target);
  const parts = partsOf(priced.inventory);
  const readsSession = open.setup.items?.some((provider) => provider.readsSession) ?? false;
  const sight = {
    basis: keyOf([counter.id, model.id, session]),
    parts,
    budgets: await checksOf(engine, open, team),
    hasSession:
      !readsSession || readRecord(file)?.hadSession || (await target.client.lastSession?.(site)) !== undefined,
    isBroken: problems.some(({ kind }) => kind === 'broken'),
  };
  return { sight, file, stale: unmeasured.filter(({ untrusted }) => !untrusted).map(({ name }) => name) };
}

async function takeFirstLook(engine: Engine, place: Guarded): Promise<void> {
  try {
    const open = await readForGuard(engine, place);
    if (!open) return;
    const { sight, file } = await lookAt(engine, open);
    await updateRecord(file, () => ({ record: recordOf(sight) }));
  } catch {
    // The hook is installed all the same, and its first session takes this look.
  }
}

/** If what was `written` has installed the hook, the very next session in any project is held against today's request. */
export async function startGuarding(engine: Engine, before: PricedReading, written: readonly Change[]): Promise<void> {
  const isInstalled = written.some((change) => change.kind === 'guard' && change.mode !== 'off');
  if (!isInstalled || before.inventory.guard?.mode !== 'off') return;
  const [client, project] = [before.target.client.id, before.target.project];
  await takeFirstLook(engine, { client, project });
  const { knownProjects } = await import('../../engine/read/known-projects.ts');
  const known = await knownProjects(engine, project).catch(() => []);
  const folders = known.flatMap(({ path, worktrees, trouble }) => (trouble ? [] : [path, ...worktrees]));
  for (const folder of folders.filter((other) => other !== project))
    await takeFirstLook(engine, { client, project: folder });
}

/** A server that fails is tried once a day, and not at every start. */
function dueIn(stale: string[], last: GuardRecord['refresh'], now: number): string[] {
  const isRecent = last !== undefined && Math.abs(now - last.at) < DAY_MS;
  return isRecent && stale.every((name) => last.servers.includes(name)) ? [] : stale;
}

/** The line to show, if any, and with `refreshes` the servers to measure afterwards. */
export async function guardSession(
  engine: Engine,
  open: PricedReading,
  refreshes: boolean,
): Promise<{ line: string | undefined; due: string[] }> {
  const [{ sight, file, stale }, now] = [await lookAt(engine, open), Date.now()];
  const { findings, due } = await updateRecord(file, (earlier) => {
    const { findings, record } = compare(sight, earlier);
    const due = refreshes ? dueIn(stale, record.refresh, now) : [];
    return { findings, due, record: due.length > 0 ? { ...record, refresh: { at: now, servers: due } } : record };
  });
  return { line: lineOf(findings, sight.parts, open.target.client.id), due };
}
