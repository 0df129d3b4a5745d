// Advice on what is heavy and in use, for which no switch will do.
import { savedSlim } from '../changes/slim.ts';
import { formatCount, formatList, formatTokens, plural } from '../inventory/format.ts';
import { toolsOf } from '../inventory/tool-index.ts';
import type { AdviceInput, Suggestion } from './suggestion.ts';
import { formatResults, joinedUse, usesOf } from './usage.ts';

/** In tokens. */
const HEAVY = { file: 2000, result: 8000 };
const CAP = 4000;
const MOST_PIECES = 3;

export function heavyResults({ inventory, usage: { here } }: AdviceInput): Suggestion[] {
  if (!here) return [];
  const uncapped = inventory.servers.filter(({ starts, slim }) => starts && slim?.maxResult === undefined);
  const pieces = uncapped.flatMap((server) => {
    const heavy = toolsOf(inventory, server.name).flatMap(({ name, wireName }) => {
      const use = usesOf(here).get(wireName);
      return use?.results && use.results.largest >= HEAVY.result ? [{ name, use, ...use.results }] : [];
    });
    const uses = heavy.map(({ use }) => use);
    const { results } = joinedUse(server.name, uses);
    if (!results) return [];
    // Of the single results, only the largest is known.
    const savesLater = heavy.reduce((sum, own) => sum + Math.max(own.largest - CAP, own.tokens - own.count * CAP), 0);
    const piece: Suggestion = {
      id: `cap ${server.name}`,
      title: `Cap the results of ${server.name} at ${formatCount(CAP)} tokens`,
      detail: `${formatList(heavy.map(({ name }) => name))} in ${plural(here.coveredDays, 'day')}: ${formatResults(results)}. The cap would have kept at least ${formatTokens(savesLater)} out of those conversations, and the model can ask for the rest. It saves nothing up front.`,
      action: 'Cap them',
      changes: [{ kind: 'slim', name: server.name, settings: { ...savedSlim(server), maxResult: CAP } }],
      isUnsure: true,
    };
    return [{ ...piece, savesLater }];
  });
  return pieces.sort((one, other) => other.savesLater - one.savesLater).slice(0, MOST_PIECES);
}

/** Each has its item's id. */
export function heavyFiles({ inventory, keep }: AdviceInput): Suggestion[] {
  return inventory.items
    .filter(({ id, kind, source }) => kind === 'instructions' && source?.scope !== 'managed' && !keep.has(id))
    .filter(({ upfront }) => (upfront ?? 0) >= HEAVY.file)
    .sort((one, other) => (other.upfront ?? 0) - (one.upfront ?? 0))
    .slice(0, MOST_PIECES)
    .map(({ id, name, source, upfront }) => ({
      id,
      title: `${source?.scope === 'user' ? 'Your own ' : ''}${name.split(/[\\/]/).at(-1)} takes ${formatTokens(upfront)} in every request`,
      detail: `Only you can shorten ${name}.`,
      action: 'Open it',
      changes: [],
      file: source?.file,
    }));
}
