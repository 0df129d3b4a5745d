import { expect, test } from 'vitest';
import { withinOrigin } from './origins.ts';

test.each([
  ['POST', 307, '/next', 200],
  ['GET', 302, 'https://server.test/next', 200],
  ['POST', 302, '/next', 302],
  ['POST', 307, 'http://other.test/next', 307],
  ['POST', 307, 'https://server.test:8443/next', 307],
  ['GET', 307, 'http://user@server.test/next', 307],
  ['GET', 307, '/again', 307],
])('a %s that gets a %i to %s ends with %i', async (method, status, location, last) => {
  const request = withinOrigin(async (url) =>
    String(url).endsWith('/next') ? new Response() : new Response(null, { status, headers: { location } }),
  );
  expect((await request('http://server.test/mcp', { method })).status).toBe(last);
});
