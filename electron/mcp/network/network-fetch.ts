// Every request of Tare's leaves through here: a listing's, a sign-in's and the gateway's.
import { createSecureContext } from 'node:tls';
import { Agent, type Dispatcher, ProxyAgent, type RequestInit as RequestOptions, fetch as request } from 'undici';
import { memoized } from '../../base/collections.ts';
import { ConnectFailure } from '../protocol/failures.ts';
import { type TlsSettings, tlsSettingsOf } from './certificates.ts';
import { unreachable } from './http-failures.ts';
import type { Network } from './network.ts';
import { isSecure, proxyFor } from './proxies.ts';

export type Fetch = (address: string | URL, init?: RequestInit) => Promise<Response>;

interface Route {
  proxy: string | undefined;
  tunnels: boolean;
  tls: TlsSettings | undefined;
  socketPath: string | undefined;
}

/** The caller has the deadline. Left alone, a request would fail after five silent minutes. */
const PATIENT = { headersTimeout: 0, bodyTimeout: 0 };

/** By the route as JSON, since reading a few hundred authorities is slow. */
const dispatcherOf = memoized((key: string): Dispatcher => {
  const { proxy, tunnels, tls, socketPath }: Route = JSON.parse(key);
  if (socketPath !== undefined) return new Agent({ ...PATIENT, connect: { socketPath } });
  const connect = tls && { secureContext: createSecureContext(tls), rejectUnauthorized: tls.rejectUnauthorized };
  if (!proxy) return new Agent({ ...PATIENT, connect });
  return new ProxyAgent({ ...PATIENT, uri: proxy, proxyTunnel: tunnels, requestTls: connect, proxyTls: connect });
});

export function dispatcherFor(url: URL, network: Network): Dispatcher {
  const proxy = proxyFor(url, network)?.url;
  const route: Route = {
    proxy: proxy?.href,
    tunnels: url.protocol !== 'http:' || !!network.rules.alwaysTunnels,
    tls: isSecure(url) || proxy?.protocol === 'https:' ? tlsSettingsOf(network) : undefined,
    socketPath: network.socketPath,
  };
  return dispatcherOf(JSON.stringify(route));
}

/** Node holds a follower's source only weakly, and a deadline that is collected never runs out. */
const sources = new WeakMap<AbortSignal, AbortSignal>();

/** Each request leaves a listener on its signal until it is collected, and a transport has one signal for all. */
function followerOf(source: AbortSignal): AbortSignal {
  const follower = AbortSignal.any([source]);
  sources.set(follower, source);
  return follower;
}

/** Fails with a `ConnectFailure` where no answer comes. */
export function fetchThrough(network: Network): Fetch {
  const dispatcherAt = memoized((origin: string) => dispatcherFor(new URL(origin), network));
  return async (address, init) => {
    const url = new URL(address);
    try {
      const signal = init?.signal && followerOf(init.signal);
      const response = await request(url, {
        ...(init as RequestOptions),
        signal,
        dispatcher: dispatcherAt(url.origin),
      });
      // The SDK knows only the runtime's own class.
      return new Response(response.body as ReadableStream | null, response as ResponseInit);
    } catch (error) {
      throw error instanceof ConnectFailure ? error : unreachable(error, url, network);
    }
  };
}
