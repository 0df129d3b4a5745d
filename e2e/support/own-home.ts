// What keeps the tests and the benchmarks away from the home of whoever runs them.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {
  currentEnvironment,
  type Environment,
  pathsOf,
  type Variables,
  variableIn,
} from '../../electron/base/environment.ts';
import { homeVariables } from '../../electron/base/home-variables.ts';
import { findProgram } from '../../electron/base/processes/programs.ts';

const REAL = currentEnvironment({ anywhere: true });
const isWindows = REAL.platform === 'win32';

/** Windows has its temporary folder in the home, where a client would find the person's files above the project. */
export function makeRoot(prefix: string): string {
  const parent = isWindows ? path.join(path.parse(os.tmpdir()).root, 'tare-tests') : os.tmpdir();
  fs.mkdirSync(parent, { recursive: true });
  return fs.realpathSync.native(fs.mkdtempSync(path.join(parent, prefix)));
}

/** What a program needs in order to run, with git on the PATH. */
function systemVariables(): Record<string, string> & { PATH: string } {
  const node = path.dirname(process.execPath);
  if (!isWindows) return { PATH: [node, '/usr/bin', '/bin'].join(path.delimiter) };
  const SystemRoot = variableIn(REAL, 'SystemRoot') ?? 'C:\\Windows';
  const git = findProgram('git', REAL);
  const folders = [node, ...(git ? [path.dirname(git)] : []), path.join(SystemRoot, 'System32')];
  return { SystemRoot, PATH: folders.join(path.delimiter) };
}

/** Makes a home, and gives all the variables of a program that lives in it. */
export function makeHome(home: string): Record<string, string> & { HOME: string; PATH: string } {
  const variables = homeVariables(home, REAL.platform);
  for (const folder of [home, variables.APPDATA, variables.LOCALAPPDATA])
    if (folder) fs.mkdirSync(folder, { recursive: true });
  return { ...systemVariables(), ...variables };
}

/** Throws where a program with these variables would take the person's own home for its own. */
export function refuseRealHome(variables: Variables, real: Environment = REAL): void {
  const { platform, home, accountHome } = real;
  const names = platform === 'win32' ? ['USERPROFILE', 'APPDATA', 'LOCALAPPDATA'] : ['HOME'];
  for (const name of names) {
    const homes = [home, accountHome ?? home].map((one) => homeVariables(one, platform)[name]);
    const given = variableIn({ variables, platform }, name);
    // Without the variable, a program asks the system.
    if (
      !given ||
      [...homes, variableIn(real, name)].some((own) => own && pathsOf(platform).relative(own, given) === '')
    )
      throw new Error(
        `A test may not start on a real home, and its ${name} is ${given || 'not set'}. Use makeScratch.`,
      );
  }
}
