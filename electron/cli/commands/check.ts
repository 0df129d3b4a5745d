import { countsLoaded, formatBudget, TOTAL_TITLES, unsoundness } from '../../../shared/budget/budget.ts';
import type { BudgetCheck } from '../../../shared/budget/check.ts';
import { cautionLines } from '../../../shared/budget/unverified.ts';
import type { FileDiff } from '../../../shared/changes/draft.ts';
import { weighSaved } from '../../../shared/changes/selection.ts';
import { formatCount } from '../../../shared/inventory/format.ts';
import type { Weighing } from '../../../shared/totals/totals.ts';
import type { Environment } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import { overPicks, picksOf } from '../../engine/read/choose-target.ts';
import { ownBudgetsIn } from '../../engine/stores/settings.ts';
import { basisOf } from '../../engine/stores/team-file.ts';
import { checkOf, type Measurement, problemsOf, withArrivals } from '../../features/budget/measurement.ts';
import { cautionJson, totalsJson } from '../../features/report/json.ts';
import { type Heavy, heaviestOf, heavyItems, heavyTools } from '../../features/report/request.ts';
import {
  type Budgeting,
  type BudgetOptions,
  measurementLines,
  openBudgeting,
  savesForTeam,
} from '../common/budgeting.ts';
import { EXIT, print, printJson, warn } from '../common/output.ts';
import { problemLines } from '../common/problems.ts';
import { fileHeading } from '../lines/file-lines.ts';
import { flagsOf, waysDown } from '../lines/hints.ts';
import { heavyLines, partLines } from '../lines/request-lines.ts';
import { arrivalLines } from '../lines/server-updates.ts';
import { paragraph } from '../terminal/prose.ts';
import { type Line, styled } from '../terminal/style.ts';
import { gauge } from '../terminal/table.ts';

const HEAVIEST = 10;

const VERDICTS = {
  under: { status: EXIT.done, style: 'good' },
  over: { status: EXIT.over, style: 'bad' },
  'new-tools': { status: EXIT.over, style: 'caution' },
  unmeasured: { status: EXIT.unmeasured, style: 'caution' },
} as const;

async function saveForTeam(budgeting: Budgeting): Promise<FileDiff[]> {
  const { engine, target, options } = budgeting.context;
  // A check runs in hooks, and most never write.
  const { budgetEdits, saveOwn } = await import('../../features/budget/save.ts');
  return saveOwn(engine, target, (site) => budgetEdits(site, budgeting), options.dryRun);
}

/** As the window saves them: the budget for this project or for all, and what the flags picked for this client. */
async function saveForMe({ context: { engine, target, options }, budget }: Budgeting): Promise<string> {
  const unsound = unsoundness(budget);
  if (unsound) throw new TareError('usage', unsound);
  const [{ client }, picks] = [target, picksOf(options)];
  const isForAll = options.scope === 'user';
  const { here } = ownBudgetsIn(engine.settings.read(), target.project);
  if (!options.dryRun) {
    const { saveOwnBudgets } = await import('../../features/budget/save-own-budgets.ts');
    await saveOwnBudgets(engine, target, isForAll ? { forAll: budget } : { here: budget });
    await engine.settings.update((settings) => ({
      ...settings,
      picks: { ...settings.picks, [client.id]: overPicks(settings.picks[client.id] ?? {}, picks) },
    }));
  }
  const { clientVersion, ...others } = picks;
  const flags = flagsOf({ 'client-version': clientVersion, ...others });
  const picked = flags && `, and${flags} for ${client.title} in all your projects`;
  const exception =
    isForAll && here
      ? ` This project ${here === 'exempt' ? 'stays exempt' : 'keeps a budget of its own'}, until you run: tare check --budget default --save --scope local`
      : '';
  return `${options.dryRun ? 'Would save' : 'Saved'} as your own budget ${isForAll ? 'for all projects' : 'here'}${picked}. The team's file stays as it is.${exception}`;
}

function heaviestIn({ inventory, budget: { total } }: Budgeting, weighing: Weighing): Heavy[] {
  const tools = heavyTools(inventory, weighing, countsLoaded(total) ? 'tokens' : 'upfront').filter(
    ({ server }) => server !== null || !total.startsWith('mcp'),
  );
  return heaviestOf([...tools, ...(total === 'request' ? heavyItems(inventory, weighing) : [])], HEAVIEST);
}

