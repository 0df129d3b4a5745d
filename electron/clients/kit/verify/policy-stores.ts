import type { Environment } from '../../../base/environment.ts';
import { messageOf } from '../../../base/errors.ts';
import { outputOf } from '../../../base/processes/run-program.ts';
import { managedProfile } from '../../../files/managed-profile.ts';

/** Where an administrator can set a client's policy outside its files. */
export interface PolicyStores {
  /** Its preference domain in a macOS profile. */
  domain: string;
  /** Its key under `SOFTWARE\Policies` in the Windows registry. */
  registryKey?: string;
}

const QUERY_MS = 10_000;

/** The parent is listed, since a query for a missing key fails just as a forbidden one does. */
async function registryKeyFor(name: string, environment: Environment): Promise<string | undefined> {
  for (const parent of ['HKLM\\SOFTWARE\\Policies', 'HKCU\\SOFTWARE\\Policies']) {
    const keys = (await outputOf('reg', ['query', parent], environment, QUERY_MS)).split(/\r?\n/);
    if (keys.some((key) => key.toLowerCase().endsWith(`\\${name.toLowerCase()}`))) return `${parent}\\${name}`;
  }
  return undefined;
}

/** Why the client must not run, if it has a policy that Tare cannot read and that no scratch home hides. */
export async function unreadPolicy(
  { domain, registryKey }: PolicyStores,
  environment: Environment,
): Promise<string | undefined> {
  const risk = 'could start hooks or servers whatever a copy says.';
  try {
    const inRegistry =
      environment.platform === 'win32' && registryKey && (await registryKeyFor(registryKey, environment));
    const store = managedProfile(domain, environment) ?? inRegistry;
    return store ? `${store} holds a policy that Tare does not read, and that ${risk}` : undefined;
  } catch (error) {
    return `the registry cannot be read (${messageOf(error)}), and a policy there ${risk}`;
  }
}
