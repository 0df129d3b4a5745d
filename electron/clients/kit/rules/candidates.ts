import { formatList } from '../../../../shared/inventory/format.ts';
import { SCOPES, type Source, type ToolRef } from '../../../../shared/inventory/inventory.ts';
import type { CandidateEdit, Setup } from '../client.ts';

/** No tool has this name, so only a rule for all of the server's tools covers it. */
export const anyToolOf = (server: string): ToolRef => ({ server, name: 'x-any-tool-0' });

/** What the names of a server's tools start with. */
export const prefixesIn =
  (setup: Setup) =>
  (server: string): string =>
    setup.wireName({ server, name: 'x' }).slice(0, -1);

export const isEditable = (source: Source): boolean => SCOPES.some((scope) => scope === source.scope);

/** The offer to edit files that are outside the chosen scope. */
export function editOffer(sources: readonly Source[]): NonNullable<CandidateEdit['offer']> {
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
