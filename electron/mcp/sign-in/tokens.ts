// What Tare asks of an authorization server once it has a grant. None of it involves the user.

import { type FetchLike, OAuthError, parseErrorResponse } from '@modelcontextprotocol/client';
import * as z from 'zod/mini';
import { messageOf } from '../../base/errors.ts';
import { maskOf } from '../../base/secrets.ts';
import { plainFetch } from '../channels/http-channel.ts';
import type { Network } from '../network/network.ts';
import { excerptOf } from '../protocol/failures.ts';
import { type Grant, secretsOfGrant } from './grant.ts';

const REVOKE_DEADLINE_MS = 10_000;
/** Answers that mean the grant is over, where any other failure may pass. */
const ENDED = ['invalid_grant', 'invalid_client', 'unauthorized_client'];

const tokensShape = z.object({
  access_token: z.string(),
  token_type: z.string(),
  refresh_token: z.optional(z.string()),
  expires_in: z.optional(z.coerce.number()),
});

/** A form that is posted in the client's name. */
function postAs(client: Grant['client'], fields: URLSearchParams | Record<string, string>): RequestInit {
  const { client_id, client_secret, token_endpoint_auth_method: method } = client;
  const [headers, body] = [new Headers({ Accept: 'application/json' }), new URLSearchParams(fields)];
  headers.set('Content-Type', 'application/x-www-form-urlencoded');
  if (method === 'client_secret_basic') {
    headers.set('Authorization', `Basic ${Buffer.from(`${client_id}:${client_secret ?? ''}`).toString('base64')}`);
  } else body.set('client_id', client_id);
  if (method === 'client_secret_post' && client_secret) body.set('client_secret', client_secret);
  return { method: 'POST', headers, body };
}

/** The SDK's own call takes plain http only on loopback, which would shut out a server that is itself plain http. */
export async function requestTokens(
  { tokenEndpoint, client, resource }: Pick<Grant, 'tokenEndpoint' | 'client' | 'resource'>,
  fields: URLSearchParams,
  request: FetchLike,
): Promise<Pick<Grant, 'accessToken' | 'refreshToken' | 'expiresAt'>> {
  if (resource) fields.set('resource', resource);
  const response = await request(tokenEndpoint, postAs(client, fields));
  if (!response.ok) throw await parseErrorResponse(response);
  const tokens = tokensShape.parse(await response.json());
  const { access_token: accessToken, refresh_token: refreshToken, expires_in: seconds } = tokens;
  return { accessToken, refreshToken, expiresAt: seconds ? Date.now() + seconds * 1000 : undefined };
}

/** An error of the SDK or of an authorization server, fit to show. */
export function causeOf(error: unknown, secrets: readonly string[]): string {
  // The SDK appends a body that it cannot parse, which may hold tokens that Tare has not seen.
  const [message = ''] = messageOf(error).split(/: (?:\[|SyntaxError)|\. Raw body/);
  if (error instanceof SyntaxError || message.startsWith('[')) return 'its answer was not valid OAuth';
  const words = error instanceof OAuthError ? [...new Set([error.code, message])] : [message];
  return excerptOf(maskOf(secrets)(words.filter(Boolean).join(': '))).replace(/\.$/, '');
}

/** Null where the grant has ended, and only a new sign-in will do. */
export async function refresh(grant: Grant, network: Network, signal: AbortSignal): Promise<Grant | null> {
  const { refreshToken } = grant;
  if (!refreshToken) return null;
  try {
    const fields = new URLSearchParams({ grant_type: 'refresh_token', refresh_token: refreshToken });
    const tokens = await requestTokens(grant, fields, plainFetch(network, signal));
    return { ...grant, ...tokens, refreshToken: tokens.refreshToken ?? refreshToken };
  } catch (error) {
    if (error instanceof OAuthError && ENDED.includes(error.code)) return null;
    const cause = causeOf(error, secretsOfGrant(grant));
    throw new Error(`Its sign-in could not be renewed: ${cause}. Try again, or sign out and in.`);
  }
}

/** Whether the authorization server confirmed it. The SDK has no call for this (RFC 7009). */
export async function revoke(
  { revocationEndpoint, client, accessToken, refreshToken }: Grant,
  network: Network,
): Promise<boolean> {
  if (!revocationEndpoint) return false;
  const request = plainFetch(network, AbortSignal.timeout(REVOKE_DEADLINE_MS));
  const send = (token: string, token_type_hint: string): Promise<boolean> =>
    request(revocationEndpoint, postAs(client, { token, token_type_hint })).then(
      (response) => response.ok,
      () => false,
    );
  const lasting = refreshToken === undefined ? undefined : await send(refreshToken, 'refresh_token');
  // Many servers cannot revoke an access token, which soon runs out anyway.
  const brief = await send(accessToken, 'access_token');
  return lasting ?? brief;
}
