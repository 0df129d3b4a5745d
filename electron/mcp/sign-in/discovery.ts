import type { AuthorizationServerMetadata, FetchLike } from '@modelcontextprotocol/client';
import {
  checkResourceAllowed,
  discoverAuthorizationServerMetadata,
  discoverOAuthServerInfo,
  extractWWWAuthenticateParams,
} from '@modelcontextprotocol/client';
import { TareError } from '../../base/errors.ts';
import { isString, valueAt } from '../../base/json.ts';
import { checkedUrl } from '../network/http-failures.ts';
import type { RemoteLaunch } from '../protocol/listing.ts';
import { isLoopback } from './loopback.ts';

/** Who signs users in to a server, and what to ask it for. */
export interface Authority {
  metadata: AuthorizationServerMetadata;
  revocationEndpoint: string | undefined;
  resource: string;
  scope: string | undefined;
}

type Challenge = ReturnType<typeof extractWWWAuthenticateParams>;

/** A server's 401 may say where its metadata is. This is the only request here that carries the entry's headers. */
async function challengeOf(launch: RemoteLaunch, request: FetchLike): Promise<Challenge> {
  const post = { method: 'POST', body: JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'tools/list' }) };
  const headers = new Headers(launch.headers);
  headers.set('accept', 'application/json, text/event-stream');
  headers.set('content-type', 'application/json');
  for (const init of { http: [post], sse: [{}], auto: [post, {}], ws: [] }[launch.transport]) {
    const response = await request(launch.url, { ...init, headers });
    await response.body?.cancel();
    if (response.status === 401) return extractWWWAuthenticateParams(response);
  }
  return {};
}

/** The addresses are a stranger's text. One is handed to the system to open, and the others are sent secrets. */
function checkEndpoint(address: string, server: URL): void {
  const url = URL.canParse(address) ? new URL(address) : null;
  if (url?.protocol === 'https:') return;
  if (url?.protocol === 'http:' && (server.protocol === 'http:' || isLoopback(url))) return;
  const message = `Its sign-in names an address that is not https:// (${address}), which Tare does not use. Tell whoever runs the server.`;
  throw new TareError('refused', message);
}

const withoutSlash = (address: string): string => address.replace(/\/$/, '');

/**
 * Metadata counts only from the issuer that it names (RFC 8414). Servers that sign in through another's service often
 * publish a copy under their own address, so that service is asked for the original.
 */
async function fromIssuer(
  published: AuthorizationServerMetadata,
  address: string,
  server: URL,
  fetchFn: FetchLike,
): Promise<AuthorizationServerMetadata> {
  const { issuer } = published;
  if (withoutSlash(issuer) === withoutSlash(address)) return published;
  checkEndpoint(issuer, server);
  const original = await discoverAuthorizationServerMetadata(issuer, { fetchFn }).catch(() => undefined);
  if (original) return original;
  const message = `The sign-in at ${address} claims to be ${issuer}, which does not confirm it. Tell whoever runs the server.`;
  throw new TareError('refused', message);
}

/** Revision 2025-03-26 lets a server publish nothing and use these paths, with PKCE. */
function assumedAt(address: string): AuthorizationServerMetadata {
  const at = (path: string): string => new URL(path, address).href;
  return {
    issuer: withoutSlash(address),
    authorization_endpoint: at('/authorize'),
    token_endpoint: at('/token'),
    registration_endpoint: at('/register'),
    response_types_supported: ['code'],
    code_challenge_methods_supported: ['S256'],
  };
}

export async function discover(launch: RemoteLaunch, request: FetchLike): Promise<Authority> {
  const server = checkedUrl(launch);
  const challenge = await challengeOf(launch, request);
  // The SDK drops the revocation endpoint from OpenID metadata, which is the last thing that it fetches.
  let lastDocument: unknown;
  const fetchFn: FetchLike = async (address, init) => {
    const response = await request(address, init);
    lastDocument = response.ok
      ? await response
          .clone()
          .json()
          .catch(() => undefined)
      : undefined;
    return response;
  };
  const found = await discoverOAuthServerInfo(server, { ...challenge, fetchFn, skipIssuerMetadataValidation: true });
  const { resource, scopes_supported: scopes } = found.resourceMetadata ?? {};
  if (resource && !checkResourceAllowed({ requestedResource: server, configuredResource: resource })) {
    const message = `It asks for a sign-in to another server, ${resource}. If you trust that address, put it in the entry.`;
    throw new TareError('refused', message);
  }
  const { authorizationServerUrl: authority, authorizationServerMetadata: published } = found;
  const metadata = published ? await fromIssuer(published, authority, server, fetchFn) : assumedAt(authority);
  if (!metadata.code_challenge_methods_supported?.includes('S256')) {
    const message = `${metadata.issuer} does not say that it protects a sign-in with PKCE (S256), which MCP requires. Tell whoever runs the server, or put a key in the entry's headers.`;
    throw new TareError('refused', message);
  }
  const revocation = valueAt(lastDocument, 'revocation_endpoint');
  const revocationEndpoint = isString(revocation) ? revocation : undefined;
  const { authorization_endpoint, token_endpoint, registration_endpoint } = metadata;
  for (const address of [authorization_endpoint, token_endpoint, registration_endpoint, revocationEndpoint]) {
    if (address !== undefined) checkEndpoint(address, server);
  }
  const scope = (launch.oauth || undefined)?.scope || challenge.scope || scopes?.join(' ') || undefined;
  // A token is always bound to its server. The query stays out, since it may hold a key.
  return { metadata, revocationEndpoint, resource: resource ?? withoutSlash(server.origin + server.pathname), scope };
}
