import type { TotalName } from '../../../shared/budget/budget.ts';
import { apportioned, type Proposal, type ProvenFit } from '../../../shared/budget/fit.ts';
import { NEED, needOf } from '../../../shared/budget/fit-units.ts';
import { callsOf } from '../../../shared/budget/usage.ts';
import type { Draft } from '../../../shared/changes/draft.ts';
import { serverIn } from '../../../shared/changes/kind.ts';
import { formatList, formatTokens } from '../../../shared/inventory/format.ts';
import type { Inventory, Tool } from '../../../shared/inventory/inventory.ts';
import { toolsOf } from '../../../shared/inventory/tool-index.ts';
import { changeFor, type SlimOffer } from '../../../shared/slim.ts';
import type { Engine, PricedReading } from '../../engine/read/engine.ts';
import { draftWith } from '../../engine/write/figure.ts';
import { fitBySwitches, type Goal } from './fit-switches.ts';
import { withoutMoot } from './losses.ts';
import { type TrialOptions, type Trials, trialsOn } from './trials.ts';

export interface FitOptions extends TrialOptions {
  limit: number;
  total: TotalName;
  builtins?: boolean;
  /** Ids of tools and items, beside those that are marked Keep. */
  keep?: readonly string[];
  /** The modes that pay on top of the draft. Only a budget for the whole request asks for them. */
  slim?(): Promise<readonly SlimOffer[]>;
}

/** An unused server goes whole instead, unless it is kept. */
function slimProposals({ inventory, usage }: Trials, offers: readonly SlimOffer[], { keep }: Goal): Proposal[] {
  const stays = (tools: readonly Tool[]): boolean =>
    tools.some(({ id }) => keep.has(id)) || needOf(tools, usage).need >= NEED.unknown;
  return offers
    .filter(({ server }) => serverIn(inventory, server)?.starts)
    .filter(({ server }) => stays(toolsOf(inventory, server)))
    .map((offer) => ({
      change: changeFor(offer),
      saves: offer.saves,
      calls: usage.here && callsOf(usage.here, toolsOf(inventory, offer.server)),
      reason: 'its tools keep their names, in fewer words',
    }));
}

/** A server that has to go after all needs no Slim. */
async function joinedFit(trials: Trials, first: ProvenFit, slimming: Proposal[], rest: ProvenFit): Promise<ProvenFit> {
  const { before, evidence } = first;
  if (!rest.met) return { ...rest, before, evidence, after: Math.min(first.after, rest.after) };
  const all = [...apportioned(slimming, before - rest.before), ...rest.proposals];
  const changes = withoutMoot(
    trials,
    all.map(({ change }) => change),
  );
  if (changes.length === all.length) return { ...rest, before, evidence, proposals: all };
  const after = (await trials.run(changes)).after.request;
  if (after > rest.after) return { ...rest, before, evidence, proposals: all };
  // What Slim would have saved on such a server is its switch's saving.
  const spared = new Map(
    all.filter(({ change }) => !changes.includes(change)).map((own) => [own.change.name, own.saves]),
  );
  const proposals = all
    .filter(({ change }) => changes.includes(change))
    .map((own) =>
      own.change.kind === 'server' ? { ...own, saves: own.saves + (spared.get(own.change.name) ?? 0) } : own,
    );
  return { ...rest, before, evidence, after, proposals: apportioned(proposals, before - after) };
}

function noteOnFiles({ items }: Inventory): string[] {
  const files = items
    .filter(({ kind, upfront }) => kind === 'instructions' && upfront)
    .sort((one, other) => (other.upfront ?? 0) - (one.upfront ?? 0))
    .map(({ name, upfront }) => `${name} (${formatTokens(upfront)})`);
  return files.length > 0 ? [`Fit drops no instruction file. Shorten or switch off: ${formatList(files)}.`] : [];
}

/** The changes that get a draft under a limit and lose least, or how near it can get. */
export async function fitDraft(
  engine: Engine,
  priced: PricedReading,
  draft: Draft,
  { limit, total, builtins = false, keep: alsoKept = [], slim, borrows = {}, ...others }: FitOptions,
): Promise<ProvenFit> {
  const options = { ...others, borrows };
  const trials = await trialsOn(engine, priced, draft, options);
  const goal: Goal = { limit, total, builtins, keep: new Set([...trials.keep, ...alsoKept]) };
  const { losesNothing, ...first } = await fitBySwitches(trials, draft, goal);
  if (total !== 'request' || losesNothing) return first;

  const withSlim = async (slimming: Proposal[]): Promise<ProvenFit> => {
    const slimmed = draftWith(
      draft,
      slimming.map(({ change }) => change),
    );
    const { losesNothing: _, ...rest } = await fitBySwitches(
      await trialsOn(engine, priced, slimmed, options),
      slimmed,
      goal,
    );
    const pays = rest.before < first.before && (rest.met || !first.met);
    return pays ? joinedFit(trials, first, slimming, rest) : first;
  };
  const slimming = slimProposals(trials, (await slim?.()) ?? [], goal);
  const fit = slimming.length > 0 ? await withSlim(slimming) : first;
  return fit.met ? fit : { ...fit, notes: [...fit.notes, ...noteOnFiles(trials.inventory)] };
}
