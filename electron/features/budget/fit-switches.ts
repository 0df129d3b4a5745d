// The search proposes, and a fresh reading of the planned files decides.
import { countsLoaded, type TotalName } from '../../../shared/budget/budget.ts';
import {
  apportioned,
  describeEvidence,
  type Proposal,
  type ProvenFit,
  proposeFit,
} from '../../../shared/budget/fit.ts';
import type { FitRequest, FitSwitch } from '../../../shared/budget/fit-units.ts';
import { changeId, serverOf } from '../../../shared/changes/change.ts';
import type { Draft } from '../../../shared/changes/draft.ts';
import { serverIn } from '../../../shared/changes/kind.ts';
import { selectionOf, weighSaved } from '../../../shared/changes/selection.ts';
import { formatList, formatTokens } from '../../../shared/inventory/format.ts';
import { ITEM_KINDS, itemWithId } from '../../../shared/inventory/items.ts';
import { toolsOf, toolWithId } from '../../../shared/inventory/tool-index.ts';
import { groupedBy } from '../../base/collections.ts';
import { interruptibly } from '../../base/watchdog.ts';
import { loses, reachingOthers } from './losses.ts';
import type { Trial, Trials } from './trials.ts';

/** Each trial plans and prices the whole set-up again. */
const MOST = { searches: 12, suspects: 12 };

export type Goal = Omit<FitRequest, 'usage' | 'barred'>;

/** Those that cannot be written, or not where the budget looks. */
function unmadeIn({ inventory, blocked }: Trial, changes: FitSwitch[]): FitSwitch[] {
  const refused = new Set(blocked);
  const isStillOn = (change: FitSwitch): boolean => {
    if (change.kind === 'server') return serverIn(inventory, change.name)?.enabled === true;
    return (change.kind === 'tool' ? toolWithId : itemWithId)(inventory, changeId(change))?.enabled === true;
  };
  return changes.filter((change) => refused.has(change) || isStillOn(change));
}

/** A refusal may name more than is at fault, and seldom ends at one tool, so each server's tools are tried apart. */
async function unwritableLike({ inventory, run }: Trials, unmade: FitSwitch[]): Promise<FitSwitch[]> {
  const found: FitSwitch[] = [];
  for (const [server, own] of groupedBy(unmade, serverOf)) {
    const areTools = server && own.every(({ kind }) => kind === 'tool');
    const siblings = areTools ? toolsOf(inventory, server).filter(({ enabled, fixed }) => enabled && !fixed) : [];
    const changes = areTools
      ? siblings.map(({ name }): FitSwitch => ({ kind: 'tool', server, name, enabled: false }))
      : own;
    const refused = unmadeIn(await run(changes), changes);
    const ids = new Set(refused.map(changeId));
    if (own.some((change) => ids.has(changeId(change)))) found.push(...refused);
  }
  return found.length > 0 ? found : unmade;
}

/** Those without which the request would be no larger, such as a server that only wakes its double. */
async function idleIn({ run }: Trials, trial: Trial, changes: FitSwitch[], total: TotalName): Promise<FitSwitch[]> {
  const others = changes.filter(({ kind }) => kind !== 'item');
  const suspects = others.length <= MOST.suspects ? others : others.filter(({ kind }) => kind === 'server');
  const idle: FitSwitch[] = [];
  for (const suspect of suspects.slice(0, MOST.suspects)) {
    const { after } = await run(changes.filter((change) => change !== suspect));
    const wakesUnknown = trial.after.unknown > after.unknown;
    const saves = after[total] - trial.after[total];
    // In a full catalog, tools may save only together.
    if (wakesUnknown || saves < 0 || (saves === 0 && suspect.kind === 'server')) idle.push(suspect);
  }
  return idle;
}

/** Built-ins that take an item along which is to be kept. */
async function carriersIn(
  trials: Trials,
  trial: Trial,
  changes: FitSwitch[],
  keep: ReadonlySet<string>,
): Promise<FitSwitch[]> {
  const losesKept = (tried: Trial): boolean => loses(trials, tried, ({ id }) => keep.has(id));
  const carriers: FitSwitch[] = [];
  for (const change of losesKept(trial) ? changes : [])
    if (serverOf(change) === null && losesKept(await trials.run([change]))) carriers.push(change);
  return carriers;
}

