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

/** The native shape spells its keys in snake case. */
export const oauthKey = (key: string, native: boolean): string =>
  native ? key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`) : key;

/** An entry's `oauth` value. Only OpenCode 1 reads the other shape's keys, and only in its own. */
export function oauthOf(
  block: unknown,
  major: number,
  native: boolean,
  expansion: Expansion,
): OAuthSettings | false | undefined {
  if (!isObject(block)) return block === false ? false : undefined;
  const value = (key: string): unknown => block[oauthKey(key, native)] ?? block[oauthKey(key, native || major === 1)];
  const text = (key: string): string | undefined => [value(key)].filter(isString).map(expansion.text)[0];
  const clientId = text('clientId');
  return {
    clientId,
    clientSecret: text('clientSecret'),
    scope: text('scope'),
    redirectUri: text('redirectUri') ?? loopbackUri(major, clientId, value('callbackPort')),
  };
}

/** The reverse: a port alone, where that says it all. */
export function oauthBlock({ redirectUri, ...rest }: OAuthSettings, major: number, native: boolean): JsonObject {
  const callbackPort = callbackPortOf(redirectUri);
  const isUsual = redirectUri === loopbackUri(major, rest.clientId, callbackPort);
  const block = isUsual ? { ...rest, callbackPort } : { ...rest, redirectUri };
  return Object.fromEntries(Object.entries(block).map(([key, value]) => [oauthKey(key, native), value]));
}
