import { positionOf } from '../../../shared/changes/kind.ts';
import type { NewToolsChange } from '../../../shared/changes/new-tools.ts';
import { formatPlace } from '../../../shared/inventory/format.ts';
import type { Rule, Scope } from '../../../shared/inventory/inventory.ts';
import { TareError } from '../../base/errors.ts';
import type { CandidateEdit, EditContext, FileEdit } from '../../clients/kit/client.ts';
import { anyToolOf } from '../../clients/kit/rules/candidates.ts';
import type { Reading } from '../read/engine.ts';
import { damageOf, listsFor, newToolsOf, type Place, placeIn, placesFor } from '../read/new-tools.ts';
import type { ChangeHandler, Planning } from './handler.ts';

function refuseIfDamaged(reading: Reading, places: Place[]): void {
  const [damage] = places.flatMap((place) => damageOf(reading, place) ?? []);
  if (damage) throw new TareError('refused', `${formatPlace(damage)}: ${damage.message}`);
}

function listCandidate(reading: Reading, name: string, { scope, tools }: EditContext): CandidateEdit {
  const place = placeIn(reading, scope, name);
  refuseIfDamaged(reading, [place]);
  if (listsFor(reading, name).some((list) => list.place.file === place.file)) return { edits: [] };
  const value = tools.filter((tool) => tool.server === name).map((tool) => tool.name);
  const lack = reading.setup.rulesForNewTools.length > 0 ? " that a team's file can safely hold" : '';
  const note = `${reading.target.client.title} has no rule for tools that do not exist yet${lack}, so new ones arrive on. Tare then drafts their denies, and tare check fails until that is settled.`;
  return { edits: [{ ...place, op: 'put', value }], note };
}

/** A rule keeps new tools out for certain, so where nobody chose the scope, one that has such rules comes first. */
function candidates(change: NewToolsChange, { reading, context }: Planning): CandidateEdit[] | string {
  if (context.unlisted.includes(change.name)) return 'its present tools are not known. Connect it first.';
  const { rulesForNewTools, editor } = reading.setup;
  const candidatesIn = (scope: Scope): CandidateEdit[] =>
    editor({ ...context, scope })(change).map((candidate) => ({ ...candidate, scope }));
  if (change.enabled) {
    refuseIfDamaged(reading, placesFor(reading, change.name));
    const unlisting = listsFor(reading, change.name).map(({ place }): FileEdit => ({ ...place, op: 'delete' }));
    const opening = rulesForNewTools.length > 0 ? candidatesIn(context.scope) : [{ edits: [] }];
    return opening.map((candidate) => ({ ...candidate, edits: [...candidate.edits, ...unlisting] }));
  }
  if (rulesForNewTools.includes(context.scope)) return candidatesIn(context.scope);
  const note = `New tools of ${change.name} are kept off in the user scope, and so in all your projects. In a team's file, those rules would override each teammate's own.`;
  const personal = context.byDefault && rulesForNewTools.includes('user') ? candidatesIn('user') : [];
  return [
    ...personal.map((candidate) => (candidate.edits.length > 0 ? { ...candidate, note } : candidate)),
    listCandidate(reading, change.name, context),
  ];
}

export const newTools: ChangeHandler<NewToolsChange> = {
  stage: 'new-tools',
  isRule: true,
  candidates,
  isMade: (change, after) => newToolsOf(after, change.name, []).newTools === positionOf(change),
  blocker({ name, enabled }, lastTry): Rule | null {
    const { offBy, onBy, refusedBy } = lastTry.verdict(anyToolOf(name));
    return enabled ? (refusedBy ?? offBy) : onBy;
  },
  mayAffect: ({ name }) => ({ tool: anyToolOf(name), shifts: ['on', 'off', 'stricter'] }),
  followUps: () => [],
};
