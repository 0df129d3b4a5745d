// The words of a check's verdicts, for a terminal and for Markdown.
import { formatBudget, TOTAL_TITLES } from '../../../shared/budget/budget.ts';
import type { BudgetCheck } from '../../../shared/budget/check.ts';
import { type ProfileCheck, profileVerdict } from '../../../shared/budget/team.ts';
import { formatCount } from '../../../shared/inventory/format.ts';
import { checkOf, type Measurement } from '../../features/budget/measurement.ts';

export function budgetWords(measurement: Measurement): BudgetCheck & Record<'opening' | 'figure' | 'terms', string> {
  const check = checkOf(measurement);
  const { verdict, budget, limit, used, atLeast, client, counter } = check;
  const builtinsUnknown = measurement.inventory.unverified && !budget.total.startsWith('mcp');
  const openings = {
    over: `Over budget by ${formatCount(used - (limit ?? 0))}`,
    unmeasured: 'Cannot tell',
    'new-tools': 'New tools to settle',
    under: builtinsUnknown ? 'Within budget, built-ins aside' : 'Within budget',
  };
  const against =
    limit === null ? `tokens, against ${formatBudget(budget)} of an unknown window` : `of ${formatCount(limit)} tokens`;
  const figure = `${atLeast ? 'at least ' : ''}${formatCount(used)} ${against}`;
  const terms = `${client.title}; ${TOTAL_TITLES[budget.total]}; counter ${counter}`;
  return { ...check, opening: openings[verdict], figure, terms };
}

/** It reads on to the profile's name. */
export function profileOpening(profile: ProfileCheck): string {
  const verdict = profileVerdict(profile);
  return `${verdict === 'drift' ? 'Drift from' : verdict === 'under' ? 'Keeps to' : 'Cannot tell whether it keeps to'} the profile`;
}
