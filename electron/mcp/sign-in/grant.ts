import * as z from 'zod/mini';
import { digest } from '../../files/own/own-files.ts';
import { isSocketUrl } from '../network/sockets.ts';
import type { Launch, RemoteLaunch } from '../protocol/listing.ts';

const shape = z.lazy(() =>
  z.object({
    /** The one server that may be shown these tokens. */
    url: z.string(),
    resource: z.optional(z.string()),
    /** As found at sign-in. They are never looked up again, so a server cannot later point its tokens elsewhere. */
    tokenEndpoint: z.string(),
    revocationEndpoint: z.optional(z.string()),
    client: z.object({
      client_id: z.string(),
      client_secret: z.optional(z.string()),
      token_endpoint_auth_method: z.string(),
    }),
    accessToken: z.string(),
    refreshToken: z.optional(z.string()),
    /** Milliseconds since 1970. */
    expiresAt: z.optional(z.number()),
  }),
);

/** All that one sign-in gave. It never leaves the engine. */
export type Grant = z.infer<typeof shape>;

/** Names a sign-in without showing its URL, which may hold a key. */
export const idOf = (url: string): string => digest(url);

/** Null unless this is a whole grant for the URL with that id. */
export function grantFor(id: string, stored: unknown): Grant | null {
  const { data } = shape.safeParse(stored);
  return data && idOf(data.url) === id ? data : null;
}

export const secretsOfGrant = ({ accessToken, refreshToken, client }: Grant): string[] =>
  [accessToken, refreshToken, client.client_secret].filter((secret) => secret !== undefined);

/** Why the client would not sign in to this server, so that Tare must not either. */
export function whyNoSignIn(launch: Launch): string | null {
  if (launch.transport === 'stdio') return 'It is a local program, and only remote servers have a sign-in.';
  if (launch.transport === 'ws')
    return 'The client signs in to no WebSocket server. Check the credentials in its headers.';
  if (isSocketUrl(launch.url)) return 'Tare signs in to no server on a socket. Put credentials in its headers.';
  if (launch.oauth === false) {
    return 'Its entry has "oauth": false. Remove that to sign in, or put credentials in its headers.';
  }
  return Object.keys(launch.headers).some((name) => name.toLowerCase() === 'authorization')
    ? 'Its entry has its own Authorization header. Correct that header, or remove it to sign in.'
    : null;
}

export const takesSignIn = (launch: Launch): launch is RemoteLaunch => whyNoSignIn(launch) === null;
