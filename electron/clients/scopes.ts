import type { Source } from '../../shared/inventory.ts';
import type { Site } from './client.ts';

/** Whether what this scope says is to be read. Plugins are the user's. */
export function counts({ scopes }: Site, scope: Source['scope']): boolean {
  return !scopes || scopes.some((chosen) => chosen === (scope === 'plugin' ? 'user' : scope));
}
