import { pathsOf } from './environment.ts';

/** The variables that lead a program to this home. Windows has several, and fills in some that are left out. */
export function homeVariables(home: string, platform: NodeJS.Platform): Record<string, string> & { HOME: string } {
  if (platform !== 'win32') return { HOME: home };
  const { join, parse } = pathsOf(platform);
  const drive = parse(home).root.slice(0, -1);
  return {
    HOME: home,
    USERPROFILE: home,
    HOMEDRIVE: drive,
    HOMEPATH: home.slice(drive.length),
    APPDATA: join(home, 'AppData', 'Roaming'),
    LOCALAPPDATA: join(home, 'AppData', 'Local'),
  };
}
