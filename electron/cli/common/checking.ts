// What `check` goes through: each of the team's clients, or else the one budget that holds.
import type { ProfileCheck } from '../../../shared/budget/team.ts';
import type { Environment } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import type { Engine, Reading } from '../../engine/read/engine.ts';
import { readTeamFile, type TeamClient, type TeamFile } from '../../engine/stores/team-file.ts';
import { budgetsFor, teamBasis } from '../../features/budget/budgets.ts';
import { type Figures, type Measurement, measure } from '../../features/budget/measurement.ts';
import { type Budgeting, type BudgetOptions, budgetingIn, personalBeside, savesForTeam } from './budgeting.ts';
import { type Context, connectIfAsked, failForClient, openEngine, wishesOf } from './context.ts';
import { unlistedLine } from './problems.ts';

/** One client. It has a budget, a profile that has to hold, or both. */
export interface Checked {
  context: Context;
  figures: Figures;
  budgeting: Budgeting | null;
  profile: ProfileCheck | null;
}

export interface Checking {
  clients: [Checked, ...Checked[]];
  /** The person's own budget, where the team's file decides. */
  personal: Measurement | null;
}

/** Empty where a flag's budget or the person's own decides. Undefined stands for a client that the file does not name. */
function teamsToCheck({ clients, profile }: TeamFile, options: BudgetOptions): (TeamClient | undefined)[] {
  const held = clients.filter(({ budget }) => budget || profile !== undefined);
  if (options.budget !== undefined || (options.save && !savesForTeam(options)) || held.length === 0) return [];
  if (options.client !== undefined) return [held.find(({ client = options.client }) => client === options.client)];
  const flag = options.model === undefined ? options.clientVersion && '--client-version' : '--model';
  if (flag && held.length > 1)
    throw new TareError('usage', `The team uses several clients, and ${flag} is meant for one. Name it with --client.`);
  return held;
}

async function unbudgeted(
  environment: Environment,
  engine: Engine,
  options: BudgetOptions,
  team: TeamClient,
): Promise<Omit<Checked, 'profile'>> {
  const wishes = wishesOf(engine, options);
  const found = teamBasis(engine, wishes, team);
  const target = { ...(found.target() ?? failForClient(engine, wishes.project)), rowless: true };
  const context = { environment, engine, options, target };
  const connect = (reading: Reading): Promise<void> => connectIfAsked(context, reading);
  const measuring = { maxAgeHours: options.maxAge, connect, mustList: true, renews: savesForTeam(options) };
  return { context, figures: await measure(engine, { ...found, target }, measuring), budgeting: null };
}

async function profileIn(figures: Figures, file: TeamFile): Promise<ProfileCheck | null> {
  if (file.profile === undefined) return null;
  const named = (await import('../../engine/stores/profiles.ts')).heldProfile(file);
  return named ? (await import('../../features/budget/team.ts')).profileCheckOf(figures, named) : null;
}

export async function openChecking(environment: Environment, options: BudgetOptions): Promise<Checking> {
  const engine = await openEngine(environment, options);
  const wishes = wishesOf(engine, options);
  const file = readTeamFile(engine.siteOf(wishes.project));
  const checked = async (team?: TeamClient): Promise<Checked> => {
    const own = { ...options, client: options.client ?? team?.client };
    if (team && !team.budget) {
      const found = await unbudgeted(environment, engine, own, team);
      const profile = await profileIn(found.figures, file);
      // A budget's doubts name such a server, and this client has none.
      const failed = found.figures.unmeasured.filter(({ state }) => state === 'failed').map(unlistedLine);
      return { ...found, profile: profile && { ...profile, doubts: [...profile.doubts, ...failed] } };
    }
    const budgeting = await budgetingIn({ environment, engine, file, team }, options, 'check');
    const profile = team ? await profileIn(budgeting, file) : null;
    return { context: budgeting.context, figures: budgeting, budgeting, profile };
  };
  const [first, ...others] = teamsToCheck(file, options);
  const clients: Checking['clients'] = [await checked(first)];
  for (const team of others) clients.push(await checked(team));

  const isTeams = first !== undefined || clients[0].budgeting?.team;
  const own = isTeams ? budgetsFor(engine, wishes, file).find(({ owner }) => owner === 'personal') : undefined;
  return { clients, personal: own ? await personalBeside(clients[0].context, own, options) : null };
}
