import { extractWWWAuthenticateParams } from '@modelcontextprotocol/client';
import { isObject, isString, parsed, valueAt } from '../../base/json.ts';
import { checkRedirect, refusal } from '../../mcp/network/http-failures.ts';
import type { Network } from '../../mcp/network/network.ts';
import { type Fetch, fetchThrough } from '../../mcp/network/network-fetch.ts';
import { isWithinOrigin } from '../../mcp/network/origins.ts';
import { ConnectFailure } from '../../mcp/protocol/failures.ts';
import type { RemoteLaunch } from '../../mcp/protocol/listing.ts';
import { type Grant, whyNoSignIn } from '../../mcp/sign-in/grant.ts';
import type { Bearer } from './bearer.ts';

/** A refusal over HTTP, with the JSON-RPC error in its body if it had one. */
export class Refusal extends ConnectFailure {
  constructor(
    { message, httpStatus }: ConnectFailure,
    readonly body: unknown,
  ) {
    super('http-status', message, httpStatus);
  }
}

export class SignInNeeded extends ConnectFailure {}

const asArgument = (text: string): string => (/^[\w.:/-]+$/.test(text) ? text : JSON.stringify(text));

function signInNeeded(launch: RemoteLaunch, server: string): SignInNeeded {
  const why = whyNoSignIn(launch);
  const message = why
    ? `It refused the request (HTTP 401). ${why}`
    : `It needs a sign-in, and Tare's gateway cannot use the client's. Run \`tare sign-in ${asArgument(server)}\`, then reconnect.`;
  return new SignInNeeded('http-status', message, 401);
}

const lacksScope = (response: Response): boolean =>
  response.status === 403 && extractWWWAuthenticateParams(response).error === 'insufficient_scope';

/** They go into a command that someone will run, so only those that a shell takes for plain words. */
const scopesIn = (response: Response): string[] =>
  (extractWWWAuthenticateParams(response).scope ?? '').split(' ').filter((scope) => /^\w[\w.:/@+=-]*$/.test(scope));

function scopeNeeded(launch: RemoteLaunch, server: string, scopes: readonly string[]): SignInNeeded {
  const [why, named] = [whyNoSignIn(launch), scopes.join(' ')];
  const cause = `It needs ${named ? `the scope "${named}"` : 'a wider scope, and does not say which'} (HTTP 403).`;
  const command = `tare sign-in ${asArgument(server)} --oauth-scope ${asArgument(named || 'SCOPE')}`;
  return new SignInNeeded('http-status', `${cause} ${why ?? `Run \`${command}\`, then try again.`}`, 403);
}

export interface FetchOptions {
  launch: RemoteLaunch;
  network: Network;
  server: string;
  bearer: Bearer | null;
}

/** Adds the sign-in, and turns each way that a request can fail into a named failure. A reply may be of any size. */
export function remoteFetch({ launch, network, server, bearer }: FetchOptions): Fetch {
  const request = fetchThrough(network);
  const home = new URL(launch.url);
  // A sign-in replaces the last one, so it has to ask for all that was found missing so far.
  const missing = new Set<string>();
  return async (address, init = {}) => {
    const url = new URL(address);
    const attempt = (grant: Grant | null | undefined): Promise<Response> => {
      const headers = new Headers(init.headers);
      if (grant && isWithinOrigin(home, url)) headers.set('Authorization', `Bearer ${grant.accessToken}`);
      return request(url, { ...init, headers });
    };
    const grant = await bearer?.current();
    let response = await attempt(grant);
    if (response.status === 401 && grant) {
      await response.body?.cancel();
      const renewed = await bearer?.replace(grant);
      if (renewed) response = await attempt(renewed);
    }
    if (lacksScope(response) && grant) {
      const newer = await bearer?.newerThan(grant);
      if (newer) {
        await response.body?.cancel();
        response = await attempt(newer);
      }
    }
    if (lacksScope(response)) {
      await response.body?.cancel();
      for (const scope of scopesIn(response)) missing.add(scope);
      throw scopeNeeded(launch, server, [...missing]);
    }
    if (response.status === 401) {
      await response.body?.cancel();
      throw signInNeeded(launch, server);
    }
    // The SDK takes this to mean that the server has no stream, or no way to end a session.
    if (response.status === 405 && init.method !== undefined && init.method !== 'POST') return response;
    if (response.status >= 400) {
      const text = await response.text().catch(() => '');
      const error = valueAt(parsed(text), 'error');
      const isRpc = isObject(error) && Number.isInteger(error.code) && isString(error.message);
      throw new Refusal(await refusal(new Response(text, response), url), isRpc ? error : undefined);
    }
    if (response.status >= 300) checkRedirect(response, url);
    return response;
  };
}
