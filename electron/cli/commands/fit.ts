import { TOTAL_TITLES } from '../../../shared/budget/budget.ts';
import type { Fit } from '../../../shared/budget/fit.ts';
import { weighSaved } from '../../../shared/changes/selection.ts';
import { formatCount, plural } from '../../../shared/inventory/format.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import { changeFor } from '../../../shared/slim.ts';
import type { Environment } from '../../base/environment.ts';
import { unknownName } from '../../base/nearest.ts';
import type { PricedReading } from '../../engine/read/engine.ts';
import { usageOf } from '../../engine/read/usage-watch.ts';
import { fitDraft } from '../../features/budget/fit.ts';
import { isInDoubt, measure, measureDraft, problemsOf, scopeThatCounts } from '../../features/budget/measurement.ts';
import { slimOffers } from '../../features/slim/advice.ts';
import { type Budgeting, type BudgetOptions, measurementLines, openBudgeting } from '../common/budgeting.ts';
import type { ConsentOptions } from '../common/consents.ts';
import { EXIT, print, printJson, warn } from '../common/output.ts';
import { problemLines } from '../common/problems.ts';
import { hint, repeatedFlags } from '../lines/hints.ts';
import { paragraph } from '../terminal/prose.ts';
import type { Line } from '../terminal/style.ts';
import { table } from '../terminal/table.ts';
import { draftOf, writeChanges } from './write.ts';

export type FitOptions = BudgetOptions &
  ConsentOptions & { apply?: boolean; builtins?: boolean; keep?: string[]; days?: number };

function keptBy({ tools }: Inventory, names: readonly string[]): string[] {
  return names.flatMap((name) => {
    const matches = tools.filter((tool) => [tool.server, tool.name, tool.wireName].includes(name));
    if (matches.length === 0)
      throw unknownName('tool or server', name, [
        ...new Set(tools.flatMap((tool) => [tool.name, tool.server ?? tool.name])),
      ]);
    return matches.map(({ id }) => id);
  });
}

function fitLines({ proposals, before, after, met }: Fit, limit: number, totalTitle: string): Line[] {
  const budget = `the budget of ${formatCount(limit)} (${totalTitle})`;
  if (before <= limit) return [`Nothing has to go: ${formatCount(before)} tokens is within ${budget}.`];
  if (!met) {
    const nearest = `The nearest is ${formatCount(after)} tokens, from ${formatCount(before)}, against ${budget}.`;
    return paragraph(`The budget cannot be met. ${nearest} That is with everything off that Fit may touch.`, 'bad');
  }
  const rows = proposals.map(({ change, saves, calls, reason }) => {
    const subject =
      change.kind === 'server' ? [change.name, '(the whole server)'] : [change.server ?? 'built in', change.name];
    // With no history, the line above the table has given the reason.
    const note = calls === null && saves > 0 ? '' : reason;
    return { cells: ['', ...subject, formatCount(saves)], cost: saves, note };
  });
  const noteTitle = rows.some(({ note }) => note) ? 'why' : '';
  return [
    ...table({ titles: ['', 'switch off', '', 'saves'], noteTitle, numeric: [3] }, rows),
    '',
    ...paragraph(`That takes ${formatCount(before)} tokens to ${formatCount(after)}, within ${budget}.`, 'strong'),
  ];
}

/** Switching off is not the only way, and a new user has no other cause to look at Slim. */
async function slimLines(budgeting: Budgeting): Promise<Line[]> {
  const { context, inventory, writable, budget, limit } = budgeting;
  const counted = new Set(inventory.servers.map(({ name }) => name));
  const offers = (await slimOffers(context.engine, writable)).offers.filter(({ server }) => counted.has(server));
  if (offers.length === 0) return [];
  const draft = { changes: offers.map(changeFor), scope: writable.inventory.scopes[0]?.scope ?? 'user', consents: [] };
  const after = weighSaved((await measureDraft(context.engine, budgeting, draft)).inventory).totals;
  const reached = `${formatCount(after[budget.total])} tokens${after[budget.total] <= limit ? ', within the budget' : ''}`;
  const offer = `Or keep every tool: slimming ${plural(offers.length, 'server')} takes it to ${reached}. See:`;
  return [hint(offer, `tare slim${repeatedFlags(context.options)}`)];
}

export async function fitToBudget(environment: Environment, options: FitOptions): Promise<number> {
  const budgeting = await openBudgeting(environment, options, 'fit');
  const { context, inventory, writable, budget, limit } = budgeting;
  const { engine, target } = context;
  const keep = keptBy(inventory, options.keep ?? []);
  const scope = options.scope ?? scopeThatCounts(budgeting);
  const draft = draftOf(writable, [], { ...options, scope });
  const seenBy = async (planned: PricedReading): Promise<Inventory> => {
    if (planned === writable) return inventory;
    if (!budgeting.scopes && !inventory.servers.some(({ fromSnapshot }) => fromSnapshot)) return planned.inventory;
    return (await measure(engine, budgeting, { files: planned.site.files, maxAgeHours: options.maxAge })).inventory;
  };
  const result = await fitDraft(engine, writable, draft, {
    limit,
    total: budget.total,
    builtins: options.builtins,
    keep,
    history: await usageOf(engine.environment, target, options.days),
    measure: seenBy,
  });
  const { proposals, before, after, met } = result;
  const writes = options.apply && met && proposals.length > 0;

  warn([
    ...(writes ? [] : problemLines(problemsOf(budgeting))),
    ...result.warnings,
    ...measurementLines(budgeting, Date.now()),
  ]);
  const json = {
    fit: { total: budget.total, budget: limit, before, after, met },
    proposals: proposals.map(({ change, ...why }) => ({
      server: change.kind === 'server' ? change.name : change.server,
      tool: change.kind === 'server' ? null : change.name,
      ...why,
    })),
  };
  if (!options.json) {
    const next = met
      ? 'Nothing was written. To write this, add --apply.'
      : `Nothing was written. Raise the budget${options.builtins ? '' : ', or add --builtins'}.`;
    print([
      ...paragraph(result.evidence),
      ...fitLines(result, limit, TOTAL_TITLES[budget.total]),
      ...(writes ? [] : result.notes.flatMap((note) => paragraph(note))),
      ...(writes ? [''] : before > limit ? [next, ...(await slimLines(budgeting))] : []),
    ]);
  } else if (!writes) printJson({ client: target.client.id, written: false, ...json });
  const status = writes
    ? await writeChanges(
        { ...context, options: { ...options, scope } },
        writable,
        proposals.map(({ change }) => change),
        options,
        json,
      )
    : EXIT.done;
  if (status !== EXIT.done) return status;
  return !met ? EXIT.over : isInDoubt(budgeting) ? EXIT.unmeasured : EXIT.done;
}
