import { spawn } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { makeScratch, REFERENCE_SERVERS } from '../../../e2e/support/scratch.ts';
import { type ConnectOptions, listServer } from '../connect.ts';
import { LIKE_OPENCODE_1, listingOf, optionsFor, WITH_TYPESCRIPT } from '../fixtures/connecting.ts';

const scratch = makeScratch();
afterAll(() => scratch.remove());

const TRANSPORTS = ['http', 'sse', 'auto'] as const;

const list = (transport: (typeof TRANSPORTS)[number], url: string, options: Partial<ConnectOptions> = {}) =>
  listServer({ transport, url, headers: { 'X-Key': 'secret' } }, optionsFor(scratch.environment, options));
const failed = (code: string, text: string) => ({ failure: { code, message: expect.stringContaining(text) } });

async function everythingOver(mode: string) {
  const [command, script = ''] = REFERENCE_SERVERS.everything;
  const preload = new URL('../fixtures/loopback-only.ts', import.meta.url).href;
  const child = spawn(command, [...WITH_TYPESCRIPT, '--import', preload, script, mode], {
    env: scratch.env,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const [{ port }] = await once(child, 'message');
  return `http://127.0.0.1:${port}`;
}

async function serve(respond: (request: http.IncomingMessage, response: http.ServerResponse) => unknown) {
  const requests: http.IncomingMessage[] = [];
  const server = http.createServer((request, response) => {
    requests.push(request);
    respond(request, response);
  });
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`, requests, close };
}

/** A streamable server with one tool, which refuses everything but POST. */
const postOnly = (refusal: number) => async (request: http.IncomingMessage, response: http.ServerResponse) => {
  if (request.method !== 'POST') return response.writeHead(refusal).end();
  const { id, method } = (await json(request)) as { id?: number; method: string };
  if (id === undefined) return response.writeHead(202).end();
  const result =
    method === 'initialize'
      ? { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 'mock', version: '1' } }
      : { tools: [{ name: 'a' }] };
  response.writeHead(200, { 'content-type': 'application/json', 'mcp-session-id': 'one' });
  return response.end(JSON.stringify({ jsonrpc: '2.0', id, result }));
};

describe('server-everything', () => {
  test.each([
    ['streamableHttp', '/mcp', 'http', 'sse'],
    ['sse', '/sse', 'sse', 'http'],
  ] as const)('over %s', async (mode, pathname, stated, wrong) => {
    const url = (await everythingOver(mode)) + pathname;
    for (const transport of [stated, 'auto'] as const) {
      expect(listingOf(await list(transport, url)).tools).toHaveLength(16);
      expect(listingOf(await list(transport, url, { handshake: LIKE_OPENCODE_1 })).tools).toHaveLength(14);
    }
    expect(await list(wrong, url)).toMatchObject(failed('http-status', 'URL and transport'));
  });
});

test.each([401, 404, 500])('HTTP %i on the optional stream is not fatal', async (status) => {
  const { url, requests } = await serve(postOnly(status));
  expect(listingOf(await list('auto', url)).tools).toEqual([{ name: 'a' }]);
  expect(new Set(requests.map(({ headers }) => headers['x-key']))).toEqual(new Set(['secret']));
});

test('the session is ended afterwards', async () => {
  const { url, requests } = await serve(postOnly(405));
  await list('http', url);
  await expect.poll(() => requests.map(({ method }) => method)).toContain('DELETE');
});

test.each([
  [400, ['POST', 'GET']],
  [404, ['POST', 'GET']],
  [405, ['POST', 'GET']],
  [403, ['POST']],
  [500, ['POST']],
])('after HTTP %i, auto has tried %j', async (status, methods) => {
  const { url, requests } = await serve((request, response) =>
    response.writeHead(status, { 'content-type': 'text/plain' }).end(`no ${request.method}`),
  );
  expect(await list('auto', url)).toMatchObject(failed('http-status', `HTTP ${status} (no POST)`));
  expect(requests.map(({ method }) => method)).toEqual(methods);
});

describe.each(TRANSPORTS)('over %s', (transport) => {
  test('401 asks for a sign-in', async () => {
    const { url, requests } = await serve((_, response) => response.writeHead(401).end());
    expect(await list(transport, url)).toEqual({ outcome: 'needs-sign-in' });
    expect(requests.map(({ headers }) => headers['x-key'])).toEqual(['secret']);
  });

  test('a redirect to another origin is not followed', async () => {
    const other = await serve(postOnly(405));
    const { url } = await serve((_, response) => response.writeHead(307, { location: other.url }).end());
    expect(await list(transport, url)).toMatchObject(failed('redirected', new URL(other.url).origin));
    expect(other.requests).toEqual([]);
  });

  test('a closed port is unreachable', async () => {
    const { url, close } = await serve(() => {});
    close();
    expect(await list(transport, url)).toMatchObject(failed('unreachable', 'ECONNREFUSED'));
  });

  test('a web page is not a server', async () => {
    const { url } = await serve((_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>'));
    expect(await list(transport, url)).toMatchObject(failed('protocol', 'Check that this is an MCP server'));
  });

  test('silence ends at the deadline, and so does the connection', async () => {
    const { url, requests } = await serve(() => {});
    expect(await list(transport, url, { timeoutMs: 500 })).toMatchObject(failed('timeout', 'while connecting'));
    await expect.poll(() => requests.filter(({ socket }) => !socket.destroyed), { timeout: 10_000 }).toEqual([]);
  });
});

test('a redirect within the origin is followed', async () => {
  const { url } = await serve((request, response) =>
    request.url === '/mcp' ? response.writeHead(307, { location: '/mcp/' }).end() : postOnly(405)(request, response),
  );
  expect(listingOf(await list('http', url)).tools).toHaveLength(1);
});

test('401 on a message to an SSE endpoint asks for a sign-in', async () => {
  const { url } = await serve((request, response) =>
    request.method === 'GET'
      ? response.writeHead(200, { 'content-type': 'text/event-stream' }).write('event: endpoint\ndata: /message\n\n')
      : response.writeHead(401).end(),
  );
  expect(await list('sse', url)).toEqual({ outcome: 'needs-sign-in' });
});

test('an oversized reply is refused', async () => {
  const { url } = await serve((_, response) =>
    response.writeHead(200, { 'content-type': 'application/json' }).end(Buffer.alloc(65 * 2 ** 20, ' ')),
  );
  expect(await list('http', url)).toMatchObject(failed('too-large', '64 MB'));
});

test('a bad address or header is named without its secret', async () => {
  const { url, requests } = await serve(postOnly(405));
  for (const entry of [
    { url: 'secret', headers: {} },
    { url: url.replace('http', 'ws'), headers: {} },
    { url: url.replace('http://', 'ftp://me:secret@'), headers: {} },
    { url, headers: { 'X-Key': 'secret\nsecret' } },
  ]) {
    expect(await listServer({ transport: 'auto', ...entry }, optionsFor(scratch.environment))).toMatchObject({
      failure: { code: 'bad-entry', message: expect.not.stringContaining('secret') },
    });
  }
  expect(requests).toEqual([]);
});
