// The search proposes, and a fresh reading of the planned files decides.
import { countsLoaded, type TotalName } from '../../../shared/budget/budget.ts';
import { apportioned, describeEvidence, type Fit, type ProvenFit, proposeFit } from '../../../shared/budget/fit.ts';
import { changeId, type Switch, serverOf } from '../../../shared/changes/change.ts';
import type { Draft } from '../../../shared/changes/draft.ts';
import { serverIn } from '../../../shared/changes/kind.ts';
import { selectionOf, weighSaved } from '../../../shared/changes/selection.ts';
import { formatList, formatTokens } from '../../../shared/inventory/format.ts';
import { toolsOf, toolWithId } from '../../../shared/inventory/tool-index.ts';
import { groupedBy } from '../../base/collections.ts';
import { interruptibly } from '../../base/watchdog.ts';
import type { Engine, PricedReading } from '../../engine/read/engine.ts';
import { type Trial, type TrialOptions, type Trials, trialsOn } from './trials.ts';

/** Each trial plans and prices the whole set-up again. */
const MOST = { searches: 12, suspects: 12 };

export interface FitOptions extends TrialOptions {
  limit: number;
  total: TotalName;
  builtins?: boolean;
  /** Tool ids, beside those that are marked Keep. */
  keep?: readonly string[];
}

const changesOf = ({ proposals }: Fit): Switch[] => proposals.map(({ change }) => change);

/** Those that cannot be written, or not where the budget looks. */
function unmadeIn({ inventory, blocked }: Trial, changes: Switch[]): Switch[] {
  const refused = new Set(blocked);
  const isStillOn = (change: Switch): boolean =>
    (change.kind === 'tool' ? toolWithId(inventory, changeId(change)) : serverIn(inventory, change.name))?.enabled ===
    true;
  return changes.filter((change) => refused.has(change) || isStillOn(change));
}

/** A refusal may name more than is at fault, and seldom ends at one tool, so each server's tools are tried apart. */
async function unwritableLike({ inventory, run }: Trials, unmade: Switch[]): Promise<Switch[]> {
  const found: Switch[] = [];
  for (const [server, own] of groupedBy(unmade, serverOf)) {
    const areTools = server && own.every(({ kind }) => kind === 'tool');
    const siblings = areTools ? toolsOf(inventory, server).filter(({ enabled, fixed }) => enabled && !fixed) : [];
    const changes = areTools
      ? siblings.map(({ name }): Switch => ({ kind: 'tool', server, name, enabled: false }))
      : own;
    const refused = unmadeIn(await run(changes), changes);
    const ids = new Set(refused.map(changeId));
    if (own.some((change) => ids.has(changeId(change)))) found.push(...refused);
  }
  return found.length > 0 ? found : unmade;
}

/** Those without which the request would be no larger, such as a server that only wakes its double. */
async function idleIn({ run }: Trials, trial: Trial, changes: Switch[], total: TotalName): Promise<Switch[]> {
  const suspects = changes.length <= MOST.suspects ? changes : changes.filter(({ kind }) => kind === 'server');
  const idle: Switch[] = [];
  for (const suspect of suspects.slice(0, MOST.suspects)) {
    const { after } = await run(changes.filter((change) => change !== suspect));
    const wakesUnknown = trial.after.unknown > after.unknown;
    const saves = after[total] - trial.after[total];
    // In a full catalog, tools may save only together.
    if (wakesUnknown || saves < 0 || (saves === 0 && suspect.kind === 'server')) idle.push(suspect);
  }
  return idle;
}

function notesOn({ before, after, causes, caveat }: Trial): string[] {
  const growth = after.upfront - before.upfront;
  const grows = `This meets a budget for loaded tools. Up front, its rules add ${formatTokens(growth)} to every request.`;
  return [...causes, ...(caveat ? [caveat] : []), ...(growth > 0 ? [grows] : [])];
}

function notePassedOver(changes: Switch[], { scope }: Draft): string[] {
  if (changes.length === 0) return [];
  const names = formatList(changes.map(({ name }) => name));
  return [
    `Passed over, as Tare cannot switch them off in the ${scope} scope: ${names}. Switch one off there to see why.`,
  ];
}

/** The switches that get a draft under a limit and lose least, or how near it can get. */
export async function fitDraft(
  engine: Engine,
  priced: PricedReading,
  draft: Draft,
  { limit, total, builtins = false, keep: alsoKept = [], ...options }: FitOptions,
): Promise<ProvenFit> {
  const trials = await trialsOn(engine, priced, draft, options);
  const { inventory, usage } = trials;
  const before = weighSaved(inventory).totals[total];
  const common = { before, evidence: describeEvidence(usage), warnings: usage.warnings };
  const passedOver: Switch[] = [];
  const barred = new Set<string>();
  const request = { total, usage, keep: new Set([...trials.keep, ...alsoKept]), builtins, barred };
  let [goal, nearest] = [limit, before];

  for (let search = 0; search < MOST.searches && before > limit; search += 1) {
    const found = await interruptibly(() => proposeFit(inventory, selectionOf(inventory), { ...request, limit: goal }));
    const changes = changesOf(found);
    if (changes.length === 0) break;
    const trial = await trials.run(changes);
    const after = trial.after[total];
    // A total of the servers alone leaves out what their rules add to the request.
    const growth = countsLoaded(total) ? 0 : trial.after.upfront - trial.before.upfront;
    const disappoints = after > found.after || trial.saving === null;
    const unmade = unmadeIn(trial, changes);
    const unwritable = unmade.length > 0 ? await unwritableLike(trials, unmade) : [];
    const useless = unmade.length === 0 && disappoints ? await idleIn(trials, trial, changes, total) : unwritable;
    passedOver.push(...unwritable);
    for (const change of useless) barred.add(changeId(change));
    if (useless.length > 0) continue;
    if (after <= limit && growth <= 0)
      return {
        ...common,
        after,
        met: true,
        proposals: apportioned(found.proposals, before - after),
        notes: [...notesOn(trial), ...notePassedOver(passedOver, draft)],
      };
    if (growth <= 0) nearest = Math.min(nearest, after);
    if (!found.met) break;
    goal = found.after - Math.max(after - limit, growth);
  }
  return { ...common, after: nearest, met: nearest <= limit, proposals: [], notes: notePassedOver(passedOver, draft) };
}
