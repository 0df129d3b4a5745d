import type { Site } from '../kit/client.ts';
import { checkoutOf, foldersUp } from '../kit/config/folders.ts';

export interface Locations {
  /** Grok's own folder. */
  home: string;
  user: string;
  /** Defaults that the user's file overrides, weakest first. */
  managed: string[];
  /** What overrides the user's file, weakest first. */
  required: string[];
  /** From the project folder up to the root of its repository. */
  folders: string[];
  /** The project's files, nearest first. */
  project: string[];
  trustStore: string;
  /** Grok trusts a repository as a whole, and a worktree along with the checkout that it was made from. */
  trustKey: string;
}

export function locate(site: Site): Locations {
  const { variables, systemDir } = site.environment;
  const { join, resolve } = site.paths;
  const home = resolve(site.project, variables.GROK_HOME || join(site.environment.home, '.grok'));
  const system = join(systemDir, 'grok');
  const user = join(home, 'config.toml');
  const checkout = checkoutOf(site);
  const folders = foldersUp(site, checkout?.root ?? site.project);
  return {
    home,
    user,
    managed: [system, home].map((folder) => join(folder, 'managed_config.toml')),
    required: [home, system].map((folder) => join(folder, 'requirements.toml')),
    folders,
    project: folders.map((folder) => join(folder, '.grok', 'config.toml')).filter((file) => file !== user),
    trustStore: join(home, 'trusted_folders.toml'),
    trustKey: checkout?.main ?? site.project,
  };
}
