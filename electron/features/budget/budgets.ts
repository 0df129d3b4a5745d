// The one way to the budgets that hold in a project, for the window and the command line alike.

import { type Budget, NO_OWN_BUDGETS, ownBudgetOf } from '../../../shared/budget/budget.ts';
import type { BudgetOwner } from '../../../shared/budget/check.ts';
import { ANTHROPIC_COUNTER } from '../../../shared/inventory/anthropic-counter.ts';
import type { Inventory, Scope } from '../../../shared/inventory/inventory.ts';
import { TareError } from '../../base/errors.ts';
import { chooseTarget, type Wishes } from '../../engine/read/choose-target.ts';
import type { Engine } from '../../engine/read/engine.ts';
import type { Target } from '../../engine/read/target.ts';
import { ownBudgetsIn } from '../../engine/stores/settings.ts';
import type { ItemSnapshot, ServerSnapshot, TeamFile } from '../../engine/stores/team-file.ts';
import { NOT_FOR_TEAMS, type TeamClient, teamClientOf } from '../../engine/stores/team-file.ts';

/** What is measured, and how. */
export interface Basis {
  target: Target;
  /** Those that are measured, where that is not all. A change counts only if it is written to one of them. */
  scopes?: readonly Scope[];
  /** The counts in the team's file. */
  committed: readonly ServerSnapshot[];
  seen?: readonly ItemSnapshot[];
}

/** A budget, with all that its verdict depends on. */
export interface HeldBudget extends Basis {
  owner: BudgetOwner;
  /** It is the person's budget for all projects. */
  forAll?: boolean;
  budget: Budget;
}

/** Its target is null where no client is evident. */
type Found<Held extends Basis> = Omit<Held, 'target'> & { target(): Target | null };
export type FoundBudget = Found<HeldBudget> & { team?: TeamClient };

export const teamBasis = (engine: Engine, wishes: Wishes, team: TeamClient): Found<Basis> => ({
  scopes: team.scopes,
  committed: team.snapshot ?? [],
  seen: team.seen,
  target: () => chooseTarget(engine, wishes, team),
});

/** Of the team's budgets, that of the client which this person means, or else the first. */
function teamBudgetFor(engine: Engine, { flags, open }: Wishes, { clients }: TeamFile): TeamClient | undefined {
  const budgeted = clients.filter(({ budget }) => budget);
  const meant =
    flags.client ?? open?.client ?? (budgeted.length > 1 ? engine.settings.readIfSound()?.lastClient : null);
  return budgeted.find(({ client }) => client === meant) ?? budgeted[0];
}

/** The one that decides comes first: a `given` one alone, else the team's and then the person's own. */
export function budgetsFor(engine: Engine, wishes: Wishes, file: TeamFile, given?: Budget | null): FoundBudget[] {
  const committed = file.clients.flatMap(({ snapshot = [] }) => snapshot);
  const ownTarget = (): Target | null => chooseTarget(engine, wishes);
  if (given) return [{ owner: 'given', budget: given, committed, target: ownTarget }];

  const team = teamBudgetFor(engine, wishes, file);
  // Damaged settings may hold the only budget, and must not stop the check of the team's.
  const settings = team || file.profile ? engine.settings.readIfSound() : engine.settings.read();
  const saved = settings ? ownBudgetsIn(settings, engine.siteOf(wishes.project)) : NO_OWN_BUDGETS;
  const own = ownBudgetOf(saved);
  const budgets: FoundBudget[] = [];
  if (team?.budget) budgets.push({ owner: 'team', budget: team.budget, team, ...teamBasis(engine, wishes, team) });
  if (own) {
    const inTeamsClient = { ...wishes, flags: { ...wishes.flags, client: team?.client } };
    const target = (): Target | null => ownTarget() ?? (team ? chooseTarget(engine, inTeamsClient) : null);
    budgets.push({ owner: 'personal', ...(saved.here === null && { forAll: true }), budget: own, committed, target });
  }
  return budgets;
}

/** A budget as the team would get it: with the model, counter and window that this person's own files led to. */
export function asTeamBudget(
  budget: Budget,
  { target, inventory: { model, counter } }: { target: Target; inventory: Inventory },
  file: TeamFile,
): HeldBudget {
  if (counter.id === ANTHROPIC_COUNTER)
    throw new TareError('usage', `Choose another counter than "${counter.id}" to share a budget. ${NOT_FOR_TEAMS}`);
  const team = teamClientOf(file, target.client.id);
  return {
    owner: 'team',
    budget,
    target: { ...target, model: model.id ?? undefined, counter: counter.id, window: model.window ?? undefined },
    scopes: team?.scopes ?? ['project'],
    committed: team?.snapshot ?? [],
    seen: team?.seen,
  };
}
