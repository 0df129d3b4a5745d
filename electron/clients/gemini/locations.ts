import type { Site } from '../kit/client.ts';

export interface Locations {
  /** The folder that holds `.gemini`. */
  home: string;
  systemDefaults: string;
  systemSettings: string;
  systemPolicies: string;
  userSettings: string;
  userPolicies: string;
  projectSettings: string;
  trustedFolders: string;
  /** What `gemini mcp disable` writes. */
  enablement: string;
  extensions: string;
}

export function locate({ environment, project, paths }: Site): Locations {
  const { variables, platform, systemDir } = environment;
  const { dirname, join, resolve } = paths;
  const moved = (variable: string, usual: string): string => resolve(project, variables[variable] || usual);
  const home = moved('GEMINI_CLI_HOME', environment.home);
  const own = join(home, '.gemini');
  const system = join(systemDir, platform === 'darwin' ? 'GeminiCli' : 'gemini-cli');
  const systemSettings = moved('GEMINI_CLI_SYSTEM_SETTINGS_PATH', join(system, 'settings.json'));
  return {
    home,
    systemDefaults: moved('GEMINI_CLI_SYSTEM_DEFAULTS_PATH', join(dirname(systemSettings), 'system-defaults.json')),
    systemSettings,
    systemPolicies: join(system, 'policies'),
    userSettings: join(own, 'settings.json'),
    userPolicies: join(own, 'policies'),
    projectSettings: join(project, '.gemini', 'settings.json'),
    trustedFolders: moved('GEMINI_CLI_TRUSTED_FOLDERS_PATH', join(own, 'trustedFolders.json')),
    enablement: join(own, 'mcp-server-enablement.json'),
    extensions: join(own, 'extensions'),
  };
}
