import type { Environment } from '../environment.ts';
import { outputOf } from '../processes/run-program.ts';

/** The Debian packages that Electron needs to show a window. */
export const WINDOW_PACKAGES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'libxss1', 'fonts-dejavu-core'];

const LDD_DEADLINE_MS = 10_000;

/** `satisfy` accepts a package that provides the name, as libasound2t64 does on newer releases. */
export const aptArguments = (packages: string[]): string[] => ['satisfy', '-y', '--no-install-recommends', ...packages];

export const installCommand = (packages: string[]): string =>
  `sudo apt-get update && sudo apt-get ${aptArguments(packages).join(' ')}`;

/** The shared libraries that the loader cannot find. Empty where there is no way to ask. */
export async function missingLibraries(executable: string, environment: Environment): Promise<string[]> {
  if (environment.platform !== 'linux') return [];
  const report = await outputOf('ldd', [executable], environment, LDD_DEADLINE_MS).catch(() => '');
  const names = report.match(/\S+(?= => not found)/g) ?? [];
  return [...new Set(names)];
}
