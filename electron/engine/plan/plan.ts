import { type Change, kindOf } from '../../../shared/changes/change.ts';
import type { Draft } from '../../../shared/changes/draft.ts';
import { type Scope, toolId } from '../../../shared/inventory/inventory.ts';
import { groupedBy } from '../../base/collections.ts';
import type { CandidateEdit } from '../../clients/kit/client.ts';
import type { JournalState } from '../../files/journal.ts';
import { STAGES } from '../changes/handler.ts';
import { handlerOf } from '../changes/handlers.ts';
import { withCompanions } from './plan-files.ts';
import type { Projects } from './projects.ts';
import { type Plan, planStage } from './stage.ts';

function toolOf(change: Change): string | undefined {
  const { server = null, tool: name } = kindOf(change).subjects(change);
  return name === undefined ? undefined : toolId({ server, name });
}

/** Only the gate calls this: a plan that has not passed it must not be written. */
export function planDraft(
  projects: Projects,
  draft: Draft,
  journal: JournalState,
  defaultScopeOf: (change: Change) => Scope = () => draft.scope,
): Plan {
  const scopeOf = (change: Change): Scope => change.scope ?? defaultScopeOf(change);
  let plan: Plan = { changes: [], files: [], after: (before) => before, candidates: new Map(), failures: [] };
  const holds = ([change, candidate]: [Change, CandidateEdit]): boolean => {
    const before = projects.of(change);
    return handlerOf(change).isMade(change, plan.after(before), before, candidate);
  };
  const made: [Change, CandidateEdit][] = [];
  const planInStages = (all: Change[]): void => {
    for (const stage of STAGES) {
      const staged = all.filter((change) => handlerOf(change).stage === stage);
      for (const [priced, own] of groupedBy(staged, projects.of)) {
        for (const [scope, changes] of groupedBy(own, scopeOf)) {
          // A scope that a change names was chosen.
          const byDefault = draft.byDefault && changes.every((change) => change.scope === undefined);
          const earlier = plan.candidates.size;
          plan = planStage(priced, plan, { ...draft, scope, byDefault, changes }, journal);
          for (const taken of [...plan.candidates].slice(earlier)) if (holds(taken)) made.push(taken);
        }
      }
    }
  };

  planInStages(draft.changes);
  const followUps = [...plan.candidates.keys()].flatMap((change) => {
    const before = projects.of(change);
    return handlerOf(change)
      .followUps(change, { ...before, ...plan.after(before) }, scopeOf(change))
      .map((followUp) => ({ ...followUp, project: change.project }));
  });
  planInStages(followUps);

  // A later stage may have taken back what an earlier one made. Only a follow-up is meant to.
  const overruled = new Set(followUps.flatMap((change) => toolOf(change) ?? []));
  const unmade = made
    .filter((taken) => !holds(taken) && !overruled.has(toolOf(taken[0]) ?? ''))
    .map(([change]) => ({
      change,
      obstacle: 'another change in this draft takes that back. Apply them one at a time.',
      withheld: [],
      lastTry: plan.after(projects.of(change)).setup,
    }));
  const files = withCompanions(projects.open, plan.files, journal.marks);
  return { ...plan, files, failures: [...plan.failures, ...unmade] };
}
