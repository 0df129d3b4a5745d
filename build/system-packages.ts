import type { Environment } from '../electron/environment.ts';
import { TareError } from '../electron/errors.ts';
import { outputOf, runAttached } from '../electron/runtime/run-program.ts';
import { aptArguments, installCommand, WINDOW_PACKAGES } from '../electron/runtime/system-libraries.ts';

const QUERY_DEADLINE_MS = 30_000;
/** A real keyring for the tests of sign-in, and a bus of its own to run it on. */
const KEYRING_PACKAGES = ['gnome-keyring', 'dbus'];

/** The names that installed packages have or provide. Null where dpkg does not manage the machine. */
async function installedNames(environment: Environment): Promise<Set<string> | null> {
  const format = ['db:Status-Status', 'Package', 'Provides'].map((field) => `\${${field}}`).join(',');
  const query = outputOf('dpkg-query', ['--show', `--showformat=${format}\n`], environment, QUERY_DEADLINE_MS);
  const report = await query.catch(() => null);
  if (report === null) return null;
  const rows = report.split('\n').map((line) => line.replace(/\(.*?\)| /g, '').split(','));
  return new Set(rows.flatMap(([status, ...names]) => (status === 'installed' ? names : [])));
}

/** Installs what the tests need when root on Debian. Anyone else is given the command. */
export async function ensureSystemPackages(environment: Environment): Promise<void> {
  if (environment.platform !== 'linux') return;
  // iproute2 brings up loopback in the network namespace that the real clients run in. procps has `ps`, and acl `setfacl`.
  const needed = [...WINDOW_PACKAGES, ...KEYRING_PACKAGES, 'acl', 'iproute2', 'procps', 'xvfb', 'xauth'];
  const installed = await installedNames(environment);
  if (!installed) {
    console.error(`The tests need this system's equivalents of these Debian packages: ${needed.join(' ')}`);
    return;
  }

  const missing = needed.filter((name) => !installed.has(name));
  if (missing.length === 0) return;
  if (process.getuid?.() === 0) {
    const unattended = { ...environment, variables: { ...environment.variables, DEBIAN_FRONTEND: 'noninteractive' } };
    // One unreachable source fails the update, though the others may have all that is needed.
    await runAttached('apt-get', ['update', '-qq'], environment.cwd, unattended);
    if ((await runAttached('apt-get', [...aptArguments(missing), '-qq'], environment.cwd, unattended)) === 0) return;
  }
  throw new TareError('refused', `The tests need system packages that are missing. Run:\n  ${installCommand(missing)}`);
}
