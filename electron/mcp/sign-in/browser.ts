import fs from 'node:fs';
import { type Environment, pathsOf } from '../../base/environment.ts';
import { startProgram, windowsProgram } from '../../base/processes/programs.ts';

/** $BROWSER is a list of commands, in which %s stands for the address. No shell sees any of it. */
function browserCommands(address: string, { platform, variables }: Environment): string[][] {
  const chosen = (variables.BROWSER ?? '').split(pathsOf(platform).delimiter).filter((command) => command.trim());
  if (chosen.length === 0) {
    if (platform === 'win32')
      return [[windowsProgram('rundll32', { platform, variables }), 'url.dll,FileProtocolHandler', address]];
    return [[platform === 'darwin' ? 'open' : 'xdg-open', address]];
  }
  return chosen.map((command) => {
    const words = fs.existsSync(command) ? [command] : command.trim().split(/\s+/);
    return command.includes('%s') ? words.map((word) => word.replaceAll('%s', () => address)) : [...words, address];
  });
}

async function succeeds(
  [command = '', ...args]: string[],
  { home, variables, platform }: Environment,
): Promise<boolean> {
  const { ELECTRON_RUN_AS_NODE: _electronOnly, ...env } = variables;
  // The browser is the user's own, and stays when Tare goes.
  const child = startProgram(
    command,
    args,
    { variables: env, platform },
    { cwd: home, stdio: 'ignore', detached: true },
  );
  child.unref();
  return new Promise((resolve) => {
    child.once('error', () => resolve(false));
    child.once('exit', (status) => resolve(status === 0));
  });
}

/** False if no browser could be started. It stays pending for as long as one that was started runs. */
export async function openBrowser(address: URL, environment: Environment): Promise<boolean> {
  for (const command of browserCommands(address.href, environment)) {
    if (await succeeds(command, environment).catch(() => false)) return true;
  }
  return false;
}
