// Boils @pydantic/genai-prices down to what Tare needs, since loading all of it would slow every command.
import {
  type ConditionalPrice,
  findProvider,
  type MatchLogic,
  type ModelInfo,
  type TieredPrices,
} from '@pydantic/genai-prices';
import type { ListedModel, Maker, Period } from '../electron/base/counters/model-table.ts';
import type { Rate } from '../shared/inventory/list-price.ts';

/** Those who serve their own models. An open model's window and price are up to whoever hosts it. */
const MAKERS = ['anthropic', 'openai', 'google', 'x-ai'];
const OPEN = /gpt-oss/;
const NOT_FOR_AGENTS = /audio|embed|image|live|realtime|transcribe|tts|voice|whisper|ft[:-]/;

const escaped = (text: string): string => text.toLowerCase().replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

function patternOf(match: MatchLogic): string {
  if ('or' in match) return match.or.map(patternOf).join('|');
  if ('and' in match) return `^${match.and.map((part) => `(?=.*(?:${patternOf(part)}))`).join('')}`;
  if ('equals' in match) return `^${escaped(match.equals)}$`;
  if ('starts_with' in match) return `^${escaped(match.starts_with)}`;
  if ('ends_with' in match) return `${escaped(match.ends_with)}$`;
  return 'regex' in match ? match.regex : escaped(match.contains);
}

function rateOf(price: number | TieredPrices | undefined): Rate | null {
  if (price === undefined) return null;
  if (typeof price === 'number') return [{ above: 0, price }];
  return [{ above: 0, price: price.base }, ...price.tiers.map(({ start, price }) => ({ above: start, price }))];
}

/** The price on the day of the release, and those announced for later. */
function periodsOf({ id, prices }: ModelInfo, released: string): Period[] {
  const all: ConditionalPrice[] = Array.isArray(prices) ? prices : [{ prices }];
  const periods = all.flatMap(({ constraint, prices }): Period[] => {
    const input = rateOf(prices.input_mtok);
    if (!input || OPEN.test(id) || constraint?.type === 'time_of_date') return [];
    return [{ from: constraint?.start_date ?? '', input, cached: rateOf(prices.cache_read_mtok) }];
  });
  return periods.filter((_, index) => (periods[index + 1]?.from ?? '9') > released);
}

export const makersOf = (released: string): Maker[] =>
  MAKERS.map((providerId) => {
    const { model_match, models = [] } = findProvider({ providerId }) ?? {};
    if (!model_match) throw new Error(`The data set no longer says which models are ${providerId}'s.`);
    const match = patternOf(model_match);
    const own = models.filter(({ id }) => new RegExp(match).test(id) && !NOT_FOR_AGENTS.test(id));
    const listed = (model: ModelInfo): ListedModel => ({
      match: patternOf(model.match),
      window: model.context_window ?? null,
      prices: periodsOf(model, released),
    });
    return { match, models: own.map(listed) };
  });
