import { countsLoaded, unsoundness } from '../../../shared/budget/budget.ts';
import type { BudgetCheck } from '../../../shared/budget/check.ts';
import {
  formatDrift,
  gravest,
  profileVerdict,
  teamVerdict,
  unmatchedNotes,
  type Verdict,
} from '../../../shared/budget/team.ts';
import { cautionLines } from '../../../shared/budget/unverified.ts';
import type { FileDiff } from '../../../shared/changes/draft.ts';
import { serverIn } from '../../../shared/changes/kind.ts';
import { weighSaved } from '../../../shared/changes/selection.ts';
import { formatList, plainLine } from '../../../shared/inventory/format.ts';
import type { Weighing } from '../../../shared/totals/totals.ts';
import type { Environment } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import { overPicks, picksOf } from '../../engine/read/choose-target.ts';
import { ownBudgetsIn } from '../../engine/stores/settings.ts';
import { basisOf, teamFilePath } from '../../engine/stores/team-file.ts';
import type { Comparison } from '../../features/budget/comparison.ts';
import {
  checkOf,
  type Measurement,
  problemsOf,
  scopeThatCounts,
  withArrivals,
} from '../../features/budget/measurement.ts';
import { cautionJson, totalsJson } from '../../features/report/json.ts';
import { type Heavy, heaviestOf, heavyItems, heavyTools } from '../../features/report/request.ts';
import { type Budgeting, type BudgetOptions, measurementLines, savesForTeam } from '../common/budgeting.ts';
import { type Checked, type Checking, openChecking } from '../common/checking.ts';
import { EXIT, print, printJson, warn } from '../common/output.ts';
import { problemLines } from '../common/problems.ts';
import { fileHeading } from '../lines/file-lines.ts';
import { flagsOf, hint, waysDown } from '../lines/hints.ts';
import { heavyLines, partLines } from '../lines/request-lines.ts';
import { arrivalLines } from '../lines/server-updates.ts';
import { budgetWords, profileOpening } from '../lines/verdict-words.ts';
import { paragraph } from '../terminal/prose.ts';
import { type Line, styled } from '../terminal/style.ts';
import { gauge } from '../terminal/table.ts';

const HEAVIEST = 10;

type CheckOptions = BudgetOptions & { base?: string; format?: 'markdown' };

const VERDICTS = {
  under: { status: EXIT.done, style: 'good' },
  over: { status: EXIT.over, style: 'bad' },
  drift: { status: EXIT.over, style: 'bad' },
  'new-tools': { status: EXIT.over, style: 'caution' },
  unmeasured: { status: EXIT.unmeasured, style: 'caution' },
} as const;

async function saveForTeam(clients: Checking['clients']): Promise<FileDiff[]> {
  const { engine, target, options } = clients[0].context;
  // A check runs in hooks, and most never write.
  const { budgetEdits, saveOwn } = await import('../../features/budget/save.ts');
  return saveOwn(
    engine,
    target,
    (site) => clients.flatMap(({ figures }) => budgetEdits(site, figures)),
    options.dryRun,
  );
}

