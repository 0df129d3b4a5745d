// What `check` and `fit` share: which budget holds, and the figures to hold against it.
import { type Budget, countsLoaded, limitOf, parseBudget, type TotalName } from '../../../shared/budget/budget.ts';
import { weighSaved } from '../../../shared/changes/selection.ts';
import { formatAge, formatTokens, plainLine } from '../../../shared/inventory/format.ts';
import type { Inventory, Problem, Server } from '../../../shared/inventory/inventory.ts';
import type { Environment } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import type { Site } from '../../clients/kit/client.ts';
import { projectFolder } from '../../engine/read/target.ts';
import { preferencesIn } from '../../engine/stores/settings.ts';
import { readTeamFile, type TeamFile, teamFilePath } from '../../engine/stores/team-file.ts';
import {
  DEFAULT_MAX_AGE_HOURS,
  isComplete,
  isMisdated,
  type Lapse,
  type Measured,
  UNPINNED_DAYS,
  withCommittedCounts,
} from '../../features/budget/status.ts';
import { type Context, loadPriced, openContext, openEngine, openRowlessContext } from './context.ts';
import type { Options } from './options.ts';
import { warn } from './output.ts';

export type BudgetOptions = Options & {
  budget?: string;
  loaded?: boolean;
  mcpOnly?: boolean;
  maxAge?: number;
  save?: boolean;
};

export interface Budgeting extends Measured {
  context: Context;
  budget: Budget;
  limit: number;
  /** Set where the budget is the team's, whose client, counter, window and scopes then hold too. */
  team: TeamFile | null;
  /** This person's own setup, with every scope. */
  whole: Inventory;
}

function totalFrom({ loaded, mcpOnly }: BudgetOptions): TotalName | undefined {
  if (mcpOnly) return loaded ? 'mcpLoaded' : 'mcpUpfront';
  return loaded ? 'loaded' : undefined;
}

function givenBudget({ budget }: BudgetOptions): Budget | null {
  const size = budget === undefined ? undefined : parseBudget(budget);
  if (size === null)
    throw new TareError(
      'usage',
      `The budget "${budget}" is not a number of tokens or a percentage. Give one such as 16000, 16K or 10%.`,
    );
  return size ? { ...size, total: 'upfront' } : null;
}

function withTeamChoices(options: BudgetOptions, team: TeamFile): BudgetOptions {
  // Another client's version and model would mean nothing.
  const { clientVersion, model } = (options.client ?? team.client) === team.client ? team : ({} as Partial<TeamFile>);
  return {
    client: team.client,
    clientVersion,
    session: team.session,
    model,
    counter: team.counter,
    window: team.window,
    ...options,
  };
}

function teamFileIfSound(site: Site): TeamFile {
  try {
    return readTeamFile(site);
  } catch (error) {
    if (!(error instanceof TareError)) throw error;
    warn([error.message]);
    return { file: teamFilePath(site), budget: null };
  }
}

/** `fit` with a budget of its own can do without the team's file. `check` vouches for that file too. */
export async function openBudgeting(
  environment: Environment,
  given: BudgetOptions,
  command: 'check' | 'fit',
): Promise<Budgeting> {
  const flagged = givenBudget(given);
  const engine = await openEngine(environment, given);
  const project = projectFolder(engine.environment, given.demo ? undefined : given.project);
  const file = (flagged && command === 'fit' ? teamFileIfSound : readTeamFile)(engine.siteOf(project));
  const team = !flagged && file.budget ? file : null;
  const chosen = flagged ?? file.budget ?? preferencesIn(engine.settings.read(), project).budget;
  if (!chosen)
    throw new TareError(
      'usage',
      `No budget is set here. Give one with --budget, such as 16000 or 10%, or put one in ${file.file}.`,
    );
  const budget = { ...chosen, total: totalFrom(given) ?? chosen.total };

  const open = command === 'check' ? openRowlessContext : openContext;
  const opened = await open(environment, team ? withTeamChoices(given, team) : given, engine);
  const scopes = given.save ? (file.scopes ?? ['project' as const]) : team?.scopes;
  const context = { ...opened, target: { ...opened.target, scopes } };
  const measured = await withCommittedCounts(
    engine,
    await loadPriced(context),
    file.snapshot,
    given.maxAge ?? DEFAULT_MAX_AGE_HOURS,
  );
  const limit = limitOf(budget, measured.priced.inventory.model.window);
  if (limit === null)
    throw new TareError(
      'usage',
      `A budget of ${budget.amount}% needs the window's size, which Tare does not know for this model. Give it with --window, such as --window 128K.`,
    );
  const whole = (scopes ? await engine.load(opened.target) : measured.priced).inventory;
  return { ...measured, context, budget, limit, team, whole };
}

