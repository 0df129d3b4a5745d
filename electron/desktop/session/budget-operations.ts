import type { Argument, Operations, VariedRun, View } from '../../../shared/ipc.ts';
import { TareError } from '../../base/errors.ts';
import type { Engine, PricedReading } from '../../engine/read/engine.ts';
import { profileEdit, renamingEdits } from '../../engine/stores/profiles.ts';
import { loadingChoices } from '../../engine/write/loading-choices.ts';
import type { HeldBudget } from '../../features/budget/budgets.ts';
import { saveOwn } from '../../features/budget/save.ts';
import { saveOwnBudgets } from '../../features/budget/save-own-budgets.ts';
import { vary } from '../../features/measure/vary.ts';
import { secretsIn } from '../../mcp/protocol/launch-secrets.ts';
import type { Jobs } from './jobs.ts';

/** What the window's session lends to these operations. */
export interface SessionParts {
  engine(): Engine;
  current(): Promise<PricedReading>;
  /** The team's budget, where it is for the open client and the person has none of their own. */
  leadingTeamBudget(): HeldBudget | null;
  refresh(): Promise<View>;
  jobs: Jobs;
}

export type BudgetOperations = Operations<
  | 'setPreferences'
  | 'setOwnBudgets'
  | 'previewShare'
  | 'shareBudget'
  | 'saveProfile'
  | 'deleteProfile'
  | 'renameProfile'
  | 'getLoadingChoices'
  | 'varyServer'
  | 'dismissUpdate'
>;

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
  return vary(engine, variation);
}

const sharing = (): Promise<typeof import('../../features/budget/share.ts')> =>
  import('../../features/budget/share.ts');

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
        if (budget !== undefined) await saveOwnBudgets(engine(), target, { here: budget });
        if (Object.keys(changed).length === 0) return;
        await engine().settings.update((settings) => ({
          ...settings,
          preferences: { ...settings.preferences, [project]: { ...settings.preferences?.[project], ...changed } },
        }));
      }),
    setOwnBudgets: (changed) => then(({ target }) => saveOwnBudgets(engine(), target, changed)),
    previewShare: async ({ budget }) => (await sharing()).previewShare(engine(), await current(), budget),
    shareBudget: ({ budget }) => then(async (priced) => (await sharing()).shareBudget(engine(), priced, budget)),
    saveProfile: writeProfile,
    deleteProfile: writeProfile,
    renameProfile: (names) =>
      then(({ target }) => {
        const summary = `Renamed the ${names.shared ? "team's " : ''}profile ${names.name} to ${names.to}`;
        return saveOwn(engine(), target, (site) => renamingEdits(site, names), false, summary);
      }),
    getLoadingChoices: async ({ draft }) => loadingChoices(engine(), await current(), draft),
    varyServer: async (argument) => {
      const signal = jobs.start('varyServer');
      return varyServer(engine(), await current(), argument, signal);
    },
    dismissUpdate: ({ server }) => then((priced) => engine().updates.dismiss(priced, server)),
  };
}
