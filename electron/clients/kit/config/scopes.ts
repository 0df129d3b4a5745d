import type { Scope, Source } from '../../../../shared/inventory/inventory.ts';
import type { Setup, Site } from '../client.ts';

/** Whether what this scope says is to be read. Plugins are the user's, but for those that a reader finds in the project. */
export function counts({ scopes }: Site, scope: Source['scope']): boolean {
  return !scopes || scopes.some((chosen) => chosen === (scope === 'plugin' ? 'user' : scope));
}

/** Trust differs from person to person, so it plays no part where the user's files are left out. */
export const takesTrustAsGiven = (site: Site): boolean => site.trusted === true || !counts(site, 'user');

/** The narrowest scope that no teammate sees. */
export const personalScope = ({ scopes }: Setup): Scope | undefined =>
  scopes.find(({ reachesTeam }) => !reachesTeam)?.scope;
