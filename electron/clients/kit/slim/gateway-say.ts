import type { Environment } from '../../../base/environment.ts';
import { BARE_COMMAND, launcherFile } from '../../../slim/entry/launcher.ts';
import { isCarrier } from '../../../slim/entry/variables.ts';
import type { ServerEntry } from '../client.ts';
import { homingOf } from '../config/homes.ts';

/** All that has a say in what runs as the gateway, beyond what the server's own launch shows. Trust has to cover it. */
export function sayInGateway(entry: ServerEntry, environment: Environment): string[] {
  const { gateway, gatewayLaunch, launch, reach } = entry;
  if (!gateway || !gatewayLaunch) return [];
  const { sets = [] } = homingOf(gateway.client);
  const isCovered = ([name, value]: [string, string]): boolean =>
    isCarrier(name) ||
    sets.includes(name) ||
    reach.variables[name] === value ||
    (launch.transport === 'stdio' && launch.env[name] === value);
  const isTares = [BARE_COMMAND, launcherFile(environment)].includes(gateway.program);
  return [
    ...(isTares ? [] : [`Starts it through ${gateway.program}`]),
    ...Object.entries(gatewayLaunch.env)
      .filter((pair) => !isCovered(pair))
      .map(([name, value]) => `${name}=${value}`),
  ];
}
