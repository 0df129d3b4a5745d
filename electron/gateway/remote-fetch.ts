import { isWithinOrigin } from '@modelcontextprotocol/sdk/shared/transport.js';
import { isObject, isString, valueAt } from '../json.ts';
import { ConnectFailure } from '../servers/failures.ts';
import { checkRedirect, refusal } from '../servers/http-failures.ts';
import type { RemoteLaunch } from '../servers/listing.ts';
import type { Network } from '../servers/network.ts';
import { type Fetch, fetchThrough } from '../servers/network-fetch.ts';
import { type Grant, whyNoSignIn } from '../sign-in/grant.ts';
import type { Bearer } from './bearer.ts';
import { parsed } from './json-text.ts';
import { shieldedBody, unshielded } from './long-numbers.ts';

/** A refusal over HTTP, with the JSON-RPC error in its body if it had one. */
export class Refusal extends ConnectFailure {
  readonly body: unknown;

  constructor({ message, httpStatus }: ConnectFailure, body: unknown) {
    super('http-status', message, httpStatus);
    this.body = body;
  }
}

function signInNeeded(launch: RemoteLaunch, server: string): ConnectFailure {
  const why = whyNoSignIn(launch);
  const name = /^[\w.-]+$/.test(server) ? server : JSON.stringify(server);
  const message = why
    ? `It refused the request (HTTP 401). ${why}`
    : `It needs a sign-in, and Tare's gateway cannot use the client's. Run \`tare sign-in ${name}\`, then reconnect.`;
  return new ConnectFailure('http-status', message, 401);
}

export interface FetchOptions {
  launch: RemoteLaunch;
  network: Network;
  server: string;
  bearer: Bearer | null;
  pace(): Promise<void>;
}

/** Adds the sign-in, and turns each way that a request can fail into a named failure. A reply may be of any size. */
export function remoteFetch({ launch, network, server, bearer, pace }: FetchOptions): Fetch {
  const request = fetchThrough(network);
  const home = new URL(launch.url);
  return async (address, init = {}) => {
    const url = new URL(address);
    const body = isString(init.body) ? unshielded(init.body) : init.body;
    const attempt = (grant: Grant | null | undefined): Promise<Response> => {
      const headers = new Headers(init.headers);
      if (grant && isWithinOrigin(home, url)) headers.set('Authorization', `Bearer ${grant.accessToken}`);
      return request(url, { ...init, body, headers });
    };
    const grant = await bearer?.current();
    let response = await attempt(grant);
    if (response.status === 401 && grant) {
      await response.body?.cancel();
      const renewed = await bearer?.replace(grant);
      if (renewed) response = await attempt(renewed);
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
    if (response.status !== 200 || !response.body) return response;
    const isEvents = /event-stream/i.test(response.headers.get('content-type') ?? '');
    return new Response(shieldedBody(response.body, isEvents, pace), response);
  };
}
