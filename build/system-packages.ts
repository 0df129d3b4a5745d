import type { Environment } from '../electron/base/environment.ts';
import { TareError } from '../electron/base/errors.ts';
import { outputOf, runAttached } from '../electron/base/processes/run-program.ts';
import { hasDisplay } from '../electron/base/runtime/display.ts';
import { aptArguments, installCommand, WINDOW_PACKAGES } from '../electron/base/runtime/system-libraries.ts';

const QUERY_DEADLINE_MS = 30_000;
const DISPLAY_PACKAGES = ['xvfb', 'xauth'];
/** A real keyring and a bus to run it on, `setfacl`, and `ip` to bring up loopback in the real clients' namespace. */
const FULL_PACKAGES = ['gnome-keyring', 'dbus', 'acl', 'iproute2'];
/** For e2e/windows, whose programs are built for x64. The preloader keeps the addresses free that Windows needs. */
const WINE_PACKAGES = process.arch === 'x64' ? ['wine', 'wine64', 'wine64-preloader'] : [];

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
export async function ensureSystemPackages(environment: Environment, isFull: boolean): Promise<void> {
  if (environment.platform !== 'linux') return;
  const needed = [
    ...WINDOW_PACKAGES,
    // It has `ps`.
    'procps',
    // The test of a window's place starts a display of its own, to know the screen's size.
    ...(isFull || !hasDisplay(environment) ? DISPLAY_PACKAGES : []),
    ...(isFull ? [...FULL_PACKAGES, ...WINE_PACKAGES] : []),
  ];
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