/** As the window saves them: the budget for this project or for all, and what the flags picked for this client. */
async function saveForMe({ context: { engine, target, options }, budget }: Budgeting): Promise<string> {
  const unsound = unsoundness(budget);
  if (unsound) throw new TareError('usage', unsound);
  const [{ client }, picks] = [target, picksOf(options)];
  const isForAll = options.scope === 'user';
  const { here } = ownBudgetsIn(engine.settings.read(), engine.siteOf(target.project));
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
  const { verdict, limit, used, opening, figure, terms } = budgetWords(measurement);
  const { style } = VERDICTS[verdict];
  const answer = [whose, styled(style, opening), ': ', styled('strong', figure)];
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

/** Those with no figures at all are named with the budget's doubts. */
function unstartedLines({ figures: { inventory, unmeasured }, context: { options } }: Checked): string[] {
  const names = inventory.servers
    .filter(({ name, starts, untrusted }) => starts && untrusted && !unmeasured.some((one) => one.name === name))
    .map(({ name }) => plainLine(name));
  return options.connect && !options.trust && names.length > 0
    ? [`Not started, since the project decides what runs: ${formatList(names)}. If you trust that, add --trust.`]
    : [];
}

function notesOn(checked: Checked): string[] {
  const { figures, budgeting, profile, context } = checked;
  const unmatched = profile ? unmatchedNotes(profile) : [];
  const problems = [...problemLines(problemsOf(figures)), ...unstartedLines(checked), ...unmatched];
  if (!budgeting) return problems;
  const { inventory } = budgeting;
  return [
    ...problems,
    ...cautionLines(inventory, weighSaved(inventory)),
    ...measurementLines(budgeting, Date.now()),
    ...withArrivals(budgeting).flatMap((server) => {
      // What the budget's own scopes have let in is settled only in those.
      const scope = serverIn(inventory, server.name)?.arrived.length ? scopeThatCounts(budgeting) : undefined;
      return arrivalLines(server, flagsOf({ client: context.options.client, scope }));
    }),
  ];
}

/** Some clients read another set of files in each folder, and the team's are beside its `.tare.json`. */
function driftHint({ writable: { site } }: Checked['figures']): Line {
  const folder = site.paths.relative(site.project, site.paths.dirname(teamFilePath(site)));
  return folder === ''
    ? hint('Write the profile into the files again:', 'tare sync')
    : hint("That is for a session in this folder. Check the team's own:", `tare check${flagsOf({ project: folder })}`);
}

function profileLines({ figures, profile }: Checked, notes: readonly string[]): Line[] {
  if (!profile) return [];
  const verdict = profileVerdict(profile);
  const doubts = profile.doubts.filter((doubt) => !notes.includes(doubt));
  return [
    [
      styled(VERDICTS[verdict].style, `${profileOpening(profile)} ${profile.name}`),
      ` (${figures.inventory.client.title}).`,
    ],
    ...profile.drift.map((drift) => `  ${formatDrift(drift)}`),
    ...(verdict === 'drift' ? [driftHint(figures)] : []),
    ...doubts.flatMap((doubt) => paragraph(doubt)),
    ...(doubts.length > 0 && figures.unmeasured.length > 0
      ? [hint('Commit fresh lists:', 'tare check --connect --trust --save')]
      : []),
  ];
}

const verdictOf = ({ budgeting, profile }: Checked): Verdict =>
  teamVerdict({ budget: budgeting && checkOf(budgeting), profile });

function clientLines(checked: Checked, whose: string, options: BudgetOptions): Line[] {
  const { budgeting } = checked;
  const notes = notesOn(checked);
  const isOver = budgeting && checkOf(budgeting).verdict === 'over';
  return [
    ...(budgeting ? [...verdictLines(budgeting, whose), ...basisLines(budgeting)] : []),
    ...notes.flatMap((note) => paragraph(note)),
    ...profileLines(checked, notes),
    ...(isOver ? remedyLines(budgeting, weighSaved(budgeting.inventory), options) : []),
  ];
}

function clientJson(checked: Checked): object {
  const { figures, budgeting, profile } = checked;
  const { inventory, scopes = null, unmeasured } = figures;
  const weighing = weighSaved(inventory);
  const check = budgeting && checkOf(budgeting);
  const arrivals = budgeting ? withArrivals(budgeting) : [];
  return {
    verdict: verdictOf(checked),
    client: inventory.client.id,
    ...cautionJson(inventory, weighing),
    counter: inventory.counter.id,
    total: check?.budget.total ?? null,
    budget: check?.limit ?? null,
    used: check?.used ?? null,
    totals: totalsJson(inventory, weighing.totals),
    heaviest: budgeting ? heaviestIn(budgeting, weighing) : [],
    scopes,
    leftOut: check?.leftOut ?? [],
    leftOutItems: check?.leftOutItems ?? [],
    unmeasured: unmeasured.map(({ name }) => name),
    unknownItems: check?.unknownItems ?? [],
    fromSnapshot: inventory.servers.filter(({ fromSnapshot }) => fromSnapshot).map(({ name }) => name),
    arrived: arrivals.flatMap(({ name: server, arrived }) => arrived.map((name) => ({ server, name }))),
    profile: profile?.name ?? null,
    drift: profile?.drift ?? [],
  };
}

function assertCompatible({ base, format, json, save }: CheckOptions): void {
  if (json && format) throw new TareError('usage', 'Give either --json or --format markdown.');
  const flag = base === undefined ? format && '--format markdown' : '--base';
  if (save && flag) throw new TareError('usage', `Give either --save or ${flag}: save first, and then check.`);
}

async function markdownOf(clients: Checking['clients'], comparison: Comparison | null): Promise<string> {
  const reports = clients.map((checked) => {
    const { budgeting } = checked;
    const isOver = budgeting && checkOf(budgeting).verdict === 'over';
    const heaviest = isOver ? heaviestIn(budgeting, weighSaved(budgeting.inventory)) : [];
    return { ...checked, notes: notesOn(checked), heaviest };
  });
  return (await import('../lines/check-markdown.ts')).checkMarkdown(reports, comparison);
}

export async function check(environment: Environment, options: CheckOptions): Promise<number> {
  assertCompatible(options);
  if (options.budget === 'none' || options.budget === 'default')
    return (await import('./drop-budget.ts')).dropBudget(environment, options);
  const { base, format } = options;
  const compare =
    base === undefined ? null : await (await import('./check-base.ts')).openComparison(environment, options, base);
  const { clients, personal } = await openChecking(environment, options);
  const since = await compare?.(clients);
  const verdict = gravest(clients.map(verdictOf));
  const deciding = clients.find((checked) => verdictOf(checked) === verdict) ?? clients[0];
  const files = savesForTeam(options) ? await saveForTeam(clients) : [];
  const savedForMe =
    options.save && !savesForTeam(options) && deciding.budgeting ? [await saveForMe(deciding.budgeting)] : [];

  const notes = clients.flatMap(notesOn);
  if (format === 'markdown') {
    print([await markdownOf(clients, since?.comparison ?? null)]);
  } else if (options.json) {
    warn([...savedForMe, ...new Set([...notes, ...clients.flatMap(({ profile }) => profile?.doubts ?? [])])]);
    const budgets = [...clients.map(({ budgeting }) => budgeting), personal].flatMap((held) =>
      held ? budgetJson(checkOf(held)) : [],
    );
    const jsonOf = (checked: Checked): object => ({ ...clientJson(checked), ...since?.json(checked) });
    printJson({ ...jsonOf(deciding), files, budgets, clients: clients.map(jsonOf) });
  } else {
    const titles = clients.map(({ figures }) => figures.inventory.client.title);
    const whose = (at: number): string =>
      clients.length > 1 ? `${titles[at]} · ` : personal ? "The team's budget · " : '';
    print([
      ...(options.save ? [`Client: ${titles.join(', ')}`] : []),
      ...savedForMe,
      ...files.map((file) => fileHeading(file, options.dryRun ?? false)),
      ...clients.flatMap((checked, at) => [...(at > 0 ? [''] : []), ...clientLines(checked, whose(at), options)]),
      ...(personal ? personalLines(personal, notes) : []),
      ...(since?.lines() ?? []),
    ]);
  }
  return VERDICTS[verdict].status;
}
