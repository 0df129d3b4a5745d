import { isObject, isString } from '../../base/json.ts';
import type { OAuthSettings } from '../../mcp/protocol/listing.ts';
import type { Expansion } from '../kit/config/expansion.ts';

/** OpenCode 1 always listens here. OpenCode 2 takes any free port. */
const FIRST_PORT = 19876;

/** An entry's `oauth` value. The native shape spells its keys in snake case. */
export function oauthOf(block: unknown, major: number, expansion: Expansion): OAuthSettings | false | undefined {
  if (!isObject(block)) return block === false ? false : undefined;
  const text = (value: unknown): string | undefined => (isString(value) ? expansion.text(value) : undefined);
  const clientId = text(block.clientId ?? block.client_id);
  const port = block.callbackPort ?? block.callback_port ?? (major === 1 && clientId ? FIRST_PORT : 0);
  const path = major === 1 ? '/mcp/oauth/callback' : '/callback';
  return {
    clientId,
    clientSecret: text(block.clientSecret ?? block.client_secret),
    scope: text(block.scope),
    redirectUri: text(block.redirectUri ?? block.redirect_uri) ?? `http://127.0.0.1:${port}${path}`,
  };
}
