import { isObject, isString, type JsonObject } from '../../base/json.ts';
import type { OAuthSettings } from '../../mcp/protocol/listing.ts';
import { callbackPortOf } from '../kit/config/entry-fields.ts';
import type { Expansion } from '../kit/config/expansion.ts';

/** OpenCode 1 always listens here. OpenCode 2 takes any free port. */
const FIRST_PORT = 19876;

function loopbackUri(major: number, clientId: string | undefined, port: unknown): string {
  if (major !== 1) return `http://127.0.0.1:${port ?? 0}/callback`;
  return `http://127.0.0.1:${port ?? (clientId ? FIRST_PORT : 0)}/mcp/oauth/callback`;
}

/** An entry's `oauth` value. The native shape spells its keys in snake case. */
export function oauthOf(block: unknown, major: number, expansion: Expansion): OAuthSettings | false | undefined {
  if (!isObject(block)) return block === false ? false : undefined;
  const text = (value: unknown): string | undefined => (isString(value) ? expansion.text(value) : undefined);
  const clientId = text(block.clientId ?? block.client_id);
  const port = block.callbackPort ?? block.callback_port;
  return {
    clientId,
    clientSecret: text(block.clientSecret ?? block.client_secret),
    scope: text(block.scope),
    redirectUri: text(block.redirectUri ?? block.redirect_uri) ?? loopbackUri(major, clientId, port),
  };
}

/** The reverse: a port alone, where that says it all. */
export function oauthBlock({ redirectUri, ...rest }: OAuthSettings, major: number): JsonObject {
  const callbackPort = callbackPortOf(redirectUri);
  const isUsual = redirectUri === loopbackUri(major, rest.clientId, callbackPort);
  return isUsual ? { ...rest, callbackPort } : { ...rest, redirectUri };
}
