import { countsLoaded, TOTAL_TITLES } from '../../../shared/budget/budget.ts';
import { cautionLines } from '../../../shared/budget/unverified.ts';
import type { FileDiff } from '../../../shared/changes/draft.ts';
import { weighSaved } from '../../../shared/changes/selection.ts';
import { formatCount } from '../../../shared/inventory/format.ts';
import type { Server, ToolRef } from '../../../shared/inventory/inventory.ts';
import type { Weighing } from '../../../shared/totals/totals.ts';
import type { Environment } from '../../base/environment.ts';
import { basisOf } from '../../engine/stores/team-file.ts';
import { cautionJson } from '../../features/report/json.ts';
import {
  type Budgeting,
  type BudgetOptions,
  isInDoubt,
  leftOutOf,
  measurementLines,
  openBudgeting,
  problemsOf,
} from '../common/budgeting.ts';
import { EXIT, print, printJson, warn } from '../common/output.ts';
import { problemLines } from '../common/problems.ts';
import { fileHeading } from '../lines/file-lines.ts';
import { flagsOf, waysDown } from '../lines/hints.ts';
import { arrivalLines } from '../lines/server-updates.ts';
import { paragraph } from '../terminal/prose.ts';
import { type Line, styled } from '../terminal/style.ts';
import { gauge, table } from '../terminal/table.ts';

const HEAVIEST = 10;

const VERDICTS = {
  under: { status: EXIT.done, style: 'good' },
  over: { status: EXIT.over, style: 'bad' },
  'new-tools': { status: EXIT.over, style: 'caution' },
  unmeasured: { status: EXIT.unmeasured, style: 'caution' },
} as const;

type Verdict = keyof typeof VERDICTS;

async function save({ context: { engine, target, options }, priced, budget }: Budgeting): Promise<FileDiff[]> {
  // A check runs in hooks, and most never write.
  const { budgetEdits, saveOwn } = await import('../../features/budget/save.ts');
  return saveOwn(engine, target, (site) => budgetEdits(site, priced, budget), options.dryRun);
}

function heaviestOf({ priced, budget }: Budgeting, { figures }: Weighing): (ToolRef & { tokens: number })[] {
  return priced.inventory.tools
    .filter((tool) => figures(tool).sent && (tool.server !== null || !budget.total.startsWith('mcp')))
    .map((tool) => ({
      server: tool.server,
      name: tool.name,
      tokens: figures(tool)[countsLoaded(budget.total) ? 'tokens' : 'upfront'] ?? 0,
    }))
    .sort((a, b) => b.tokens - a.tokens)
    .slice(0, HEAVIEST);
}

/** A person's own list of known tools holds whichever scopes the budget reads. */
function withArrivals({ priced, whole }: Budgeting): Server[] {
  const unsettled = [...priced.inventory.servers, ...whole.servers].filter(
    ({ starts, arrived }) => starts && arrived.length > 0,
  );
  return [...new Map(unsettled.map((server) => [server.name, server])).values()];
}

function verdictLines(verdict: Verdict, budgeting: Budgeting, { totals }: Weighing): Line[] {
  const { context, priced, budget, limit, team } = budgeting;
  const { client, counter, unverified } = priced.inventory;
  const [used, { style }, { scopes }] = [totals[budget.total], VERDICTS[verdict], context.target];
  const builtinsUnknown = unverified && !budget.total.startsWith('mcp');
  const openings = {
    over: `Over budget by ${formatCount(used - limit)}`,
    unmeasured: 'Cannot tell',
    'new-tools': 'New tools to settle',
    under: builtinsUnknown ? 'Within budget, built-ins aside' : 'Within budget',
  };
  const figure = `${totals.unknown > 0 || builtinsUnknown ? 'at least ' : ''}${formatCount(used)} of ${formatCount(limit)} tokens`;
  const basis = team
    ? `The budget is from ${team.file}${basisOf(team) && `, for ${basisOf(team)}`}.`
    : scopes && `Only the ${scopes.join(' and ')} scope is counted, so that every teammate gets the same verdict.`;
  const answer = [styled(style, openings[verdict]), ': ', styled('strong', figure)];
  const terms = `${client.title}; ${TOTAL_TITLES[budget.total]}; counter ${counter.id}`;
  return [
    // A log or a hook gets it all on one line.
    ...(process.stdout.isTTY
      ? [answer, ...gauge(used / limit, style), ...paragraph(terms, 'faint')]
      : [[...answer, ` (${terms}).`]]),
    ...(basis ? paragraph(basis) : []),
  ];
}

function remedyLines(budgeting: Budgeting, weighing: Weighing, options: BudgetOptions): Line[] {
  const rows = heaviestOf(budgeting, weighing).map(({ server, name, tokens }) => ({
    cells: ['', styled('faint', server ?? 'built in'), name, formatCount(tokens)],
    cost: tokens,
  }));
  const { budget, loaded, mcpOnly, maxAge } = options;
  const budgetFlags = flagsOf({ budget, loaded, 'mcp-only': mcpOnly, 'max-age': maxAge });
  return ['', 'The heaviest tools:', ...table({ numeric: [3] }, rows), '', ...waysDown(budgetFlags, options)];
}

export async function check(environment: Environment, options: BudgetOptions): Promise<number> {
  const budgeting = await openBudgeting(environment, options, 'check');
  const { context, priced, budget, limit, unmeasured } = budgeting;
  const { inventory } = priced;
  const weighing = weighSaved(inventory);
  const { totals } = weighing;
  const [used, arrivals] = [totals[budget.total], withArrivals(budgeting)];
  const verdict =
    used > limit ? 'over' : isInDoubt(budgeting) ? 'unmeasured' : arrivals.length > 0 ? 'new-tools' : 'under';
  const files = options.save ? await save(budgeting) : [];

  const notes = [
    ...problemLines(problemsOf(budgeting)),
    ...cautionLines(inventory, weighing),
    ...measurementLines(budgeting, Date.now()),
    ...arrivals.flatMap(arrivalLines),
  ];
  if (options.json) {
    warn(notes);
    printJson({
      verdict,
      client: inventory.client.id,
      ...cautionJson(inventory, weighing),
      counter: inventory.counter.id,
      total: budget.total,
      budget: limit,
      used,
      totals,
      heaviest: heaviestOf(budgeting, weighing),
      scopes: context.target.scopes ?? null,
      leftOut: leftOutOf(budgeting),
      unmeasured: unmeasured.map(({ name }) => name),
      fromSnapshot: inventory.servers.filter(({ fromSnapshot }) => fromSnapshot).map(({ name }) => name),
      arrived: arrivals.flatMap(({ name: server, arrived }) => arrived.map((name) => ({ server, name }))),
      files,
    });
  } else {
    print([
      ...files.map((file) => fileHeading(file, options.dryRun ?? false)),
      ...verdictLines(verdict, budgeting, weighing),
      ...notes,
      ...(verdict === 'over' ? remedyLines(budgeting, weighing, options) : []),
    ]);
  }
  return VERDICTS[verdict].status;
}