/** The servers that are on for this person, in scopes that a team's budget does not read. */
export function leftOutOf({ priced, whole, budget }: Budgeting): { name: string; tokens: number | null }[] {
  const { shares } = weighSaved(whole);
  return whole.servers
    .filter(({ name, starts }) => starts && !priced.inventory.servers.some((server) => server.name === name))
    .map(({ name, measuredAt }) => ({
      name,
      tokens: measuredAt === null ? null : (shares.get(name)?.[countsLoaded(budget.total) ? 'loaded' : 'upfront'] ?? 0),
    }));
}

const LAPSES: Record<Lapse, string> = {
  outdated: 'is for another entry, counter or model; renew it with --save',
  expired: `is over ${UNPINNED_DAYS} days old, and its entry pins no version; renew it with --save, or pin one`,
  misdated: 'is dated in the future; renew it with --save',
};

function ageOf(measuredAt: number | null, now: number): string {
  if (measuredAt === null) return 'is unmeasured';
  return isMisdated(measuredAt)
    ? 'has figures that are dated in the future'
    : `was measured ${formatAge(measuredAt, now)}, which is too old`;
}

/** A person's own files hold whichever scopes the budget reads. */
export function problemsOf({ priced, whole }: Budgeting): Problem[] {
  const { problems } = priced.inventory;
  const isNew = ({ file }: Problem): boolean => !problems.some((problem) => problem.file === file);
  return [...problems, ...whole.problems.filter((problem) => problem.kind === 'damaged' && isNew(problem))];
}

/** Why the verdict is in doubt, and what stands in for a measurement. */
export function measurementLines(budgeting: Budgeting, now: number): string[] {
  const { priced, unmeasured, lapses, context } = budgeting;
  const leftOut = leftOutOf(budgeting).map(({ name, tokens }) => `${plainLine(name)} (${formatTokens(tokens)})`);
  const why = ({ name, error, state, measuredAt, untrusted }: Server): string => {
    if (!isComplete(priced, name))
      return `${plainLine(name)} did not list all its tools, as its pages go wrong. Update it, or tell its author.`;
    const lapse = lapses.get(name);
    const snapshotNote = lapse ? ` Its snapshot in .tare.json ${LAPSES[lapse]}.` : '';
    const next =
      error?.message ??
      (state === 'needs-sign-in' ? 'It needs sign-in.' : `Add --connect${untrusted ? ' --trust' : ''}.`);
    return `${plainLine(name)} ${ageOf(measuredAt, now)}. ${next}${snapshotNote}`;
  };
  const standIns = priced.inventory.servers.filter(({ fromSnapshot }) => fromSnapshot);
  return [
    ...(leftOut.length > 0
      ? [
          `Not counted, as this budget is for the ${context.target.scopes?.join(' and ')} scope only: ${leftOut.join(', ')}.`,
        ]
      : []),
    ...unmeasured.map(why),
    ...standIns.map(
      ({ name, measuredAt }) =>
        `${plainLine(name)} has no newer figures here: the snapshot in .tare.json, taken ${formatAge(measuredAt ?? now, now)}, stands in for it.`,
    ),
  ];
}

export const isInDoubt = (budgeting: Budgeting): boolean =>
  budgeting.unmeasured.length > 0 || problemsOf(budgeting).some(({ kind }) => kind === 'broken' || kind === 'damaged');
