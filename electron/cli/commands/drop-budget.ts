// `check --save` with `--budget none` or `--budget default`, which leave nothing new to check.
import type { OwnBudgets } from '../../../shared/budget/budget.ts';
import type { Environment } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import { saveOwnBudgets } from '../../features/budget/save-own-budgets.ts';
import type { BudgetOptions } from '../common/budgeting.ts';
import { openContext } from '../common/context.ts';
import { EXIT, print, printJson } from '../common/output.ts';

function outcomeOf({ budget, scope, save }: BudgetOptions): [Partial<OwnBudgets>, string] {
  if (save && scope === 'user' && budget === 'none') return [{ forAll: null }, 'You have no budget for all projects.'];
  if (save && scope === 'local')
    return budget === 'none'
      ? [{ here: 'exempt' }, 'This project is exempt from your own budget.']
      : [{ here: null }, 'This project follows your budget for all projects, if you have one.'];
  const scopes = budget === 'none' ? '--scope local to exempt this project, or --scope user for all' : '--scope local';
  throw new TareError(
    'usage',
    `"--budget ${budget}" changes your own saved budget. Give it with --save and ${scopes}.`,
  );
}

export async function dropBudget(environment: Environment, options: BudgetOptions): Promise<number> {
  const [changed, outcome] = outcomeOf(options);
  const { engine, target } = await openContext(environment, options);
  if (!options.dryRun) await saveOwnBudgets(engine, target, changed);
  if (options.json) printJson({ saved: !options.dryRun });
  else print([`${options.dryRun ? 'Would save' : 'Saved'}: ${outcome}`]);
  return EXIT.done;
}
