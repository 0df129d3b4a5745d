// Whether the gateway can be sure that the home which it sees is the client's.
import { formatList } from '../../../../shared/inventory/format.ts';
import { valueAt } from '../../../base/json.ts';
import { realPathOf } from '../../../files/config-files.ts';
import type { ServeCommand } from '../../../slim/entry/command.ts';
import type { ServerEntry, Setup, Site } from '../client.ts';
import { homingOf, movesHome } from '../config/homes.ts';

/** What the entry itself leaves in doubt, as one of an earlier release or one that was edited may. */
export function entryDoubt(site: Site, { entries }: Setup, entry: ServerEntry): string | undefined {
  const { name, gateway, gatewayLaunch } = entry;
  if (!gateway || !gatewayLaunch) return undefined;
  const { sets = [], withholds = [] } = homingOf(gateway.client);
  const place = entries.placeOf(name);
  const spec = place && entries.specOf(valueAt(site.files.json(place.file).value, ...place.path));
  const written = new Map(spec?.transport === 'stdio' ? spec.env : []);
  const isClients = (variable: string): boolean =>
    written.has(variable) ? written.get(variable) === entries.variable(variable) : sets.includes(variable);
  const set = Object.keys(gatewayLaunch.env).filter((one) => movesHome(gateway.client, one) && !isClients(one));
  const setter = set.every((one) => written.has(one)) ? 'its entry' : "the client's config";
  if (set.length > 0) return `${setter} sets ${formatList(set)} for the gateway too, which may then read another home`;
  return withholds.every(isClients) && (withholds.length === 0 || gateway.own) ? undefined : unasked(withholds);
}

const unasked = ([variable]: readonly string[]): string =>
  `its entry does not pass ${variable} on to the gateway, which may then read another home`;

/**
 * An entry outside the home is found from any home, so finding it proves none. The settings that moved the gateway
 * lie in the home that it no longer sees, and it cannot tell them from a shell that moved the client too.
 */
export function movedHomeDoubt(
  { environment }: Site,
  client: string,
  { source, reach }: ServerEntry,
): string | undefined {
  const { settingsMove } = homingOf(client);
  if (settingsMove === undefined || source.scope === 'user' || source.scope === 'local') return undefined;
  const { home, accountHome = home, platform } = environment;
  const variables = { ...reach.variables, ...reach.ofProject };
  const name = platform === 'win32' ? 'USERPROFILE' : 'HOME';
  const isAccounts = accountHome !== null && realPathOf(variables[name] ?? home) === realPathOf(accountHome);
  if (isAccounts && variables[settingsMove] === undefined) return undefined;
  const cause = isAccounts ? `${settingsMove} is set` : `${name} is not your account's home`;
  return `${cause}, and from an entry in ${source.file} the gateway cannot tell whether the client reads the same settings`;
}

/** For the gateway as it runs. The entry that it reads need not be the one that started it. */
export function homeDoubt(site: Site, setup: Setup, command: ServeCommand): string | null {
  const { sets: [mark] = [], withholds = [] } = homingOf(command.client);
  if (withholds.length > 0 && !command.own) return unasked(withholds);
  const entry = setup.servers.find(({ name, gateway }) => name === command.server && gateway);
  // Started by hand, it has no entry or settings that could have changed its variables.
  const isByHand = mark ? site.environment.variables[mark] === undefined : command.project !== undefined;
  if (entry) return entry.gateway?.homeDoubt ?? (isByHand ? null : movedHomeDoubt(site, command.client, entry)) ?? null;
  return isByHand ? null : 'it does not find its own entry, so it may be reading another home';
}
