import type { Variables } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import { isObject, isString, parsed } from '../../base/json.ts';
import type { Launch, OAuthSettings } from '../../mcp/protocol/listing.ts';
import { OAUTH_SECRET_VARIABLE, type ServeCommand, URL_VARIABLE } from './command.ts';
import { forServer } from './variables.ts';

function oauthIn(json: string, clientSecret: string | undefined): OAuthSettings | false {
  const block = parsed(json);
  if (block === undefined)
    throw new TareError('usage', 'tare serve: --oauth is not JSON. Switch Slim off and on again for this server.');
  if (!isObject(block)) return false;
  const text = (value: unknown): string | undefined => (isString(value) ? value : undefined);
  return {
    clientId: text(block.clientId),
    clientSecret,
    scope: text(block.scope),
    redirectUri: text(block.redirectUri),
  };
}

/** How to reach the server behind a gateway. `own` is what its entry adds to the environment, and where it runs. */
export function launchBehind(
  command: ServeCommand,
  variables: Variables,
  own: { env: Record<string, string>; cwd: string },
): Launch {
  const { remote, behind } = command;
  const [first = '', ...args] = behind;
  if (!remote) {
    const env = Object.fromEntries(forServer(command, Object.entries(own.env)));
    return { transport: 'stdio', command: first, args, env, cwd: own.cwd };
  }
  const variable = (name: string): string | undefined => own.env[name] ?? variables[name];
  return {
    transport: remote.transport,
    url: first === URL_VARIABLE ? (variable(first) ?? '') : first,
    headers: Object.fromEntries(
      remote.headers.map(([header, value]) => [header, value.replace(/\w+$/, (name) => variable(name) ?? '')]),
    ),
    ...(remote.oauth !== undefined && { oauth: oauthIn(remote.oauth, variable(OAUTH_SECRET_VARIABLE)) }),
  };
}
