import { afterAll, expect, onTestFinished, test } from 'vitest';
import { listen } from '../../../e2e/support/listen.ts';
import { makeScratch } from '../../../e2e/support/scratch.ts';
import { networkOf, plainReach } from '../network/reach.ts';
import type { OAuthSettings } from '../protocol/listing.ts';
import { authorize } from './authorize.ts';

const scratch = makeScratch();
afterAll(() => scratch.remove());
const network = networkOf(plainReach(scratch.environment), scratch.environment, scratch.project);

/** A server that is its own authorization server, and has no metadata on itself as a resource. */
async function serve(changes: object = {}) {
  const server = await listen(({ url }, response) => {
    const { origin } = server;
    const metadata = {
      issuer: origin,
      authorization_endpoint: `${origin}/authorize`,
      token_endpoint: `${origin}/token`,
      response_types_supported: ['code'],
      code_challenge_methods_supported: ['S256'],
    };
    if (url === '/.well-known/oauth-authorization-server') response.end(JSON.stringify({ ...metadata, ...changes }));
    else if (url === '/token') response.end(JSON.stringify({ access_token: 't', token_type: 'Bearer' }));
    else response.writeHead(404).end();
  });
  onTestFinished(server.close);
  return { ...server, gaveTokens: () => server.requests.some(({ url }) => url === '/token') };
}

/** The browser comes back at once, with a code and whatever `more` holds. */
async function signIn(url: string, more = {}, oauth: OAuthSettings = { clientId: 'known' }) {
  let asked = new URLSearchParams();
  const launch = { transport: 'http', url, headers: {}, oauth } as const;
  const grant = await authorize(launch, network, AbortSignal.timeout(20_000), ({ searchParams }) => {
    asked = searchParams;
    const answer = new URLSearchParams({ code: 'c', state: asked.get('state') ?? '', ...more });
    void fetch(`${asked.get('redirect_uri')}?${answer}`).catch(() => {});
  });
  return { grant, asked };
}

test('a token is asked for the server even where it has no metadata, without the key in its URL', async () => {
  const { origin } = await serve();
  const { grant, asked } = await signIn(`${origin}/mcp?key=swordfish`);
  expect([asked.get('resource'), grant.resource]).toEqual([`${origin}/mcp`, `${origin}/mcp`]);
});

test('metadata that names another issuer gives way to that of the issuer, or is refused', async () => {
  const real = await serve();
  const copy = await serve({ issuer: real.origin });
  expect((await signIn(copy.origin)).grant.tokenEndpoint).toBe(`${real.origin}/token`);
  await expect(signIn((await serve({ issuer: copy.origin })).origin)).rejects.toThrow('does not confirm it');
  expect(copy.gaveTokens()).toBe(false);
});

test.each([[undefined], [['plain']]])(
  'an authorization server with the PKCE methods %j is refused',
  async (methods) => {
    const { origin } = await serve({ code_challenge_methods_supported: methods });
    await expect(signIn(origin)).rejects.toThrow('PKCE');
  },
);

test('a promised issuer has to come back, letter for letter', async () => {
  const { origin, gaveTokens } = await serve({ authorization_response_iss_parameter_supported: true });
  await expect(signIn(origin)).rejects.toThrow('without the name');
  await expect(signIn(origin, { iss: `${origin}/` })).rejects.toThrow('another authorization server');
  expect(gaveTokens()).toBe(false);
  expect((await signIn(origin, { iss: origin })).grant.accessToken).toBe('t');
});

test('a server that takes client ID metadata documents says so, and is given the address in the entry', async () => {
  const { origin } = await serve({ client_id_metadata_document_supported: true });
  await expect(signIn(origin, {}, {})).rejects.toThrow('client ID metadata document');
  const clientId = 'https://team.test/client.json';
  expect((await signIn(origin, {}, { clientId })).asked.get('client_id')).toBe(clientId);
});
