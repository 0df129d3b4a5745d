import { formatShort } from '../inventory/format.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { type ListPrice, priceAt } from '../inventory/list-price.ts';
import type { ToolFigures, Weighing } from '../totals/totals.ts';

export const TOTAL_NAMES = ['request', 'upfront', 'loaded', 'mcpUpfront', 'mcpLoaded'] as const;
export type TotalName = (typeof TOTAL_NAMES)[number];

export const TOTAL_TITLES: Record<TotalName, string> = {
  request: 'the whole request',
  upfront: 'all tools, up front',
  loaded: 'all tools, loaded',
  mcpUpfront: 'MCP servers, up front',
  mcpLoaded: 'MCP servers, loaded',
};

export const countsLoaded = (total: TotalName): boolean => total === 'loaded' || total === 'mcpLoaded';

export interface Budget {
  amount: number;
  /** A percentage is of the context window. */
  unit: 'tokens' | 'percent';
  total: TotalName;
}

/** 16000, 16,000, 16K or 1M. Null for anything else. */
export function parseTokens(text: string): number | null {
  const [, digits, unit = ''] = /^(\d+(?:\.\d+)?|\d{1,3}(?:,\d{3})+) ?([km]?)$/i.exec(text.trim()) ?? [];
  const scale = { k: 1e3, m: 1e6 }[unit.toLowerCase()] ?? 1;
  // "16.000" is sixteen thousand in some countries and sixteen in others.
  if (digits === undefined || (scale === 1 && digits.includes('.'))) return null;
  const tokens = Math.round(Number(digits.replaceAll(',', '')) * scale);
  return Number.isSafeInteger(tokens) ? tokens : null;
}

/** As `parseTokens`, or a percentage up to 100%. */
export function parseBudget(text: string): Omit<Budget, 'total'> | null {
  const percent = /^(\d+(?:\.\d+)?) ?%$/.exec(text.trim())?.[1];
  if (percent !== undefined) return Number(percent) <= 100 ? { amount: Number(percent), unit: 'percent' } : null;
  const amount = parseTokens(text);
  return amount === null ? null : { amount, unit: 'tokens' };
}

const MOST_TOKENS = 100_000_000;
const LEAST_PERCENT = 0.001;

/** Why a budget is not worth saving, if so: it can only be a slip of the hand. */
export function unsoundness({ amount, unit }: Omit<Budget, 'total'>): string | null {
  if (unit === 'tokens' && amount > MOST_TOKENS)
    return 'That budget is far larger than any context window. Give one of at most 100M tokens.';
  const isTiny = unit === 'percent' && amount > 0 && amount < LEAST_PERCENT;
  return isTiny ? `That share of the window is next to nothing. Give at least ${LEAST_PERCENT}%.` : null;
}

export const formatBudget = ({ amount, unit }: Budget): string =>
  unit === 'percent' ? `${amount}%` : formatShort(amount);

/** Null for a percentage of a window whose size is not known. */
export function limitOf({ amount, unit }: Budget, window: number | null): number | null {
  if (unit === 'tokens') return amount;
  return window === null ? null : Math.floor((window * amount) / 100);
}

export interface BudgetStatus {
  limit: number | null;
  used: number;
  /** Servers that have no figures can only add, so they leave "under" in doubt but never "over". */
  verdict: 'under' | 'over' | 'unknown';
}

export function budgetStatusOf(limit: number | null, used: number, inDoubt: boolean): BudgetStatus {
  if (limit !== null && used > limit) return { limit, used, verdict: 'over' };
  return { limit, used, verdict: limit === null || inDoubt ? 'unknown' : 'under' };
}

/** A person's own budgets, as one project sees them. */
export interface OwnBudgets {
  /** Null where the one for all projects holds. */
  here: Budget | 'exempt' | null;
  forAll: Budget | null;
}

export const NO_OWN_BUDGETS: OwnBudgets = { here: null, forAll: null };

export const ownBudgetOf = ({ here, forAll }: OwnBudgets): Budget | null =>
  here === 'exempt' ? null : (here ?? forAll);

export const DEFAULT_REQUESTS_PER_QUESTION = 3.7;

/** What a person has saved for one project. */
export interface Preferences {
  budget: Budget | null;
  /** Ids of the tools and items that Fit and advice must leave on. */
  keep: string[];
  /** Null: the real figure from the history, else the default. */
  requestsPerQuestion: number | null;
  /** For a million input tokens, in the person's own currency. */
  price: number | null;
  cachedPrice: number | null;
}

export const NO_PREFERENCES: Preferences = {
  budget: null,
  keep: [],
  requestsPerQuestion: null,
  price: null,
  cachedPrice: null,
};

export interface QuestionCost {
  tokens: number;
  /** For a million tokens. Null where it is not known. */
  prices: Pick<Preferences, 'price' | 'cachedPrice'>;
  /** The prices are the model's listed ones, in US dollars. */
  isListed: boolean;
  uncached: number | null;
  cached: number | null;
}

/** A typed price may be in any currency, so it puts both listed ones aside. */
export function questionCost(
  upfront: number,
  requests: number,
  typed: Preferences,
  listed: ListPrice | null,
): QuestionCost {
  const tokens = Math.round(upfront * requests);
  const isListed = listed !== null && typed.price === null && typed.cachedPrice === null;
  const { price, cachedPrice } = isListed
    ? { price: priceAt(listed.input, upfront), cachedPrice: priceAt(listed.cached, upfront) }
    : typed;
  const at = (perMillion: number | null): number | null => (perMillion === null ? null : (tokens * perMillion) / 1e6);
  return { tokens, prices: { price, cachedPrice }, isListed, uncached: at(price), cached: at(cachedPrice) };
}

const NEAR_LIMIT = 0.85;

/** What the client is given: an operation inside one of the gateway's tools takes no place of its own. */
const toolsGiven = ({ tools, wrappers = [] }: Inventory, { figures }: Weighing): ToolFigures[] =>
  [...tools.filter(({ inside }) => !inside), ...wrappers].map(figures).filter(({ sent }) => sent);

export function clientLimitWarning(inventory: Inventory, weighing: Weighing): string | null {
  const { toolLimit } = inventory;
  if (!toolLimit) return null;
  const { length: count } = toolsGiven(inventory, weighing);
  if (count < toolLimit.most * NEAR_LIMIT) return null;
  const over = count - toolLimit.most;
  const atLeast = weighing.totals.unknown > 0 ? 'At least ' : '';
  const status = over > 0 ? `, ${over} more than ${toolLimit.most}` : '';
  return `${atLeast}${count} MCP tools are on${status}. ${toolLimit.note}`;
}

/** Only a tool that is sent whole takes a place in the request's list of tools. */
export function toolLimitWarning(inventory: Inventory, weighing: Weighing): string | null {
  const { model } = inventory;
  if (model.toolLimit === null) return null;
  const count = toolsGiven(inventory, weighing).filter(({ form }) => form === 'whole').length;
  if (count < model.toolLimit * NEAR_LIMIT) return null;
  const outcome = count > model.toolLimit ? 'so requests will be turned down' : 'and this is close';
  return `${count} tools are sent. This model's provider takes at most ${model.toolLimit} in a request, ${outcome}.`;
}
