// What holds for every client's candidate edits, so that no editor has to say it.
import { formatList } from '../../../shared/inventory/format.ts';
import type { Source } from '../../../shared/inventory/inventory.ts';
import { valueAt } from '../../base/json.ts';
import type { CandidateEdit, FileEdit } from '../../clients/kit/client.ts';
import { isEditable } from '../../clients/kit/rules/candidates.ts';
import { sameJson } from '../../files/edits/edits.ts';
import type { Planning } from '../changes/handler.ts';

function offerToEdit(sources: readonly Source[]): NonNullable<CandidateEdit['offer']> {
  const files = formatList([...new Set(sources.map(({ file }) => file))]);
  const scopes = new Set(sources.map(({ scope }) => scope));
  if (scopes.has('user'))
    return {
      label: 'Change it for all my projects',
      consequence: `Edits ${files}, which holds for all your projects.`,
    };
  const reach = scopes.has('project') ? 'reaches everyone on this project' : 'holds for you in this project';
  return { label: 'Edit that file', consequence: `Edits ${files}, which ${reach}.` };
}

/** A file that is not the person's is never edited, and one outside the scope only with consent. */
function withinScope(candidate: CandidateEdit, { context }: Planning): CandidateEdit[] {
  const { touches = [], scope = context.scope, needs = [], offer } = candidate;
  if (!touches.every(isEditable)) return [];
  const outside = touches.filter((source) => source.scope !== scope);
  if (outside.length === 0) return [candidate];
  const { label, consequence } = offerToEdit(outside);
  const both = `${consequence} ${offer?.consequence ?? ''}`.trim();
  return [{ ...candidate, needs: ['edit', ...needs], offer: { label, consequence: both } }];
}

/** Taking back Tare's own value comes before writing another, so that the file is as it was. */
function releasedFirst(candidate: CandidateEdit, { reading, context }: Planning): CandidateEdit[] {
  const released = candidate.edits.map((edit): FileEdit => {
    if (edit.op !== 'set' || !edit.releaseFirst) return edit;
    const { file, path, value } = edit;
    const current = valueAt(reading.site.files.json(file).value, ...path);
    const isOwn = !sameJson(current, value) && context.ownershipOf(file).value(path, current);
    return isOwn ? { file, op: 'release', path } : edit;
  });
  const differs = released.some((edit, at) => edit !== candidate.edits[at]);
  return differs ? [{ ...candidate, edits: released }, candidate] : [candidate];
}

export const underPolicy = (candidates: CandidateEdit[], planning: Planning): CandidateEdit[] =>
  candidates.flatMap((one) => withinScope(one, planning)).flatMap((one) => releasedFirst(one, planning));
