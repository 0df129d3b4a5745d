import os from 'node:os';
import path from 'node:path';
import { TareError } from './errors.ts';

export type Variables = Readonly<Record<string, string | undefined>>;

/** All that Tare knows of the machine. Nothing else reads it, so tests never touch a real home. */
export interface Environment {
  home: string;
  /** The home that the system has on record, which no variable moves. Null where it has none. By default, `home`. */
  accountHome?: string | null;
  cwd: string;
  variables: Variables;
  platform: NodeJS.Platform;
  /** Holds the folders in which clients keep managed settings. */
  systemDir: string;
  /** Tare's own settings, trust, cache and journal. */
  dataDir: string;
}

export const pathsOf = (platform: NodeJS.Platform): path.PlatformPath =>
  platform === 'win32' ? path.win32 : path.posix;

/** Windows ignores the case of a variable's name. */
export const variableKey = (name: string, platform: NodeJS.Platform): string =>
  platform === 'win32' ? name.toUpperCase() : name;

export function variableIn(
  { variables, platform }: Pick<Environment, 'variables' | 'platform'>,
  name: string,
): string | undefined {
  if (Object.hasOwn(variables, name)) return variables[name];
  return Object.entries(variables).find(([key]) => variableKey(key, platform) === variableKey(name, platform))?.[1];
}

function defaultSystemDir(platform: NodeJS.Platform, variables: Variables): string {
  if (platform === 'darwin') return '/Library/Application Support';
  return platform === 'win32' ? variableIn({ variables, platform }, 'ProgramData') || 'C:\\ProgramData' : '/etc';
}

/** False where another folder stands in for the system's, which then holds every client's managed settings. */
export const hasOwnSystemDir = ({ platform, variables, systemDir }: Environment): boolean =>
  systemDir === defaultSystemDir(platform, variables);

function defaultDataDir(platform: NodeJS.Platform, home: string, variables: Variables): string {
  const { join } = pathsOf(platform);
  if (platform === 'darwin') return join(home, 'Library', 'Application Support', 'Tare');
  if (platform === 'win32') return join(variables.LOCALAPPDATA || join(home, 'AppData', 'Local'), 'Tare');
  return join(variables.XDG_DATA_HOME || join(home, '.local', 'share'), 'tare');
}

export function environmentOf(
  machine: Pick<Environment, 'home' | 'accountHome' | 'cwd' | 'variables' | 'platform'>,
): Environment {
  const { home, cwd, variables, platform } = machine;
  const { resolve } = pathsOf(platform);
  return {
    ...machine,
    systemDir: resolve(cwd, variables.TARE_SYSTEM_DIR || defaultSystemDir(platform, variables)),
    dataDir: resolve(cwd, variables.TARE_HOME || defaultDataDir(platform, home, variables)),
  };
}

/** `elsewhere` stands in for a working folder that has been deleted. */
function workingFolder(elsewhere?: string): string {
  try {
    return process.cwd();
  } catch {
    if (elsewhere !== undefined) return elsewhere;
    throw new TareError('usage', 'The working folder is no longer there. Change to one that is, and try again.');
  }
}

function accountHome(): string | null {
  try {
    return os.userInfo().homedir;
  } catch {
    return null;
  }
}

/** With `anywhere`, as for the window, where a person can pick a project, it does without a working folder. */
export function currentEnvironment({ anywhere = false } = {}): Environment {
  return environmentOf({
    home: os.homedir(),
    accountHome: accountHome(),
    cwd: workingFolder(anywhere ? os.homedir() : undefined),
    variables: { ...process.env },
    platform: process.platform,
  });
}
