import type { OwnBudgets } from '../../../shared/budget/budget.ts';
import type { Argument, Operations, Reply, VariedRun, View } from '../../../shared/ipc.ts';
import { TareError } from '../../base/errors.ts';
import type { FileEdit, Site } from '../../clients/kit/client.ts';
import type { Engine, PricedReading } from '../../engine/read/engine.ts';
import { profileEdit, renamingEdits } from '../../engine/stores/profiles.ts';
import { secretsIn } from '../../mcp/protocol/launch-secrets.ts';
import type { SessionParts } from './session-parts.ts';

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
  const { vary } = await import('../../features/measure/vary.ts');
  return vary(engine, variation);
}

const sharing = (): Promise<typeof import('../../features/budget/share.ts')> =>
  import('../../features/budget/share.ts');

export function budgetOperations({ engine, current, refresh, jobs }: SessionParts): BudgetOperations {
  const then = async (work: (priced: PricedReading) => unknown): Promise<View> => {
    await work(await current());
    return refresh();
  };
  const save = (editsFor: (site: Site) => FileEdit[], summary?: string): Promise<View> =>
    then(async ({ target }) => {
      const { saveOwn } = await import('../../features/budget/save.ts');
      await saveOwn(engine(), target, editsFor, false, summary);
    });
  const writeProfile = (profile: Parameters<typeof profileEdit>[1]): Promise<View> =>
    save((site) => [profileEdit(site, profile)]);
  const saveBudgets = async ({ target }: PricedReading, changed: Partial<OwnBudgets>): Promise<void> => {
    const { saveOwnBudgets } = await import('../../features/budget/save-own-budgets.ts');
    await saveOwnBudgets(engine(), target, changed);
  };
  return {
    setPreferences: ({ budget, ...changed }) =>
      then(async (priced) => {
        const { project } = priced.target;
        if (budget !== undefined) await saveBudgets(priced, { here: budget });
        if (Object.keys(changed).length === 0) return;
        await engine().settings.update((settings) => ({
          ...settings,
          preferences: { ...settings.preferences, [project]: { ...settings.preferences?.[project], ...changed } },
        }));
      }),
    setOwnBudgets: (changed) => then((priced) => saveBudgets(priced, changed)),
    previewShare: async ({ budget }) => (await sharing()).previewShare(engine(), await current(), budget),
    shareBudget: ({ budget }) => then(async (priced) => (await sharing()).shareBudget(engine(), priced, budget)),
    saveProfile: writeProfile,
    deleteProfile: writeProfile,
    renameProfile: (names) =>
      save(
        (site) => renamingEdits(site, names),
        `Renamed the ${names.shared ? "team's " : ''}profile ${names.name} to ${names.to}`,
      ),
    async getLoadingChoices({ draft }): Promise<Reply<'getLoadingChoices'>> {
      const { loadingChoices } = await import('../../engine/write/loading-choices.ts');
      return loadingChoices(engine(), await current(), draft);
    },
    varyServer: async (argument) => {
      const signal = jobs.start('varyServer');
      return varyServer(engine(), await current(), argument, signal);
    },
    dismissUpdate: ({ server }) => then((priced) => engine().updates.dismiss(priced, server)),
  };
}
