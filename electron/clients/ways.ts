import { formatList } from '../../shared/format.ts';
import { SCOPES, type Source } from '../../shared/inventory.ts';
import type { Way } from './client.ts';

export const isEditable = (source: Source): boolean => SCOPES.some((scope) => scope === source.scope);

/** The offer to edit files that are outside the chosen scope. */
export function editOffer(sources: readonly Source[]): NonNullable<Way['offer']> {
  const files = formatList([...new Set(sources.map(({ file }) => file))]);
  const scopes = new Set(sources.map(({ scope }) => scope));
  if (scopes.has('user')) {
    return {
      label: 'Change it for all my projects',
      consequence: `Edits ${files}, which holds for all your projects.`,
    };
  }
  const reach = scopes.has('project') ? 'reaches everyone on this project' : 'holds for you in this project';
  return { label: 'Edit that file', consequence: `Edits ${files}, which ${reach}.` };
}
