// Every program that Tare starts by name is found here. Left to itself the system would also look in the working
// folder, which may be a stranger's project: on Windows always, and elsewhere for a relative or empty PATH entry.
import type { ChildProcess, SpawnOptions } from 'node:child_process';
import fs from 'node:fs';
import spawn from 'cross-spawn';
import { type Environment, pathsOf, type Variables, variableIn, variableKey } from '../environment.ts';

export type Machine = Pick<Environment, 'variables' | 'platform'>;

/** Where a Unix looks when there is no PATH. */
const DEFAULT_FOLDERS = ['/usr/bin', '/bin'];
const DEFAULT_ENDINGS = '.COM;.EXE;.BAT;.CMD';
const RUNS_ITSELF = /\.(?:com|exe|bat|cmd)$/i;

/** The absolute entries of the PATH. */
export function searchedFolders(machine: Machine): string[] {
  const { delimiter, isAbsolute } = pathsOf(machine.platform);
  const written = variableIn(machine, 'PATH')?.split(delimiter);
  if (machine.platform !== 'win32') return written?.filter(isAbsolute) ?? DEFAULT_FOLDERS;
  return (written ?? []).map((folder) => folder.replaceAll('"', '')).filter(isAbsolute);
}

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

export function findProgram(command: string, machine: Machine): string | undefined {
  const { join, extname } = pathsOf(machine.platform);
  const listed = (variableIn(machine, 'PATHEXT') || DEFAULT_ENDINGS).toLowerCase().split(';').filter(Boolean);
  const endings = machine.platform === 'win32' ? [...(extname(command) ? [''] : []), ...listed] : [''];
  return searchedFolders(machine)
    .flatMap((folder) => endings.map((ending) => join(folder, command + ending)))
    .find(isProgram);
}

/** A program looks up others in its turn, as `npx` does `node`, and has to keep to the same folders. */
export function guardedVariables(machine: Machine): Variables {
  const { variables, platform } = machine;
  const key = Object.keys(variables).find((name) => variableKey(name, platform) === 'PATH');
  // An empty PATH would itself stand for the working folder.
  const folders = searchedFolders(machine).join(pathsOf(platform).delimiter) || undefined;
  return {
    ...variables,
    ...(key && { [key]: folders }),
    ...(platform === 'win32' && { NoDefaultCurrentDirectoryInExePath: '1' }),
  };
}

function located(command: string, machine: Machine): string {
  const isPath = (machine.platform === 'win32' ? /[\\/]/ : /\//).test(command);
  const file = isPath ? command : findProgram(command, machine);
  if (file === undefined) throw Object.assign(new Error(`${command} was not found`), { code: 'ENOENT' });
  return file;
}

/** Windows knows no `#!`. cross-spawn stands in for it, and would look for the interpreter in the working folder. */
function interpreterOf(file: string, { platform }: Machine, cwd: string): string | undefined {
  if (platform !== 'win32' || RUNS_ITSELF.test(file)) return undefined;
  const script = pathsOf(platform).resolve(cwd, file);
  return isProgram(script)
    ? /^#! ?(?:\S*\/)?(?:env +)?([^\s/]+)/.exec(fs.readFileSync(script, 'latin1'))?.[1]
    : undefined;
}

/** Throws ENOENT for a name that is not on the PATH of `machine`, whose variables the program gets. */
export function startProgram(
  command: string,
  args: readonly string[],
  machine: Machine,
  options: Omit<SpawnOptions, 'env'> & { cwd?: string },
): ChildProcess {
  const file = located(command, machine);
  const interpreter = interpreterOf(file, machine, options.cwd ?? '.');
  const [program, words] = interpreter ? [located(interpreter, machine), [file, ...args]] : [file, args];
  // Through cross-spawn, since npm and npx are batch files on Windows.
  return spawn(program, words, { ...options, env: guardedVariables(machine) });
}

/** One of Windows's own programs, which no PATH has a say in. */
export const windowsProgram = (name: string, machine: Machine): string =>
  pathsOf('win32').join(variableIn(machine, 'SystemRoot') || 'C:\\Windows', 'System32', `${name}.exe`);
