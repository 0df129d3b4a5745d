// What `check` says of each client, for a terminal or a log.
import { countsLoaded } from '../../../shared/budget/budget.ts';
import { formatDrift, profileVerdict, unmatchedNotes } from '../../../shared/budget/team.ts';
import { cautionLines } from '../../../shared/budget/unverified.ts';
import { serverIn } from '../../../shared/changes/kind.ts';
import { weighSaved } from '../../../shared/changes/selection.ts';
import { formatList, plainLine } from '../../../shared/inventory/format.ts';
import type { Weighing } from '../../../shared/totals/totals.ts';
import { basisOf, teamFilePath } from '../../engine/stores/team-file.ts';
import {
  checkOf,
  type Measurement,
  problemsOf,
  scopeThatCounts,
  withArrivals,
} from '../../features/budget/measurement.ts';
import { type Heavy, heaviestOf, heavyItems, heavyTools } from '../../features/report/request.ts';
import type { Budgeting, BudgetOptions } from '../common/budgeting.ts';
import type { Checked } from '../common/checking.ts';
import { problemLines } from '../common/problems.ts';
import { paragraph } from '../terminal/prose.ts';
import { type Line, styled } from '../terminal/style.ts';
import { gauge } from '../terminal/table.ts';
import { flagsOf, hint, waysDown } from './hints.ts';
import { measurementLines } from './measurement-lines.ts';
import { heavyLines, partLines } from './request-lines.ts';
import { arrivalLines } from './server-updates.ts';
import { budgetWords, profileOpening } from './verdict-words.ts';

const HEAVIEST = 10;

const STYLES = { under: 'good', over: 'bad', drift: 'bad', 'new-tools': 'caution', unmeasured: 'caution' } as const;

export function heaviestIn({ inventory, budget: { total } }: Budgeting, weighing: Weighing): Heavy[] {
  const tools = heavyTools(inventory, weighing, countsLoaded(total) ? 'tokens' : 'upfront').filter(
    ({ server }) => server !== null || !total.startsWith('mcp'),
  );
  return heaviestOf([...tools, ...(total === 'request' ? heavyItems(inventory, weighing) : [])], HEAVIEST);
}

function verdictLines(measurement: Measurement, whose = ''): Line[] {
  const { verdict, limit, used, opening, figure, terms } = budgetWords(measurement);
  const style = STYLES[verdict];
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

export function personalLines(personal: Measurement, said: readonly string[]): Line[] {
  const notes = [...problemLines(problemsOf(personal)), ...measurementLines(personal, Date.now())];
  return [
    '',
    ...verdictLines(personal, 'Your own budget · '),
    ...notes.filter((note) => !said.includes(note)),
    "The exit status follows the team's budget.",
  ];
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

/** A budget's doubts name those that have no figures at all. */
function unstartedLines({ figures, budgeting, context: { options } }: Checked): string[] {
  const named = budgeting?.unmeasured.map(({ name }) => name) ?? [];
  const names = figures.inventory.servers
    .filter(({ name, starts, untrusted }) => starts && untrusted && !named.includes(name))
    .map(({ name }) => plainLine(name));
  return options.connect && !options.trust && names.length > 0
    ? [`Not started, since the project decides what runs: ${formatList(names)}. If you trust that, add --trust.`]
    : [];
}

export function notesOn(checked: Checked): string[] {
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
    [styled(STYLES[verdict], `${profileOpening(profile)} ${profile.name}`), ` (${figures.inventory.client.title}).`],
    ...profile.drift.map((drift) => `  ${formatDrift(drift)}`),
    ...(verdict === 'drift' ? [driftHint(figures)] : []),
    ...doubts.flatMap((doubt) => paragraph(doubt)),
    ...(doubts.length > 0 && figures.unmeasured.length > 0
      ? [hint('Commit fresh lists:', 'tare check --connect --trust --save')]
      : []),
  ];
}

export function clientLines(checked: Checked, whose: string, options: BudgetOptions): Line[] {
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
