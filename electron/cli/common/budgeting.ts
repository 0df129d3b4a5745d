// What `check` and `fit` share: which budget holds, and the figures to hold against it.
import { type Budget, limitOf, parseBudget, type TotalName } from '../../../shared/budget/budget.ts';
import type { Environment } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import type { Site } from '../../clients/kit/client.ts';
import { chooseTarget } from '../../engine/read/choose-target.ts';
import type { Engine, Reading } from '../../engine/read/engine.ts';
import { ownBudgetsIn } from '../../engine/stores/settings.ts';
import { noTeamFile, readTeamFile, type TeamClient, type TeamFile } from '../../engine/stores/team-file.ts';
import { asTeamBudget, budgetsFor, type FoundBudget, type HeldBudget } from '../../features/budget/budgets.ts';
import { type Measurement, measure } from '../../features/budget/measurement.ts';
import { type Context, connectIfAsked, failForClient, openEngine, rememberClient, wishesOf } from './context.ts';
import type { Options } from './options.ts';
import { warn } from './output.ts';

export type BudgetOptions = Options & {
  budget?: string;
  request?: boolean;
  loaded?: boolean;
  mcpOnly?: boolean;
  maxAge?: number;
  save?: boolean;
};

/** The budget that decides. `inventory` is what it measures, and `writable` what a change is planned on. */
export interface Budgeting extends Measurement {
  context: Context;
  limit: number;
  /** Set where the budget is the one in the team's file. */
  team: (TeamClient & { file: string }) | null;
}

function totalFrom({ request, loaded, mcpOnly }: BudgetOptions): TotalName | undefined {
  if (request && (loaded || mcpOnly))
    throw new TareError('usage', `Give either --request or ${loaded ? '--loaded' : '--mcp-only'}.`);
  if (request) return 'request';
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

function teamFileIfSound(site: Site): TeamFile {
  try {
    return readTeamFile(site);
  } catch (error) {
    if (!(error instanceof TareError)) throw error;
    warn([error.message]);
    return noTeamFile(site);
  }
}

/** `--save` writes the team's file, unless a personal scope is named. */
export const savesForTeam = ({ save, scope = 'project' }: BudgetOptions): boolean =>
  save === true && scope === 'project';

function heldOf(engine: Engine, project: string, found: FoundBudget, options: BudgetOptions): HeldBudget {
  return {
    ...found,
    budget: { ...found.budget, total: totalFrom(options) ?? found.budget.total },
    target: { ...(found.target() ?? failForClient(engine, project)), rowless: true },
  };
}

/** A person's own budget is told beside the team's, and nothing about it may stop that one's check. */
export async function personalBeside(
  context: Context,
  found: FoundBudget,
  options: BudgetOptions,
): Promise<Measurement | null> {
  const { engine, target } = context;
  try {
    const held = heldOf(engine, target.project, found, options);
    const connect = (reading: Reading): Promise<void> => {
      const { setup } = reading;
      const untried = setup.servers.filter((entry) => entry.starts && !engine.attemptFor(setup, entry));
      const names = untried.map(({ name }) => name);
      return connectIfAsked({ ...context, target: held.target }, reading, names);
    };
    return await measure(engine, held, { maxAgeHours: options.maxAge, connect, mustList: true });
  } catch (error) {
    if (!(error instanceof TareError)) throw error;
    warn([`Your own budget was not checked. ${error.message}`]);
    return null;
  }
}

/** What `--save` is about to write. The team's own budget keeps what its file says. */
async function toShare(engine: Engine, held: HeldBudget, file: TeamFile): Promise<HeldBudget> {
  if (held.owner === 'team') return { ...held, scopes: held.scopes ?? ['project'] };
  return asTeamBudget(held.budget, await engine.load(held.target), file);
}

/** A flag may move a file's only budget to another client. Of several, each is for its own. */
function clientsMeant({ clients }: TeamFile, { client, budget }: BudgetOptions): TeamClient[] {
  const isAny = client === undefined || budget !== undefined || clients.length < 2;
  return isAny ? clients : clients.filter((team) => team.client === client);
}

function failForBudget(engine: Engine, project: string, { file }: TeamFile, client?: string): never {
  const { here, forAll } = ownBudgetsIn(engine.settings.read(), engine.siteOf(project));
  const next =
    here === 'exempt' && forAll
      ? 'It is exempt from yours for all projects. End that with: tare check --budget default --save --scope local'
      : `Give one with --budget, such as 16000 or 10%, or put one in ${file}.`;
  throw new TareError('usage', `No budget is set here${client ? ` for ${client}` : ''}. ${next}`);
}

/** It can do without the team's file, if it has a budget of its own. */
export async function budgetingForFit(environment: Environment, options: BudgetOptions): Promise<Budgeting> {
  const engine = await openEngine(environment, options);
  const site = engine.siteOf(wishesOf(engine, options).project);
  const file = (givenBudget(options) ? teamFileIfSound : readTeamFile)(site);
  return budgetingIn({ environment, engine, file }, options, 'fit');
}

/** With `team`, for that one of the file's clients. */
export async function budgetingIn(
  {
    environment,
    engine,
    file,
    team: only,
  }: Pick<Context, 'environment' | 'engine'> & { file: TeamFile; team?: TeamClient },
  options: BudgetOptions,
  command: 'check' | 'fit',
): Promise<Budgeting> {
  const wishes = wishesOf(engine, options);
  const clients = only ? [only] : clientsMeant(file, options);
  const [first] = budgetsFor(engine, wishes, { ...file, clients }, givenBudget(options));
  if (!first) failForBudget(engine, wishes.project, file, clients === file.clients ? undefined : options.client);
  const chosen = heldOf(engine, wishes.project, first, options);
  const team = first.team ? { ...first.team, file: file.file } : null;
  // A hook checks the team's budget, with flags that say nothing of what this person works in.
  if (!team || command === 'fit') await rememberClient(engine, options);
  // Fit goes by the settings, so they have to be sound before any server is started for nothing.
  if (command === 'fit') engine.settings.read();

  const target = { ...chosen.target, rowless: command === 'check' };
  const held = savesForTeam(options) ? await toShare(engine, chosen, file) : { ...chosen, target };
  // The commands that are suggested have to mean the team's client, where a bare one would take another.
  const bare = { ...wishes, flags: { demo: options.demo, startsNothing: true } };
  const isElsewhere = team !== null && chooseTarget(engine, bare)?.client !== target.client;
  const meant = isElsewhere ? { ...options, client: target.client.id } : options;
  const context = { environment, engine, options: meant, target: held.target };
  const connect = (reading: Reading): Promise<void> => connectIfAsked(context, reading);
  const standards = { maxAgeHours: options.maxAge, mustList: command === 'check' };
  const measured = await measure(engine, held, { ...standards, connect, renews: savesForTeam(options) });
  const limit = limitOf(held.budget, measured.inventory.model.window);
  if (limit === null)
    throw new TareError(
      'usage',
      `A budget of ${held.budget.amount}% needs the window's size, which Tare does not know for this model. Give it with --window, such as --window 128K.`,
    );
  return { ...measured, context, limit, team };
}
