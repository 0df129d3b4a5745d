import { type Change, changeId, labelOf, serverOf } from '../../../shared/changes/change.ts';
import type { Draft, Refusal } from '../../../shared/changes/draft.ts';
import { formatList } from '../../../shared/inventory/format.ts';
import type { Scope } from '../../../shared/inventory/inventory.ts';
import { groupedBy } from '../../base/collections.ts';
import { personalScope } from '../../clients/kit/config/scopes.ts';
import { keyOf } from '../../files/edits/edits.ts';
import type { JournalState } from '../../files/journal.ts';
import { handlerOf } from '../changes/handlers.ts';
import { planDraft } from '../plan/plan.ts';
import type { Projects } from '../plan/projects.ts';
import type { Plan } from '../plan/stage.ts';
import { type Breach, breachesOf, exposuresOf } from './breaches.ts';
import { intentOf } from './drift.ts';
import { reachNotes } from './reach-notes.ts';

export interface GatedPlan {
  plan: Plan;
  /** Where the changes go that name no file of their own. */
  scope: Scope;
  refusals: Refusal[];
  notes: string[];
}

const isRule = (change: Change): boolean => handlerOf(change).isRule;

/** A change that names its scope stays in it. */
const takesScope = (change: Change): boolean => isRule(change) && change.scope === undefined;

function breachesIn(projects: Projects, plan: Plan, { consents, scope }: Draft): Breach[] {
  const found = projects.all.flatMap((before) => {
    const outcome = { files: plan.files, after: plan.after(before) };
    const changes = plan.changes.filter(
      (change) => projects.of(change) === before || (change.scope ?? scope) === 'user',
    );
    return [
      ...exposuresOf(before, outcome),
      ...breachesOf(before, outcome, intentOf(before, { ...plan, changes }, consents)),
    ];
  });
  // Several projects may read the file at fault.
  const all = [...new Map(found.map((breach) => [breach.cause, breach])).values()];
  // Beside a breach that no consent lifts, an offer would only lead to the next refusal.
  const firm = all.filter(({ offers = [] }) => offers.length === 0);
  return firm.length > 0 ? firm : all;
}

/** The changes that break a rule by themselves. A server's switches go together, since they may share one list. */
function culpritsIn(projects: Projects, draft: Draft, journal: JournalState): Change[] {
  const fails = (changes: Change[]): boolean =>
    breachesIn(projects, planDraft(projects, { ...draft, changes }, journal), draft).length > 0;
  const [scoped, placed] = [draft.changes.filter(takesScope), draft.changes.filter((change) => !takesScope(change))];
  const entries = placed.filter((change) => fails([change]));
  if (entries.length > 0 || scoped.length === 0) return entries.length > 0 ? entries : placed;
  const groupOf = (change: Change): string =>
    serverOf(change) === undefined ? changeId(change) : keyOf([serverOf(change), change.kind === 'new-tools']);
  const groups = [...groupedBy(scoped, groupOf).values()];
  const culprits = groups.length > 1 ? groups.filter((group) => fails([...placed, ...group])).flat() : [];
  return culprits.length > 0 ? culprits : scoped;
}

/** Plans a draft, and lets it pass only where it keeps the rules. Changes leave a default scope that cannot keep them. */
export function gatedPlan(projects: Projects, draft: Draft, journal: JournalState): GatedPlan {
  const priced = projects.open;
  const { setup } = priced;
  const plan = planDraft(projects, draft, journal);
  const breaches = breachesIn(projects, plan, draft);
  if (breaches.length === 0) return { plan, scope: draft.scope, refusals: [], notes: reachNotes(priced, plan) };

  const refused = (changes: Change[], instead?: string): GatedPlan => {
    const refusals = breaches.map(({ cause, step, rule, offers = [] }) => ({
      changes,
      rule,
      offers,
      message: `${cause} ${instead ?? (offers.length > 0 ? '' : step)}`.trim(),
    }));
    return { plan, scope: draft.scope, refusals, notes: [] };
  };
  const scope = personalScope(setup);
  const isShared = setup.scopes.some((choice) => choice.scope === draft.scope && choice.reachesTeam);
  const culprits = new Set(culpritsIn(projects, draft, journal));
  if (!scope || !isShared || ![...culprits].every(takesScope)) return refused([...culprits]);

  const second = planDraft(projects, draft, journal, (change) => (culprits.has(change) ? scope : draft.scope));
  if (second.failures.some(({ change }) => culprits.has(change)) || breachesIn(projects, second, draft).length > 0)
    return refused([...culprits]);
  if (!draft.byDefault) return refused([...culprits], `Use the ${scope} scope instead.`);
  const all = culprits.size === draft.changes.filter(takesScope).length;
  const what = all
    ? 'This goes'
    : `The change to ${formatList(
        [...culprits].map((change) => labelOf(change).subject),
        3,
      )} goes`;
  const reach = scope === 'user' ? ', and so holds in all your projects' : '';
  const note = `${what} to the ${scope} scope${reach}. In the team's file it ${breaches[0]?.gist ?? 'would override other rules of yours'}.`;
  return {
    plan: second,
    scope: all ? scope : draft.scope,
    refusals: [],
    notes: [note, ...reachNotes(priced, second)],
  };
}
