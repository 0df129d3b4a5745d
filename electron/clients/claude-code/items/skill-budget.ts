// The listing of skills has a budget in characters. Past it every name stays, and whole descriptions go.
import { DAY_MS } from '../../../../shared/budget/usage.ts';
import { valueAt } from '../../../base/json.ts';
import { counts } from '../../kit/config/scopes.ts';
import { charactersPerToken } from '../models.ts';
import { type ItemContext, positiveSetting } from './context.ts';

/** A use counts half after this many days, and never less than a tenth. */
const HALF_LIFE = 7;

const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60]/g;

/** The budget goes by a terminal's columns, of which a Chinese, Japanese or Korean character takes two. */
export const widthOf = (line: string): number => line.length + (line.match(WIDE)?.length ?? 0);

/** Widths include the newline. */
export interface Line {
  name: string;
  whole: number;
  /** The least that it can be cut to. */
  least: number;
}

export function budgetOf({ config, variables }: ItemContext, model: string | null, window: number | null): number {
  const fraction = positiveSetting(config, 'skillListingBudgetFraction') ?? 0.01;
  const chosen = Number(variables.SLASH_COMMAND_TOOL_CHAR_BUDGET);
  return chosen > 0 ? chosen : Math.floor((window ?? 200_000) * fraction * charactersPerToken(model ?? ''));
}

function scoreOf(usage: unknown): number {
  const [uses, last] = [Number(valueAt(usage, 'usageCount')), Number(valueAt(usage, 'lastUsedAt'))];
  return uses * Math.max(0.5 ** ((Date.now() - last) / DAY_MS / HALF_LIFE), 0.1) || 0;
}

/** The names of those that lose their description. The most used are served first, and one that does not fit is skipped. */
export function cutFrom({ config }: ItemContext, lines: readonly Line[], budget: number): Set<string> {
  const usage = counts(config.site, 'user') ? valueAt(config.state, 'skillUsage') : undefined;
  const ranked = lines.map((line) => ({ line, score: scoreOf(valueAt(usage, line.name)) }));
  // The last line has no newline.
  let room = lines.reduce((left, { least }) => left - least, budget + 1);
  const cut = new Set<string>();
  for (const { line } of ranked.sort((one, other) => other.score - one.score)) {
    const more = line.whole - line.least;
    if (more > Math.max(room, 0)) cut.add(line.name);
    else room -= more;
  }
  return cut;
}