function verdictLines(measurement: Measurement, whose = ''): Line[] {
  const { verdict, budget, limit, used, atLeast, client, counter } = checkOf(measurement);
  const { style } = VERDICTS[verdict];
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
  const answer = [whose, styled(style, openings[verdict]), ': ', styled('strong', figure)];
  const terms = `${client.title}; ${TOTAL_TITLES[budget.total]}; counter ${counter}`;
  // A log or a hook gets it all on one line.
  if (!process.stdout.isTTY) return [[...answer, ` (${terms}).`]];
  return [answer, ...(limit === null ? [] : gauge(used / limit, style)), ...paragraph(terms, 'faint')];
}

function basisLines({ team, scopes, forAll }: Budgeting): Line[] {
  if (forAll) return paragraph('This is your budget for all projects.');
  const basis = team
    ? `The budget is from ${team.file}${basisOf(team) && `, for ${basisOf(team)}`}.`
    : scopes && `Only the ${scopes.join(' and ')} scope is counted, so that every teammate gets the same verdict.`;
  return basis ? paragraph(basis) : [];
}

function personalLines(personal: Measurement, said: readonly string[]): Line[] {
  const notes = [...problemLines(problemsOf(personal)), ...measurementLines(personal, Date.now())];
  return [
    '',
    ...verdictLines(personal, 'Your own budget · '),
    ...notes.filter((note) => !said.includes(note)),
    "The exit status follows the team's budget.",
  ];
}

function budgetJson({ owner, forAll, verdict, budget, limit, used, client, ...basis }: BudgetCheck): object {
  const { session, model, counter, window, scopes } = basis;
  const held = { owner, forAll, verdict, total: budget.total, budget: limit, used };
  return { ...held, client: client.id, session, model, counter, window, scopes };
}

function remedyLines(budgeting: Budgeting, weighing: Weighing, options: BudgetOptions): Line[] {
  const { inventory } = budgeting;
  const { budget, request, loaded, mcpOnly, maxAge } = options;
  const budgetFlags = flagsOf({ budget, request, loaded, 'mcp-only': mcpOnly, 'max-age': maxAge });
  const isWhole = budgeting.budget.total === 'request' && !inventory.unverified;
  return [
    '',
    ...(isWhole ? [...partLines(inventory, weighing), '', 'The heaviest:'] : ['The heaviest tools:']),
    ...heavyLines(inventory, heaviestIn(budgeting, weighing)),
    '',
    ...waysDown(budgetFlags, budgeting.context.options, isWhole),
  ];
}

export async function check(environment: Environment, options: BudgetOptions): Promise<number> {
  if (options.budget === 'none' || options.budget === 'default')
    return (await import('./drop-budget.ts')).dropBudget(environment, options);
  const budgeting = await openBudgeting(environment, options, 'check');
  const { inventory, budget, limit, personal } = budgeting;
  const weighing = weighSaved(inventory);
  const checked = checkOf(budgeting);
  const { verdict, used, scopes, leftOut, leftOutItems, unmeasured, unknownItems } = checked;
  const arrivals = withArrivals(budgeting);
  const files = savesForTeam(options) ? await saveForTeam(budgeting) : [];
  const savedForMe = options.save && !savesForTeam(options) ? [await saveForMe(budgeting)] : [];

  const notes = [
    ...problemLines(problemsOf(budgeting)),
    ...cautionLines(inventory, weighing),
    ...measurementLines(budgeting, Date.now()),
    ...arrivals.flatMap((server) => arrivalLines(server, flagsOf({ client: budgeting.context.options.client }))),
  ];
  if (options.json) {
    warn([...savedForMe, ...notes]);
    printJson({
      verdict,
      client: inventory.client.id,
      ...cautionJson(inventory, weighing),
      counter: inventory.counter.id,
      total: budget.total,
      budget: limit,
      used,
      totals: totalsJson(inventory, weighing.totals),
      heaviest: heaviestIn(budgeting, weighing),
      scopes,
      leftOut,
      leftOutItems,
      unmeasured,
      unknownItems,
      fromSnapshot: inventory.servers.filter(({ fromSnapshot }) => fromSnapshot).map(({ name }) => name),
      arrived: arrivals.flatMap(({ name: server, arrived }) => arrived.map((name) => ({ server, name }))),
      files,
      budgets: [checked, ...(personal ? [checkOf(personal)] : [])].map(budgetJson),
    });
  } else {
    print([
      ...(options.save ? [`Client: ${inventory.client.title}`] : []),
      ...savedForMe,
      ...files.map((file) => fileHeading(file, options.dryRun ?? false)),
      ...verdictLines(budgeting, personal ? "The team's budget · " : ''),
      ...basisLines(budgeting),
      ...notes.flatMap((note) => paragraph(note)),
      ...(verdict === 'over' ? remedyLines(budgeting, weighing, options) : []),
      ...(personal ? personalLines(personal, notes) : []),
    ]);
  }
  return VERDICTS[verdict].status;
}
