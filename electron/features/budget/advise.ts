import { type Advice, suggestionsFor } from '../../../shared/budget/advice.ts';
import type { TotalName } from '../../../shared/budget/budget.ts';
import type { Suggestion } from '../../../shared/budget/suggestion.ts';
import { callsOf } from '../../../shared/budget/usage.ts';
import { type Change, changeId } from '../../../shared/changes/change.ts';
import type { Draft } from '../../../shared/changes/draft.ts';
import { formatList, formatShort, formatTokens } from '../../../shared/inventory/format.ts';
import { sectionsByWeight } from '../../../shared/inventory/sections.ts';
import { changeFor, type SlimOffer } from '../../../shared/slim.ts';
import { ownTextIn } from '../../clients/kit/item-source.ts';
import type { Engine, PricedReading } from '../../engine/read/engine.ts';
import { counting } from '../../engine/read/item-texts.ts';
import { loadingChoices } from '../../engine/write/loading-choices.ts';
import { loses, reachingOthers, withoutMoot } from './losses.ts';
import { type Trial, type TrialOptions, type Trials, trialsOn } from './trials.ts';

const MOST_SECTIONS = 8;

export interface AdviceOptions extends TrialOptions {
  total?: TotalName;
  slim?: readonly SlimOffer[];
  /** Ends the trials early, with what has been found so far. */
  signal?: AbortSignal;
}

async function withSections(engine: Engine, priced: PricedReading, suggestion: Suggestion): Promise<Advice> {
  const text = ownTextIn(priced.declared.get(suggestion.id)?.text);
  const sections = (await counting(engine, priced, ({ count }) => sectionsByWeight(text, count)))
    .slice(0, MOST_SECTIONS)
    .map(({ title, tokens }) => ({ title: priced.maskListed(title), tokens }));
  const named = sections.slice(0, 3).map(({ title, tokens }) => `"${title}" (~${formatShort(tokens)})`);
  const heaviest = sections.length > 1 ? ` Its heaviest sections are ${formatList(named)}.` : '';
  return { ...suggestion, saves: 0, sections, detail: suggestion.detail + heaviest };
}

const losesNeeded = (trials: Trials, trial: Trial): boolean =>
  loses(trials, trial, (one) => trials.keep.includes(one.id) || callsOf(trials.usage.here, [one]) > 0);

/** Those of a piece's changes that have to stay out of it. */
async function faultsIn(trials: Trials, trial: Trial, changes: Change[]): Promise<Change[]> {
  const faults = [...trial.blocked, ...reachingOthers(trials, trial, changes)];
  if (faults.length > 0 || !losesNeeded(trials, trial)) return faults;
  if (changes.length === 1) return changes;
  for (const half of [changes.slice(0, changes.length >> 1), changes.slice(changes.length >> 1)])
    faults.push(...(await faultsIn(trials, await trials.run(half), half)));
  return faults.length > 0 ? faults : changes;
}

function adviceFrom(suggestion: Suggestion, trial: Trial, total: TotalName): Advice[] {
  const { before, after, saving, caveat, causes } = trial;
  const saves = before[total] - after[total];
  if (suggestion.savesLater !== undefined) {
    const cost = saves < 0 ? ` The gateway adds ${formatTokens(-saves)} to each request.` : '';
    return [{ ...suggestion, saves: 0, detail: suggestion.detail + cost }];
  }
  if (saving === null || saving < 0 || saves <= 0) return [];
  return [{ ...suggestion, saves, detail: [suggestion.detail, ...causes, caveat].filter(Boolean).join(' ') }];
}

/** What pays on top of a draft, the largest saving first. To take a piece, add its changes to the draft and ask again. */
export async function advise(
  engine: Engine,
  priced: PricedReading,
  draft: Draft,
  { total = 'upfront', slim = [], signal, ...options }: AdviceOptions = {},
): Promise<Advice[]> {
  const trials = await trialsOn(engine, priced, draft, options);
  const { inventory, usage } = trials;
  const [keep, barred] = [new Set(trials.keep), new Set<string>()];
  const input = { inventory, usage, keep, barred, slim: slim.map(changeFor), wholeRequest: total === 'request' };
  // There is a loading option for each server, and most would only add.
  const adding = (await loadingChoices(engine, priced, draft))
    .filter(({ before, after }) => after !== null && after[total] >= before[total])
    .map(({ option }) => option.id);
  const mayPay = ({ kind, name }: Change): boolean => kind !== 'loading' || !adding.includes(name);

  const tried = async (suggestion: Suggestion): Promise<Advice[]> => {
    const { id, changes } = suggestion;
    if (changes.length === 0) return [await withSections(engine, priced, suggestion)];
    const trial = await trials.run(changes);
    const faults = await faultsIn(trials, trial, changes);
    if (faults.length === 0) return adviceFrom(suggestion, trial, total);
    for (const change of faults) barred.add(changeId(change));
    // One that cannot go must not cost the hundred beside it their place.
    const rest = suggestionsFor(input).find((other) => other.id === id && other.changes.length < changes.length);
    return rest ? tried(rest) : [];
  };
  const advice: Advice[] = [];
  for (const suggestion of suggestionsFor(input).filter(({ changes }) => changes.every(mayPay))) {
    if (signal?.aborted) break;
    advice.push(...(await tried(suggestion)));
  }
  return advice.sort((one, other) => other.saves - one.saves);
}

export interface JointAdvice {
  /** Ids of the pieces that it takes. */
  taken: string[];
  changes: Change[];
  /** Of the request, by one reading with all the changes. */
  saves: number;
}

/** The pieces that are safe to take unseen, as one. Each joins only if it still saves beside the larger ones. */
export async function jointAdvice(trials: Trials, advice: readonly Advice[]): Promise<JointAdvice> {
  let joint: JointAdvice = { taken: [], changes: [], saves: 0 };
  for (const piece of advice.filter(({ saves, isUnsure }) => saves > 0 && !isUnsure)) {
    const changes = withoutMoot(trials, [...joint.changes, ...piece.changes]);
    const trial = joint.taken.length > 0 ? await trials.run(changes) : null;
    if (trial && (trial.blocked.length > 0 || losesNeeded(trials, trial))) continue;
    const saves = trial ? (trial.saving ?? 0) : piece.saves;
    if (saves > joint.saves) joint = { taken: [...joint.taken, piece.id], changes, saves };
  }
  return joint;
}
