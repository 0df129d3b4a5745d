// The part of `tare check` that `--base` adds.
import { countsLoaded } from '../../../shared/budget/budget.ts';
import type { Environment } from '../../base/environment.ts';
import { type Comparison, compareWith, growthOf, openBase } from '../../features/budget/comparison.ts';
import { totalsJson } from '../../features/report/json.ts';
import type { BudgetOptions } from '../common/budgeting.ts';
import type { Checked, Checking } from '../common/checking.ts';
import { engineFor, wishesOf } from '../common/context.ts';
import { blockLines } from '../lines/blocks.ts';
import { commonBlocks, differenceBlocks, since } from '../lines/comparison-blocks.ts';
import type { Line } from '../terminal/style.ts';

export interface BaseReport {
  comparison: Comparison;
  lines(): Line[];
  /** The keys that one client's JSON gains. */
  json(checked: Checked): object;
}

function jsonOf(
  { name, commit, clients, terms, problems, untracked }: Comparison,
  { figures, budgeting }: Checked,
): object {
  const compared = clients.find(({ head }) => head === figures);
  if (!compared) return {};
  const { inventory, unmeasured } = compared.base;
  const total = budgeting?.budget.total;
  return {
    base: {
      revision: name,
      commit,
      totals: totalsJson(inventory, compared.totals),
      growth: growthOf(compared, total ?? 'request'),
      unmeasured: unmeasured.map((server) => server.name),
      outdated: compared.outdated,
      problems,
      untracked,
    },
    changes: compared.differences.map(({ by, ...named }) => ({
      ...named,
      tokens: by?.[total && countsLoaded(total) ? 'loaded' : 'upfront'] ?? null,
      upfront: by?.upfront ?? null,
      loaded: by?.loaded ?? null,
    })),
    teamChanges: terms,
  };
}

function linesOf(comparison: Comparison, clients: Checking['clients']): Line[] {
  const sections = comparison.clients.flatMap((compared, at) => [
    { heading: [`${compared.head.inventory.client.title}, `, ...since(comparison)] },
    ...differenceBlocks(compared, clients[at]?.budgeting?.budget.total),
  ]);
  return [...sections, ...commonBlocks(comparison)].flatMap(blockLines);
}

/** The revision is found at once, so that no server is started for nothing. It is read once the clients are checked. */
export async function openComparison(
  environment: Environment,
  options: BudgetOptions,
  name: string,
): Promise<(clients: Checking['clients']) => Promise<BaseReport>> {
  const engine = await engineFor(environment, options);
  const base = openBase(engine.siteOf(wishesOf(engine, options).project), name);
  return async (clients) => {
    const heads = clients.map(({ figures }) => figures);
    const comparison = await compareWith(clients[0].context.engine, base, heads, options.maxAge);
    return { comparison, lines: () => linesOf(comparison, clients), json: (checked) => jsonOf(comparison, checked) };
  };
}
