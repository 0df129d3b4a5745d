import { parseTokens } from '../../../shared/budget/budget.ts';
import { TareError } from '../../base/errors.ts';
import type { Figures, Sizes } from './measured-run.ts';

type Growth = { tokens: number } | { percent: number };

export interface Limits {
  budget?: number;
  maxTool?: number;
  /** It counts only against a baseline. */
  maxGrowth: Growth;
}

export interface Gate {
  gate: 'budget' | 'max-tool' | 'max-growth';
  /** In loaded tokens: of the whole, of the heaviest tool, or of the growth. */
  figure: number;
  limit: number;
  /** `unknown`: it is within the limit, and something was not measured. */
  verdict: 'within' | 'over' | 'unknown';
  /** For `max-tool`: each that is over. */
  tools?: string[];
}

function tokensIn(flag: string, text: string, examples = '4000 or 4K'): number {
  const tokens = parseTokens(text);
  if (tokens !== null) return tokens;
  throw new TareError('usage', `${flag} does not take "${text}". Give a number of tokens, such as ${examples}.`);
}

function growthIn(text: string): Growth {
  const percent = /^(\d+(?:\.\d+)?) ?%$/.exec(text.trim())?.[1];
  return percent
    ? { percent: Number(percent) }
    : { tokens: tokensIn('--max-growth', text, '200, or a share, such as 5%') };
}

export function limitsOf({ budget, maxTool, maxGrowth = '0' }: Partial<Record<keyof Limits, string>>): Limits {
  return {
    budget: budget === undefined ? undefined : tokensIn('--budget', budget),
    maxTool: maxTool === undefined ? undefined : tokensIn('--max-tool', maxTool),
    maxGrowth: growthIn(maxGrowth),
  };
}

export function gatesOn(figures: Figures, { budget, maxTool, maxGrowth }: Limits, baseline?: Sizes): Gate[] {
  const { loaded, byTool, unmeasured } = figures;
  const hold = (gate: Gate['gate'], figure: number, limit: number): Gate => ({
    gate,
    figure,
    limit,
    verdict: figure > limit ? 'over' : unmeasured.length > 0 ? 'unknown' : 'within',
  });
  const gates: Gate[] = budget === undefined ? [] : [hold('budget', loaded, budget)];
  if (maxTool !== undefined) {
    const tools = byTool.filter((tool) => tool.loaded > maxTool).map(({ name }) => name);
    gates.push({ ...hold('max-tool', byTool[0]?.loaded ?? 0, maxTool), tools });
  }
  if (baseline) {
    const allowed = 'tokens' in maxGrowth ? maxGrowth.tokens : Math.floor((baseline.loaded * maxGrowth.percent) / 100);
    gates.push(hold('max-growth', loaded - baseline.loaded, allowed));
  }
  return gates;
}
