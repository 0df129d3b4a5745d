import type { Scope } from '../../../shared/inventory/inventory.ts';
import { hasOwnSystemDir } from '../../base/environment.ts';
import type { Site } from '../kit/client.ts';
import { checkoutOf, foldersUp } from '../kit/config/folders.ts';

export interface Locations {
  /** `.claude.json`: the user's servers, and each project's own. */
  state: string;
  userSettings: string;
  projectSettings: string;
  /** Lowest priority first. Tare writes to the last, which is in the project folder itself. */
  localSettings: string[];
  managedSettings: string[];
  managedServers: string;
  /** Every `.mcp.json`, nearest first. */
  projectServers: string[];
  /** The folder with the lists of marketplaces and installed plugins. */
  plugins: string;
  /** The folder that `.claude.json` files this project under. */
  projectKey: string;
}

export const localSettingsIn = (site: Site, folder: string): string =>
  site.paths.join(folder, '.claude', 'settings.local.json');

function managedFolder({ environment, paths }: Site): string {
  const { platform, systemDir } = environment;
  // The client has this path built in, and no longer looks in ProgramData.
  if (platform === 'win32' && hasOwnSystemDir(environment)) return 'C:\\Program Files\\ClaudeCode';
  return paths.join(systemDir, platform === 'linux' ? 'claude-code' : 'ClaudeCode');
}

export function locate(site: Site): Locations {
  const { environment, project, files } = site;
  const { join, resolve } = site.paths;
  const moved = environment.variables.CLAUDE_CONFIG_DIR
    ? resolve(project, environment.variables.CLAUDE_CONFIG_DIR)
    : null;
  const configDir = moved ?? join(environment.home, '.claude');
  const legacyState = join(configDir, '.config.json');
  const managed = managedFolder(site);
  const dropIns = join(managed, 'managed-settings.d');
  const checkout = checkoutOf(site);
  // The worktrees of a bare repository have no main checkout. They are filed under the bare folder, and share no settings.
  const bare = checkout?.linked && checkout.main === checkout.root ? checkout.gitDir : undefined;
  const projectKey = bare ?? (checkout?.linked ? checkout.main : checkout?.root) ?? project;
  return {
    state: files.exists(legacyState) ? legacyState : join(moved ?? environment.home, '.claude.json'),
    userSettings: join(configDir, 'settings.json'),
    projectSettings: join(project, '.claude', 'settings.json'),
    localSettings: [...new Set([bare ? project : projectKey, project])].map((folder) => localSettingsIn(site, folder)),
    managedSettings: [
      join(managed, 'managed-settings.json'),
      ...files
        .list(dropIns)
        .filter((name) => name.endsWith('.json') && !name.startsWith('.'))
        .map((name) => join(dropIns, name)),
    ],
    managedServers: join(managed, 'managed-mcp.json'),
    projectServers: foldersUp(site).map((folder) => join(folder, '.mcp.json')),
    plugins: resolve(project, environment.variables.CLAUDE_CODE_PLUGIN_CACHE_DIR || join(configDir, 'plugins')),
    projectKey,
  };
}

export function agentPath(site: Site, scope: Scope, name: string): string {
  const { userSettings, projectSettings } = locate(site);
  return site.paths.join(site.paths.dirname(scope === 'user' ? userSettings : projectSettings), 'agents', `${name}.md`);
}
