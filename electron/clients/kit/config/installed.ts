import path from 'node:path';
import spawn from 'cross-spawn';
import type { Environment } from '../../../base/environment.ts';
import { isString, valueAt } from '../../../base/json.ts';
import { findProgram, guardedVariables } from '../../../base/processes/programs.ts';
import { realPathOf, signatureOf } from '../../../files/config-files.ts';
import { readCache, writeCache } from '../../../files/own/own-files.ts';
import type { Client } from '../client.ts';

/** A first start on a busy machine, or behind a virus scanner, takes many seconds. */
const DEADLINE_MS = 30_000;
/** A version manager's shim stays the same file when the program behind it changes. */
const REMEMBERED_MS = 60 * 60 * 1000;
/** Long enough that one command waits only once for a program that hangs. */
const SILENCE_REMEMBERED_MS = 60 * 1000;

export interface Installed {
  program: string;
  /** Undefined where the program did not say it. */
  version: string | undefined;
}

/** An npm install says its version without being run. */
function packageVersion(client: Client, program: string): string | undefined {
  const manifests = ['..', '../..'].map((up) => readCache(path.join(program, up, 'package.json')));
  const own = manifests.find((manifest) => client.packages.some((name) => name === valueAt(manifest, 'name')));
  const version = valueAt(own, 'version');
  return isString(version) ? version : undefined;
}

function askProgram(program: string, environment: Environment): string | undefined {
  const options = {
    env: guardedVariables(environment),
    cwd: environment.home,
    timeout: DEADLINE_MS,
    killSignal: 'SIGKILL',
    windowsHide: true,
  } as const;
  const { stdout } = spawn.sync(program, ['--version'], { ...options, stdio: ['ignore', 'pipe', 'ignore'] });
  return /\d+\.\d+\.\d+/.exec(String(stdout))?.[0];
}

/** The client on the PATH, if there is one. Unless it `mayStart`, its last answer holds, however old. */
export function findInstalled(client: Client, environment: Environment, mayStart = true): Installed | undefined {
  const program = client.command === null ? undefined : findProgram(client.command, environment);
  if (program === undefined) return undefined;
  const stated = packageVersion(client, realPathOf(program));
  if (stated) return { program, version: stated };

  const file = path.join(environment.dataDir, 'cache', `version-${client.id}.json`);
  const [remembered, signature] = [readCache(file), signatureOf(program)];
  const known = [valueAt(remembered, 'installed')].find(isString);
  const fresh = Date.now() - Number(valueAt(remembered, 'at')) < (known ? REMEMBERED_MS : SILENCE_REMEMBERED_MS);
  if (!mayStart || (fresh && valueAt(remembered, 'signature') === signature)) return { program, version: known };
  const installed = askProgram(program, environment);
  writeCache(file, { version: 1, signature, at: Date.now(), installed });
  return { program, version: installed };
}
