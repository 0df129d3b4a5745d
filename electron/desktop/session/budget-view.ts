import type { BudgetCheck, BudgetOwner } from '../../../shared/budget/check.ts';
import type { TeamVerdict } from '../../../shared/budget/team.ts';
import type { View } from '../../../shared/ipc.ts';
import { TareError } from '../../base/errors.ts';
import type { Site } from '../../clients/kit/client.ts';
import type { TargetFlags } from '../../engine/read/choices.ts';
import type { Engine, PricedReading } from '../../engine/read/engine.ts';
import { ownProfiles, teamProfiles } from '../../engine/stores/profiles.ts';
import { noTeamFile, readTeamFile, teamFilePath } from '../../engine/stores/team-file.ts';
import { budgetsFor, type HeldBudget } from '../../features/budget/budgets.ts';
import { checkOf, measure } from '../../features/budget/measurement.ts';
import { profilesShown } from './profile-view.ts';

export interface OpenTeamBudget {
  held: HeldBudget;
  saved: BudgetCheck;
  /** It is for the open client, and the person has no budget of their own. */
  leads: boolean;
}

type Shown = Pick<View, 'ownBudget' | 'teamBudget' | 'team' | 'profiles' | 'fileErrors'>;

/** A broken file costs the window only what is in that file. `site` comes to hold every file that the verdicts rest on. */
export async function budgetView(
  engine: Engine,
  site: Site,
  open: PricedReading | null,
  choices: TargetFlags,
): Promise<{ shown: Shown; team: OpenTeamBudget | null }> {
  const fileErrors: string[] = [];
  const unlessBroken = async <Value>(read: () => Value | Promise<Value>): Promise<Value | undefined> => {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof TareError)) throw error;
      fileErrors.push(error.message);
      return undefined;
    }
  };
  const file = await unlessBroken(() => readTeamFile(site));
  const own = await unlessBroken(() => ownProfiles(site));
  const shared = file && (await unlessBroken(() => teamProfiles(file)));
  const profiles = profilesShown(engine, site, [...(own ?? []), ...(shared ?? [])], open?.target);
  const shown: Shown = { ownBudget: null, teamBudget: null, team: null, profiles, fileErrors };
  if (!open) return { shown, team: null };

  // With no flags, the team's verdict is that of a bare `tare check`.
  const wishes = { project: site.project, flags: {}, open: { ...choices, client: open.target.client.id } };
  const budgets = budgetsFor(engine, wishes, file ?? noTeamFile(site));
  const checked = (owner: BudgetOwner): Promise<Omit<OpenTeamBudget, 'leads'> | undefined> =>
    unlessBroken(async () => {
      const found = budgets.find((budget) => budget.owner === owner);
      if (!found) return undefined;
      const held = { ...found, target: (owner === 'team' && found.target()) || open.target };
      return { held, saved: checkOf(await measure(engine, held, { open, files: site.files })) };
    });
  const [personal, team] = [await checked('personal'), await checked('team')];
  if (file) {
    const verdicts = async (): Promise<TeamVerdict[]> =>
      file.clients.length === 0
        ? []
        : (await import('../../features/budget/team.ts')).teamVerdicts(engine, wishes, file, open.target, {
            open,
            files: site.files,
          });
    const named = file.clients.flatMap(({ client }) => client ?? []);
    shown.team = { clients: (await unlessBroken(verdicts)) ?? [], named, profile: file.profile ?? null };
  }
  shown.ownBudget = personal?.saved ?? null;
  if (!team) return { shown, team: null };
  shown.teamBudget = { ...team.saved, file: teamFilePath(site) };
  return { shown, team: { ...team, leads: !personal && team.held.target.client === open.target.client } };
}
