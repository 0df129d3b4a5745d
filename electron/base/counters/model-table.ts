import type { ListPrice, Rate } from '../../../shared/inventory/list-price.ts';
import TABLE from './model-table.json' with { type: 'json' };

export interface Period {
  /** Its first day, or empty. */
  from: string;
  input: Rate;
  cached: Rate | null;
}

export interface ListedModel {
  /** A regular expression for its names. */
  match: string;
  window: number | null;
  prices: Period[];
}

export interface Maker {
  match: string;
  models: ListedModel[];
}

const MAKERS: Maker[] = TABLE.makers;

/** What the data set has on a model, by its maker's own name for it. */
export function listedModel(name: string, now: number): { window: number | null; price: ListPrice | null } | undefined {
  const fits = ({ match }: { match: string }): boolean => new RegExp(match).test(name);
  const model = MAKERS.find(fits)?.models.find(fits);
  if (!model) return undefined;
  const period = model.prices.findLast(({ from }) => from === '' || Date.parse(from) <= now);
  const source = `${TABLE.source} ${TABLE.version} of ${TABLE.released}`;
  return { window: model.window, price: period ? { input: period.input, cached: period.cached, source } : null };
}
