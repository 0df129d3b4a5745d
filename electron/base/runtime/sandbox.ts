// Chromium's sandbox on Linux needs user namespaces, or else a helper that runs as root.
import fs from 'node:fs';
import path from 'node:path';
import { quote } from 'shlex';
import type { Environment } from '../environment.ts';
import { findProgram } from '../processes/programs.ts';
import { outputOf } from '../processes/run-program.ts';

/** Chromium gives up with SIGTRAP, or with SIGILL or SIGABRT on some processors. */
const GAVE_UP = [132, 133, 134];
const SET_USER_ID = 0o4000;
const PROBE_DEADLINE_MS = 5000;

/** Chromium refuses to start its sandbox as root. */
export const sandboxFlags = (): string[] => (process.getuid?.() === 0 ? ['--no-sandbox'] : []);

async function hasNamespaces(environment: Environment): Promise<boolean> {
  if (!findProgram('unshare', environment)) return false;
  const probe = outputOf('unshare', ['--user', '--map-root-user', 'true'], environment, PROBE_DEADLINE_MS);
  return probe.then(() => true).catch(() => false);
}

/** The command that mends it, if the sandbox is why Electron ended with this status. */
export async function sandboxCure(
  executable: string,
  status: number,
  environment: Environment,
): Promise<string | null> {
  if (environment.platform !== 'linux' || !GAVE_UP.includes(status) || sandboxFlags().length > 0) return null;
  const helper = path.join(path.dirname(executable), 'chrome-sandbox');
  const stats = fs.statSync(helper, { throwIfNoEntry: false });
  if (!stats || (stats.uid === 0 && stats.mode & SET_USER_ID) || (await hasNamespaces(environment))) return null;
  return `sudo chown root ${quote(helper)} && sudo chmod 4755 ${quote(helper)}`;
}
