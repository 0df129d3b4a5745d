import { type Advice, suggestionsFor } from '../../../shared/budget/advice.ts';
import type { TotalName } from '../../../shared/budget/budget.ts';
import type { Change } from '../../../shared/changes/change.ts';
import type { Draft } from '../../../shared/changes/draft.ts';
import { changeFor, type SlimOffer } from '../../../shared/slim.ts';
import type { Engine, PricedReading } from '../../engine/read/engine.ts';
import { loadingChoices } from '../../engine/write/loading-choices.ts';
import { type TrialOptions, trialsOn } from './trials.ts';

export interface AdviceOptions extends TrialOptions {
  total?: TotalName;
  slim?: readonly SlimOffer[];
  /** Ends the trials early, with what has been found so far. */
  signal?: AbortSignal;
}

/** What pays on top of a draft, the largest saving first. To take a piece, add its changes to the draft and ask again. */
export async function advise(
  engine: Engine,
  priced: PricedReading,
  draft: Draft,
  { total = 'upfront', slim = [], signal, ...options }: AdviceOptions = {},
): Promise<Advice[]> {
  const { inventory, usage, keep, run } = await trialsOn(engine, priced, draft, options);
  const advice: Advice[] = [];
  const suggestions = suggestionsFor({ inventory, usage, keep: new Set(keep), slim: slim.map(changeFor) });
  // There is a loading option for each server, and most would only add.
  const adding = (await loadingChoices(engine, priced, draft))
    .filter(({ before, after }) => after !== null && after[total] >= before[total])
    .map(({ option }) => option.id);
  const mayPay = ({ kind, name }: Change): boolean => kind !== 'loading' || !adding.includes(name);
  for (const suggestion of suggestions.filter(({ changes }) => changes.every(mayPay))) {
    if (signal?.aborted) break;
    const { before, after, saving, caveat, causes, blocked } = await run(suggestion.changes);
    const saves = before[total] - after[total];
    if (blocked.length > 0 || saving === null || saving < 0 || saves <= 0) continue;
    advice.push({ ...suggestion, saves, detail: [suggestion.detail, ...causes, caveat].filter(Boolean).join(' ') });
  }
  return advice.sort((one, other) => other.saves - one.saves);
}
