import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import type { Environment } from '../../base/environment.ts';
import { messageOf, systemCodeOf } from '../../base/errors.ts';
import { isObject, isString, stringMapOf } from '../../base/json.ts';
import { superviseGroup } from '../../base/processes/process-groups.ts';
import { guardedVariables, windowsProgram } from '../../base/processes/programs.ts';
import { ConnectFailure } from '../protocol/failures.ts';
import type { HeadersHelper, RemoteLaunch } from '../protocol/listing.ts';
import { serverVariables } from './server-process.ts';

/** Both clients that have a helper allow it this long. */
const DEADLINE_MS = 10_000;
const MAX_OUTPUT_LENGTH = 64 * 1024;

/** It never quotes what the helper printed, which is a secret however it is spelled. */
export const helperFailure = (cause: string): ConnectFailure =>
  new ConnectFailure(
    'helper',
    `Its headers helper ${cause}. Run that command in a terminal, and check what it prints.`,
  );

async function outputOf(helper: HeadersHelper, environment: Environment, signal: AbortSignal): Promise<string> {
  const isWindows = environment.platform === 'win32';
  const child = spawn(helper.command, {
    shell: isWindows ? windowsProgram('cmd', environment) : '/bin/sh',
    cwd: fs.existsSync(helper.cwd) ? helper.cwd : environment.home,
    env: guardedVariables({ ...environment, variables: serverVariables(helper, environment) }),
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: !isWindows,
    windowsHide: true,
  });
  const end = superviseGroup(child, environment);
  const stop = new AbortController();
  const deadline = setTimeout(
    () => stop.abort(helperFailure(`did not end within ${DEADLINE_MS / 1000} s`)),
    DEADLINE_MS,
  );
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    if (output.length + text.length > MAX_OUTPUT_LENGTH) stop.abort(helperFailure('printed more than 64 KB'));
    else output += text;
  });
  try {
    const [status, ending] = await once(child, 'close', { signal: AbortSignal.any([signal, stop.signal]) });
    if (status !== 0) throw helperFailure(ending ? `was ended by ${ending}` : `exited with status ${status}`);
    return output;
  } catch (error) {
    throw stop.signal.reason ?? error;
  } finally {
    clearTimeout(deadline);
    child.stdout.destroy();
    await end();
  }
}

function headersIn(output: string): Record<string, string> {
  try {
    const printed: unknown = JSON.parse(output);
    if (isObject(printed) && Object.values(printed).every(isString))
      return Object.fromEntries(new Headers(stringMapOf(printed)));
  } catch {
    // These errors quote the text.
  }
  throw helperFailure('printed no JSON object of header names and values');
}

export interface Helped {
  /** With the helper's headers laid over the entry's. */
  launch: RemoteLaunch;
  /** What it printed, by lower-case name. */
  printed: Record<string, string>;
  /** Set where it failed, and the client goes on without it. */
  failure?: ConnectFailure;
}

/** Runs the entry's helper, if it has one. The caller has seen to trust. `environment` is what a server would inherit. */
export async function withHelpersHeaders(
  launch: RemoteLaunch,
  environment: Environment,
  signal: AbortSignal,
): Promise<Helped> {
  const { helper } = launch;
  if (!helper) return { launch, printed: {} };
  try {
    const printed = headersIn(await outputOf(helper, environment, signal));
    const own = Object.fromEntries(Object.entries(launch.headers).map(([name, value]) => [name.toLowerCase(), value]));
    const kept = helper.yields && own.authorization !== undefined && { authorization: own.authorization };
    return { launch: { ...launch, headers: { ...own, ...printed, ...kept } }, printed };
  } catch (error) {
    const failure =
      error instanceof ConnectFailure
        ? error
        : helperFailure(`could not be run (${systemCodeOf(error) ?? messageOf(error)})`);
    if (!helper.optional || signal.aborted) throw failure;
    return { launch, printed: {}, failure };
  }
}
