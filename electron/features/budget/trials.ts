// What Fit and advice share: trying changes on top of a draft, and the evidence of what is in use.
import { setImmediate } from 'node:timers/promises';
import type { UsageReport } from '../../../shared/budget/usage.ts';
import type { Change } from '../../../shared/changes/change.ts';
import { CONSENTS, type Draft } from '../../../shared/changes/draft.ts';
import type { Figure } from '../../../shared/changes/figure.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import type { Engine, PricedReading } from '../../engine/read/engine.ts';
import { toolUseIn } from '../../engine/read/tool-use.ts';
import { usageOf } from '../../engine/read/usage-watch.ts';
import { preferencesIn } from '../../engine/stores/settings.ts';
import { draftWith, figureBetween, foresee } from '../../engine/write/figure.ts';
import { sideOf } from '../../engine/write/side.ts';
import { borrowedUsage } from './borrowed-usage.ts';

export interface TrialOptions {
  /** By default it is read now. */
  history?: UsageReport;
  /** With no history in this client, the other clients' stand in, over so many days. */
  borrows?: { days?: number };
  /** What the budget sees of some planned files. By default, every scope. */
  measure?(planned: PricedReading): Promise<Inventory>;
}

export interface Trial extends Figure {
  inventory: Inventory;
  /** Those that no consent would let through. */
  blocked: Change[];
}

export interface Trials {
  /** With the draft made. */
  inventory: Inventory;
  usage: UsageReport;
  /** Ids of the tools and items that are marked Keep. */
  keep: string[];
  /** The engine's figure for these changes on top of the draft. */
  run(changes: readonly Change[]): Promise<Trial>;
}

/** `priced` has every scope, so that no plan overlooks a rule. */
export async function trialsOn(
  engine: Engine,
  priced: PricedReading,
  draft: Draft,
  { history, borrows, measure = async ({ inventory }): Promise<Inventory> => inventory }: TrialOptions,
): Promise<Trials> {
  const drafted = (await foresee(engine, priced, draft)).priced;
  const before = sideOf(await measure(drafted));
  const calls = history ?? (await usageOf(engine.environment, priced.target));
  const seen = { ...drafted, inventory: before.inventory };
  const hasNone = !calls.everywhere && calls.warnings.length === 0;
  const usage = (borrows && hasNone && (await borrowedUsage(engine, seen, borrows.days))) || toolUseIn(calls, seen);

  const planned = async (changes: readonly Change[], consents: Draft['consents']): ReturnType<typeof foresee> => {
    const foreseen = await foresee(engine, priced, draftWith({ ...draft, consents }, changes));
    const own = new Set(changes);
    return { ...foreseen, blocked: foreseen.blocked.filter((change) => own.has(change)) };
  };
  return {
    inventory: before.inventory,
    // A change for all projects must not go by this project's calls alone.
    usage: draft.scope === 'user' ? { ...usage, here: usage.everywhere } : usage,
    keep: preferencesIn(engine.settings.read(), priced.target.project).keep,
    async run(changes): Promise<Trial> {
      // The window's other requests must not wait for every trial.
      await setImmediate();
      const plain = await planned(changes, draft.consents);
      // What only needs a consent is still worth proposing: the review asks for it.
      const { priced: after, blocked } = plain.blocked.length === 0 ? plain : await planned(changes, [...CONSENTS]);
      const inventory = await measure(after);
      return { ...figureBetween(changes, before, sideOf(inventory)), inventory, blocked };
    },
  };
}
