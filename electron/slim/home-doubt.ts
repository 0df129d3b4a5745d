// Whether the gateway can be sure that the home which it sees is the client's.
import { formatList } from '../../shared/format.ts';
import type { ServerEntry, Setup, Site } from '../clients/client.ts';
import { homingOf, movesHome } from '../clients/homes.ts';
import { valueAt } from '../json.ts';
import type { ServeCommand } from './command.ts';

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
  if (set.length > 0) return `its entry sets ${formatList(set)} for the gateway too, which may then read another home`;
  return withholds.every(isClients) && (withholds.length === 0 || gateway.own) ? undefined : unasked(withholds);
}

const unasked = ([variable]: readonly string[]): string =>
  `its entry does not pass ${variable} on to the gateway, which may then read another home`;

/** For the gateway as it runs. The entry that it reads need not be the one that started it. */
export function homeDoubt(site: Site, setup: Setup, command: ServeCommand): string | null {
  const { sets: [mark] = [], withholds = [] } = homingOf(command.client);
  if (withholds.length > 0 && !command.own) return unasked(withholds);
  const entry = setup.servers.find(({ name, gateway }) => name === command.server && gateway);
  if (entry) return entry.gateway?.homeDoubt ?? null;
  // Started by hand, it has no entry that could have changed its variables.
  const isByHand = mark ? site.environment.variables[mark] === undefined : command.project !== undefined;
  return isByHand ? null : 'it does not find its own entry, so it may be reading another home';
}
