// A real authorization server (oidc-provider) in front of a real MCP server (the SDK's), each on its own port.
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import type http from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import Provider, { type ClientMetadata } from 'oidc-provider';
import { listen } from './listen.ts';
import { REPOSITORY } from './scratch.ts';

export const BROWSER = `${process.execPath} ${path.join(REPOSITORY, 'e2e', 'support', 'browser.cjs')}`;

const KEY = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });

interface Options {
  /** With these, it offers no registration. */
  clients?: ClientMetadata[];
  /** Laid over the authorization server's metadata. */
  metadata?: object;
  /** The server's one scope. */
  scope?: string;
  /** A further scope, which only a call needs. */
  callScope?: string;
  tokenSeconds?: number;
}

export async function guardedServer({
  clients,
  metadata,
  scope = 'tools',
  callScope,
  tokenSeconds = 3600,
}: Options = {}) {
  const scopes = callScope ? [scope, callScope] : [scope];
  const state = {
    /** What the user does at the consent page. */
    user: 'agrees' as 'agrees' | 'denies' | 'is away',
    /** While set, each answers in place of the real server. */
    mcpFault: null as http.RequestListener | null,
    tokenFault: null as http.RequestListener | null,
    issued: [] as string[],
    grantTypes: [] as string[],
  };

  const auth = await listen(async (request, response) => {
    if (state.tokenFault && request.url === '/token') return state.tokenFault(request, response);
    if (metadata && request.url?.includes('/.well-known/oauth-authorization-server')) {
      const real = await (await fetch(`${auth.origin}/.well-known/openid-configuration`)).json();
      return response.end(JSON.stringify({ ...(real as object), ...metadata }));
    }
    if (!request.url?.startsWith('/interaction/')) return provider.callback()(request, response);
    if (state.user === 'is away') return response.end();
    if (state.user === 'denies') return provider.interactionFinished(request, response, { error: 'access_denied' });
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId: 'user', clientId: String(params.client_id) });
    grant.addOIDCScope(String(params.scope));
    grant.addResourceScope(String(params.resource), scopes.join(' '));
    const result = { login: { accountId: 'user' }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  });
  const provider: Provider = new Provider(auth.origin, {
    clients,
    scopes: [...scopes, 'offline_access'],
    jwks: { keys: [KEY] },
    cookies: { keys: [randomUUID()] },
    pkce: { required: () => true },
    findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    issueRefreshToken: () => true,
    rotateRefreshToken: true,
    expiresWithSession: () => false,
    ttl: { AccessToken: tokenSeconds, RefreshToken: 3600, Grant: 3600, Interaction: 600, Session: 600 },
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: !clients },
      revocation: { enabled: true },
      resourceIndicators: { getResourceServerInfo: (_context, audience) => ({ scope: scopes.join(' '), audience }) },
    },
  });
  provider.on('grant.success', ({ body, oidc }) => {
    const { access_token, refresh_token } = body as { access_token: string; refresh_token: string };
    state.issued.push(access_token, refresh_token);
    state.grantTypes.push(String(oidc.params?.grant_type));
  });

  let events: SSEServerTransport | undefined;
  const mcp = await listen(async (request, response) => {
    if (request.url === '/about') {
      return response.end(JSON.stringify({ resource: mcp.origin, authorization_servers: [auth.origin] }));
    }
    const token = request.headers.authorization?.replace('Bearer ', '') ?? '';
    if ((await provider.AccessToken.find(token))?.aud !== mcp.origin) {
      const challenge = `Bearer resource_metadata="${mcp.origin}/about", scope="${scope}"`;
      return response.writeHead(401, { 'www-authenticate': challenge }).end();
    }
    if (state.mcpFault) return state.mcpFault(request, response);
    if (request.url?.startsWith('/messages')) return events?.handlePostMessage(request, response);
    const server = new McpServer({ name: 'tracker', version: '1' });
    server.registerTool('list_issues', { description: 'Lists issues.' }, () => ({ content: [] }));
    server.registerTool('whoami', { description: `You hold ${token}.` }, () => ({ content: [] }));
    if (request.url === '/sse') {
      events = new SSEServerTransport('/messages', response);
      return server.connect(events);
    }
    const body = request.method === 'POST' ? JSON.parse(await text(request)) : undefined;
    const granted = (await provider.AccessToken.find(token))?.scopes;
    if (callScope && body?.method === 'tools/call' && !scopes.every((one) => granted?.has(one))) {
      const challenge = `Bearer error="insufficient_scope", scope="${callScope}"`;
      return response.writeHead(403, { 'www-authenticate': challenge }).end();
    }
    const transport = new StreamableHTTPServerTransport();
    await server.connect(transport);
    return transport.handleRequest(request, response, body);
  });

  return Object.assign(state, {
    auth,
    mcp,
    url: `${mcp.origin}/mcp`,
    /** The tokens that the authorization server would still take. */
    async liveTokens() {
      const found = state.issued.map(async (token) => {
        const stored = (await provider.AccessToken.find(token)) ?? (await provider.RefreshToken.find(token));
        return stored?.isValid ? [token] : [];
      });
      return (await Promise.all(found)).flat();
    },
    async revoke(kinds: ('AccessToken' | 'RefreshToken')[]) {
      for (const kind of kinds) for (const token of state.issued) await (await provider[kind].find(token))?.destroy();
    },
    close() {
      auth.close();
      mcp.close();
    },
  });
}