/** Without each kind of item that saves nothing in truth, as a few subagents whose rules cost more than they do. */
async function pruned({ run }: Trials, proposals: Proposal[], trial: Trial): Promise<[Proposal[], Trial]> {
  let best: [Proposal[], Trial] = [proposals, trial];
  for (const kind of ITEM_KINDS) {
    const rest = best[0].filter(({ change }) => change.kind !== 'item' || change.item !== kind);
    if (rest.length === best[0].length || rest.length === 0) continue;
    const without = await run(rest.map(({ change }) => change));
    if (without.after.request <= best[1].after.request) best = [rest, without];
  }
  return best;
}

function notesOn({ before, after, causes, caveat }: Trial, total: TotalName): string[] {
  const growth = total === 'request' ? 0 : after.upfront - before.upfront;
  const grows = `This meets a budget for loaded tools. Up front, its rules add ${formatTokens(growth)} to every request.`;
  return [...causes, ...(caveat ? [caveat] : []), ...(growth > 0 ? [grows] : [])];
}

function notePassedOver(changes: FitSwitch[], { scope }: Draft): string[] {
  if (changes.length === 0) return [];
  const names = formatList(changes.map(({ name }) => name));
  return [
    `Passed over, as Tare cannot switch them off in the ${scope} scope: ${names}. Switch one off there to see why.`,
  ];
}

/** The switches that get a draft under a limit and lose least, or how near they can get. */
export async function fitBySwitches(
  trials: Trials,
  draft: Draft,
  wish: Goal,
): Promise<ProvenFit & { losesNothing: boolean }> {
  const [{ inventory, usage }, { limit, total, keep }] = [trials, wish];
  const before = weighSaved(inventory).totals[total];
  const common = { before, evidence: describeEvidence(usage), warnings: usage.warnings };
  const passedOver: FitSwitch[] = [];
  const barred = new Set<string>();
  let [goal, nearest] = [limit, before];

  for (let search = 0; search < MOST.searches && before > limit; search += 1) {
    const request = { ...wish, usage, barred, limit: goal };
    const found = await interruptibly(() => proposeFit(inventory, selectionOf(inventory), request));
    const changes = found.proposals.map(({ change }) => change);
    if (changes.length === 0) break;
    const trial = await trials.run(changes);
    const after = trial.after[total];
    // A total of the servers alone leaves out what their rules add to the request.
    const growth = countsLoaded(total) || total === 'request' ? 0 : trial.after.upfront - trial.before.upfront;
    const disappoints = after > found.after || trial.saving === null;
    const unmade = unmadeIn(trial, changes);
    const items = changes.filter(({ kind }) => kind === 'item');
    const unwritable = unmade.length > 0 ? await unwritableLike(trials, unmade) : reachingOthers(trials, trial, items);
    const faulty = unwritable.length > 0 ? unwritable : await carriersIn(trials, trial, changes, keep);
    const useless = faulty.length === 0 && disappoints ? await idleIn(trials, trial, changes, total) : faulty;
    passedOver.push(...unwritable);
    for (const change of useless) barred.add(changeId(change));
    if (useless.length > 0) continue;
    if (after <= limit && growth <= 0) {
      const [proposals, proven] = await pruned(trials, found.proposals, trial);
      return {
        ...common,
        after: proven.after[total],
        met: true,
        losesNothing: found.losesNothing,
        proposals: apportioned(proposals, before - proven.after[total]),
        notes: [...notesOn(proven, total), ...notePassedOver(passedOver, draft)],
      };
    }
    if (growth <= 0) nearest = Math.min(nearest, after);
    if (!found.met) break;
    goal = found.after - Math.max(after - limit, growth);
  }
  const [met, notes] = [nearest <= limit, notePassedOver(passedOver, draft)];
  return { ...common, after: nearest, met, losesNothing: met, proposals: [], notes };
}
