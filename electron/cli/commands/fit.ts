import { TOTAL_TITLES } from '../../../shared/budget/budget.ts';
import { type Fit, NO_HISTORY, type Proposal } from '../../../shared/budget/fit.ts';
import { serverOf } from '../../../shared/changes/change.ts';
import { weighSaved } from '../../../shared/changes/selection.ts';
import { formatCount, plural } from '../../../shared/inventory/format.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import { ITEM_KINDS, ITEM_LABELS } from '../../../shared/inventory/items.ts';
import { changeFor } from '../../../shared/slim.ts';
import type { Environment } from '../../base/environment.ts';
import { unknownName } from '../../base/nearest.ts';
import type { PricedReading } from '../../engine/read/engine.ts';
import { usageOf } from '../../engine/read/usage-watch.ts';
import { fitDraft } from '../../features/budget/fit.ts';
import { isInDoubt, measure, measureDraft, problemsOf, scopeThatCounts } from '../../features/budget/measurement.ts';
import { slimOffers } from '../../features/slim/advice.ts';
import { type Budgeting, type BudgetOptions, budgetingForFit } from '../common/budgeting.ts';
import type { ConsentOptions } from '../common/consents.ts';
import { findItem } from '../common/names.ts';
import { EXIT, print, printJson, warn } from '../common/output.ts';
import { problemLines } from '../common/problems.ts';
import { hint, repeatedFlags } from '../lines/hints.ts';
import { measurementLines } from '../lines/measurement-lines.ts';
import { paragraph } from '../terminal/prose.ts';
import type { Line } from '../terminal/style.ts';
import { table } from '../terminal/table.ts';
import { draftOf, writeChanges } from './write.ts';

export type FitOptions = BudgetOptions &
  ConsentOptions & { apply?: boolean; builtins?: boolean; keep?: string[]; days?: number };

function keptBy(inventory: Inventory, names: readonly string[], cwd: string): string[] {
  const { tools, items } = inventory;
  return names.flatMap((name) => {
    const matches = [
      ...tools.filter((tool) => [tool.server, tool.name, tool.wireName].includes(name)),
      ...ITEM_KINDS.flatMap((kind) => findItem(inventory, kind, name, cwd) ?? []),
    ];
    if (matches.length === 0)
      throw unknownName('tool, server or item', name, [
        ...new Set([
          ...tools.flatMap((tool) => [tool.name, tool.server ?? tool.name]),
          ...items.map((item) => item.name),
        ]),
      ]);
    return matches.map(({ id }) => id);
  });
}

function subjectOf(change: Proposal['change']): [string, string] {
  switch (change.kind) {
    case 'tool':
      return [change.server ?? 'built in', change.name];
    case 'server':
      return [change.name, '(the whole server)'];
    case 'item':
      return [ITEM_LABELS[change.item].noun, change.name];
    case 'slim':
      return [change.name, `(Slim: ${change.settings.mode})`];
  }
}

const proposalJson = ({ change, ...why }: Proposal): object => ({
  kind: change.kind === 'item' ? change.item : change.kind,
  name: change.name,
  server: serverOf(change) ?? null,
  tool: change.kind === 'tool' ? change.name : null,
  ...(change.kind === 'slim' && { mode: change.settings.mode }),
  ...why,
});

function fitLines({ proposals, before, after, met }: Fit, limit: number, totalTitle: string): Line[] {
  const budget = `the budget of ${formatCount(limit)} (${totalTitle})`;
  if (before <= limit) return [`Nothing has to go: ${formatCount(before)} tokens is within ${budget}.`];
  if (!met) {
    const nearest = `The nearest is ${formatCount(after)} tokens, from ${formatCount(before)}, against ${budget}.`;
    return paragraph(`The budget cannot be met. ${nearest} That is with everything off that Fit may touch.`, 'bad');
  }
  const rows = proposals.map(({ change, saves, reason }) => {
    // With no history, the line above the table has given the reason.
    const note = reason === NO_HISTORY ? '' : reason;
    return { cells: ['', ...subjectOf(change), formatCount(saves)], cost: saves, note };
  });
  const action = proposals.some(({ change }) => change.kind === 'slim') ? 'slim or switch off' : 'switch off';
  const noteTitle = rows.some(({ note }) => note) ? 'why' : '';
  return [
    ...table({ titles: ['', action, '', 'saves'], noteTitle, numeric: [3] }, rows),
    '',
    ...paragraph(`That takes ${formatCount(before)} tokens to ${formatCount(after)}, within ${budget}.`, 'strong'),
  ];
}

/** Switching off is not the only way, and a new user has no other cause to look at Slim. */
async function slimLines(budgeting: Budgeting): Promise<Line[]> {
  const { context, inventory, writable, budget, limit } = budgeting;
  // Under a budget for the whole request, Slim is part of the proposal.
  if (budget.total === 'request') return [];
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
  const budgeting = await budgetingForFit(environment, options);
  const { context, inventory, writable, budget, limit } = budgeting;
  const { engine, target } = context;
  const keep = keptBy(inventory, options.keep ?? [], environment.cwd);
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
    borrows: { days: options.days },
    measure: seenBy,
    slim: async () => (await slimOffers(engine, writable, draft)).offers,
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
    proposals: proposals.map(proposalJson),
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
