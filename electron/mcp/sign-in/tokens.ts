// What Tare asks of an authorization server once it has a grant. None of it involves the user.

import { refreshAuthorization } from '@modelcontextprotocol/sdk/client/auth.js';
import { OAuthError } from '@modelcontextprotocol/sdk/server/auth/errors.js';
import type { AuthorizationServerMetadata, OAuthTokens } from '@modelcontextprotocol/sdk/shared/auth.js';
import { messageOf } from '../../base/errors.ts';
import { maskOf } from '../../base/secrets.ts';
import { plainFetch } from '../channels/http-channel.ts';
import type { Network } from '../network/network.ts';
import { excerptOf } from '../protocol/failures.ts';
import { type Grant, secretsOfGrant } from './grant.ts';

const REVOKE_DEADLINE_MS = 10_000;
/** Answers that mean the grant is over, where any other failure may pass. */
const ENDED = ['invalid_grant', 'invalid_client', 'unauthorized_client'];

export function tokenFields(tokens: OAuthTokens): Pick<Grant, 'accessToken' | 'refreshToken' | 'expiresAt'> {
  const { access_token: accessToken, refresh_token: refreshToken, expires_in: seconds } = tokens;
  return { accessToken, refreshToken, expiresAt: seconds ? Date.now() + seconds * 1000 : undefined };
}

/** An error of the SDK or of an authorization server, fit to show. */
export function causeOf(error: unknown, secrets: readonly string[]): string {
  // The SDK appends a body that it cannot parse, which may hold tokens that Tare has not seen.
  const [message = ''] = messageOf(error).split(/: (?:\[|SyntaxError)|\. Raw body/);
  if (error instanceof SyntaxError || message.startsWith('[')) return 'its answer was not valid OAuth';
  const words = error instanceof OAuthError ? [error.errorCode, message] : [message];
  return excerptOf(maskOf(secrets)(words.filter(Boolean).join(': '))).replace(/\.$/, '');
}

/** Null where the grant has ended, and only a new sign-in will do. */
export async function refresh(grant: Grant, network: Network, signal: AbortSignal): Promise<Grant | null> {
  const { tokenEndpoint, client, refreshToken, resource } = grant;
  if (!refreshToken) return null;
  try {
    const tokens = await refreshAuthorization(tokenEndpoint, {
      metadata: { token_endpoint: tokenEndpoint } as AuthorizationServerMetadata,
      clientInformation: client,
      refreshToken,
      resource,
      fetchFn: plainFetch(network, signal),
    });
    return { ...grant, ...tokenFields(tokens) };
  } catch (error) {
    if (error instanceof OAuthError && ENDED.includes(error.errorCode)) return null;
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
  const { client_id, client_secret = '', token_endpoint_auth_method: method } = client;
  const request = plainFetch(network, AbortSignal.timeout(REVOKE_DEADLINE_MS));
  const send = (token: string, token_type_hint: string): Promise<boolean> => {
    const [headers, body] = [new Headers(), new URLSearchParams({ token, token_type_hint })];
    if (method === 'client_secret_basic') {
      headers.set('Authorization', `Basic ${Buffer.from(`${client_id}:${client_secret}`).toString('base64')}`);
    } else body.set('client_id', client_id);
    if (method === 'client_secret_post') body.set('client_secret', client_secret);
    return request(revocationEndpoint, { method: 'POST', headers, body }).then(
      (response) => response.ok,
      () => false,
    );
  };
  const lasting = refreshToken === undefined ? undefined : await send(refreshToken, 'refresh_token');
  // Many servers cannot revoke an access token, which soon runs out anyway.
  const brief = await send(accessToken, 'access_token');
  return lasting ?? brief;
}
