import type { Argument, Operations, VariedRun, View } from '../../../shared/ipc.ts';
import { TareError } from '../../base/errors.ts';
import type { Site } from '../../clients/kit/client.ts';
import type { Engine, PricedReading } from '../../engine/read/engine.ts';
import { exportsOf, ownProfiles, profileEdit, teamProfiles } from '../../engine/stores/profiles.ts';
import { preferencesIn } from '../../engine/stores/settings.ts';
import { basisOf, readTeamFile } from '../../engine/stores/team-file.ts';
import { loadingChoices } from '../../engine/write/loading-choices.ts';
import { asTeamBudget } from '../../features/budget/budgets.ts';
import { measure } from '../../features/budget/measurement.ts';
import { budgetEdits, saveOwn, saveOwnBudget } from '../../features/budget/save.ts';
import { vary } from '../../features/measure/vary.ts';
import { secretsIn } from '../../mcp/protocol/launch-secrets.ts';
import type { Jobs } from './jobs.ts';

/** What the window's session lends to these operations. */
export interface SessionParts {
  engine(): Engine;
  current(): Promise<PricedReading>;
  refresh(): Promise<View>;
  jobs: Jobs;
}

export type BudgetOperations = Operations<
  | 'setPreferences'
  | 'shareBudget'
  | 'saveProfile'
  | 'deleteProfile'
  | 'getLoadingChoices'
  | 'varyServer'
  | 'dismissUpdate'
>;

/** A broken file costs the window only what is in that file. */
export function budgetView(site: Site): Pick<View, 'teamBudget' | 'profiles' | 'fileErrors'> {
  const fileErrors: string[] = [];
  const unlessBroken = <Value>(read: () => Value): Value | undefined => {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof TareError)) throw error;
      fileErrors.push(error.message);
      return undefined;
    }
  };
  const team = unlessBroken(() => readTeamFile(site));
  const profiles = [unlessBroken(() => ownProfiles(site)), team && unlessBroken(() => teamProfiles(team))].flatMap(
    (list) => list ?? [],
  );
  return {
    teamBudget: team?.budget ? { budget: team.budget, basis: basisOf(team), file: team.file } : null,
    profiles: profiles.map((named) => ({ ...named, exports: exportsOf(site, named.name) })),
    fileErrors,
  };
}

async function varyServer(
  engine: Engine,
  { setup, inventory }: PricedReading,
  { server, variable, values }: Argument<'varyServer'>,
  signal: AbortSignal,
): Promise<VariedRun[]> {
  const entry = setup.servers.find(({ name }) => name === server);
  if (entry?.launch.transport !== 'stdio')
    throw new TareError('usage', `${server} is not a local program, so it takes no variables.`);
  if (inventory.servers.some(({ name, untrusted }) => name === server && untrusted)) {
    throw new TareError(
      'refused',
      `This project decides what ${server} runs. Connect it first, and say that you trust it.`,
    );
  }
  const envs = values.map((value) => ({ [variable]: value }));
  const variation = {
    launch: entry.launch,
    reach: entry.reach,
    handshake: setup.handshake,
    envs,
    counter: inventory.counter.id,
    secrets: secretsIn(entry),
    signal,
  };
  return (await vary(engine, variation)).runs;
}

export function budgetOperations({ engine, current, refresh, jobs }: SessionParts): BudgetOperations {
  const then = async (work: (priced: PricedReading) => unknown): Promise<View> => {
    await work(await current());
    return refresh();
  };
  const writeProfile = (profile: Parameters<typeof profileEdit>[1]): Promise<View> =>
    then(({ target }) => saveOwn(engine(), target, (site) => [profileEdit(site, profile)]));
  return {
    setPreferences: ({ budget, ...changed }) =>
      then(async ({ target }) => {
        const { project } = target;
        if (budget !== undefined) await saveOwnBudget(engine(), target, budget);
        if (Object.keys(changed).length === 0) return;
        await engine().settings.update((settings) => ({
          ...settings,
          preferences: { ...settings.preferences, [project]: { ...settings.preferences?.[project], ...changed } },
        }));
      }),
    shareBudget: () =>
      then(async (priced) => {
        const { target, site } = priced;
        const team = readTeamFile(site);
        const budget = preferencesIn(engine().settings.read(), target.project).budget ?? team.budget;
        if (!budget) throw new TareError('usage', 'Set a budget first.');
        const shared = await measure(engine(), asTeamBudget(budget, priced, team));
        await saveOwn(engine(), target, (fresh) => budgetEdits(fresh, shared));
      }),
    saveProfile: writeProfile,
    deleteProfile: writeProfile,
    getLoadingChoices: async ({ draft }) => loadingChoices(engine(), await current(), draft),
    varyServer: async (argument) => {
      const signal = jobs.start('varyServer');
      return varyServer(engine(), await current(), argument, signal);
    },
    dismissUpdate: ({ server }) => then((priced) => engine().updates.dismiss(priced, server)),
  };
}
