import { stringify } from 'smol-toml';
import { pathsOf } from '../../../base/environment.ts';
import type { JsonObject } from '../../../base/json.ts';
import type { StdioLaunch } from '../../../mcp/protocol/listing.ts';
import type { Client } from '../client.ts';

type Servers = readonly [string, StdioLaunch][];

/** The demo's servers by name, as most clients spell an entry. */
export const plainEntries = (servers: Servers): JsonObject =>
  Object.fromEntries(servers.map(([name, { command, args, env }]) => [name, { command, args, env }]));

/** For a client whose user-level config is at this path in the home folder. The name tells JSON from TOML. */
export function demoIn(path: string, configOf: (servers: Servers) => JsonObject): Client['demoConfig'] {
  return ({ home, platform }, servers) => ({
    file: pathsOf(platform).join(home, path),
    text: path.endsWith('.toml') ? stringify(configOf(servers)) : `${JSON.stringify(configOf(servers), null, 2)}\n`,
  });
}
