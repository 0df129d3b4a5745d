import type { Source } from '../../../../shared/inventory/inventory.ts';
import { type Environment, pathsOf } from '../../../base/environment.ts';
import type { Site } from '../client.ts';
import { counts } from '../config/scopes.ts';

/** Where Electron apps keep a person's settings. */
export function appDataOf({ home, platform, variables }: Environment): string {
  const { join } = pathsOf(platform);
  if (platform === 'darwin') return join(home, 'Library', 'Application Support');
  if (platform === 'win32') return variables.APPDATA || join(home, 'AppData', 'Roaming');
  return variables.XDG_CONFIG_HOME || join(home, '.config');
}

/** Those of these files or folders that are to be read. */
export const pathsIn = (site: Site, byScope: Partial<Record<Source['scope'], string[]>>): string[] =>
  (['managed', 'user', 'project', 'local'] as const).flatMap((scope) =>
    counts(site, scope) ? (byScope[scope] ?? []) : [],
  );
