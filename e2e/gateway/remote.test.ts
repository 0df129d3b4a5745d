import { fork, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { SubscribeRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, onTestFinished, test } from 'vitest';
import { WITH_TYPESCRIPT } from '../../electron/mcp/fixtures/connecting.ts';
import { BROWSER, guardedServer } from '../support/guarded-server.ts';
import { listen } from '../support/listen.ts';
import { CLI, REFERENCE_SERVERS, type Scratch, tare } from '../support/scratch.ts';
import { largeResult } from './large-result.js';
import { CLAUDE_CODE, gateway, LIST_CHANGED, scratchForTest, serveArgs, textOf } from './peer.ts';

const SECRET = 'hush-hush-value';

async function everythingOver(scratch: Scratch, transport: string) {
  const [command, script = ''] = REFERENCE_SERVERS.everything;
  const preload = new URL('../../electron/mcp/fixtures/loopback-only.ts', import.meta.url).href;
  const child = spawn(command, [...WITH_TYPESCRIPT, '--import', preload, script, transport], {
    env: scratch.env,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const [{ port }] = await once(child, 'message');
  return { child, origin: `http://127.0.0.1:${port}` };
}

test.each([
  ['streamableHttp', '/mcp'],
  ['sse', '/sse'],
])('server-everything over %s is found, answers, and fails its call when it dies', async (transport, route) => {
  const scratch = scratchForTest();
  const { child, origin } = await everythingOver(scratch, transport);
  const peer = gateway(scratch, 'search', [origin + route]);
  expect(await peer.discover()).toHaveProperty('error');
  peer.meta = undefined;
  await peer.initialize(CLAUDE_CODE, { sampling: {} });
  expect(await peer.list()).toContain('execute');
  expect(textOf(await peer.call('get-sum', { a: 2, b: 3 }))).toContain('is 5');
  expect(textOf(await peer.call('trigger-sampling-request', { prompt: 'Hello' }))).toContain('sampled');

  const slow = await peer.wayTo('trigger-long-running-operation', { duration: 100, steps: 2000 });
  const id = peer.start('tools/call', { ...slow, _meta: { progressToken: 1 } });
  await peer.heard(({ method }) => method === 'notifications/progress');
  child.kill('SIGKILL');
  expect((await peer.replyTo(id)).error.message).toContain('The server "notes"');
});

/** A server with a session, whose calls are answered by `onCall`. */
async function scripted(onCall: (body: string) => [number, string]) {
  const server = await listen(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(request.method === 'GET' ? 405 : 200).end();
    const body = await text(request);
    const { id, method } = JSON.parse(body);
    if (id === undefined) return response.writeHead(202).end();
    const tools = [{ name: 'get_note', inputSchema: { type: 'object' } }];
    const greeting = {
      protocolVersion: '2025-06-18',
      capabilities: { tools: {} },
      serverInfo: { name: 's', version: '1' },
    };
    const result = method === 'initialize' ? greeting : { tools };
    const [status, reply] =
      method === 'tools/call' ? onCall(body) : [200, JSON.stringify({ jsonrpc: '2.0', id, result })];
    return response.writeHead(status, { 'content-type': 'application/json', 'mcp-session-id': 'one' }).end(reply);
  });
  onTestFinished(server.close);
  const scratch = scratchForTest();
  scratch.env.NOTES_KEY = SECRET;
  const peer = gateway(scratch, 'search', [server.origin], ['--transport', 'http', '--header', 'X-Api-Key=NOTES_KEY']);
  await peer.initialize();
  await peer.list();
  return { server, peer };
}

test('headers, the protocol version and long numbers arrive, and the session is ended with the client', async () => {
  const id = '9007199254740993';
  const { server, peer } = await scripted((body) => [200, `{"jsonrpc":"2.0","id":${id},"result":{"heard":${body}}}`]);
  const call = (params: string) => `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":${params}}`;
  peer.write(call(`{"name":"execute","arguments":{"action":"get_note","args":{"n":${id}}}}`));
  peer.child.stdin.end();
  expect(await peer.status).toBe(0);
  expect(peer.lines.at(-1)).toContain(
    `"id":${id},"result":{"heard":${call(`{"name":"get_note","arguments":{"n":${id}}}`)}}`,
  );
  expect(server.requests.at(-1)?.method).toBe('DELETE');
  for (const { headers } of server.requests.slice(1)) {
    expect(headers).toMatchObject({
      'x-api-key': SECRET,
      'mcp-session-id': 'one',
      'mcp-protocol-version': '2025-06-18',
    });
  }
});

test('a refusal fails one call and shows no secret, and a session is renewed once for each call', async () => {
  const replies: [number, string][] = [
    [500, `"no luck with ${SECRET}"`],
    [403, JSON.stringify({ error: { code: -32001, message: `${SECRET} may not` } })],
    [404, JSON.stringify({ error: { code: -32601, message: 'No such method' } })],
    [404, ''],
    [404, ''],
  ];
  const { peer, server } = await scripted(() => replies.shift() ?? [500, '']);
  expect((await peer.call('get_note')).error.message).toMatch(/HTTP 500.*no luck/);
  expect((await peer.call('get_note')).error).toEqual({ code: -32001, message: '•••• may not' });
  expect((await peer.call('get_note')).error.message).toBe('No such method');
  expect((await peer.call('get_note')).error.message).toContain('HTTP 404');
  expect(server.requests.filter(({ headers }) => !headers['mcp-session-id'])).toHaveLength(2);
  expect(peer.lines.join() + peer.stderr).not.toContain(SECRET);
});

test("it asks for Tare's own sign-in, then uses and renews it, and opens no browser", async () => {
  const scratch = scratchForTest();
  Object.assign(scratch.env, { BROWSER, TARE_KEYRING: 'off' });
  const server = await guardedServer();
  onTestFinished(server.close);
  const command = scratch.write('bin/tare', `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`);
  fs.chmodSync(command, 0o755);
  scratch.write('home/.claude.json', {
    mcpServers: { notes: { command, args: serveArgs('search', [server.url]) } },
  });
  const peer = gateway(scratch, 'search', [server.url]);
  expect((await peer.initialize()).error.message).toContain('`tare sign-in notes`');
  expect([scratch.read('home/opened'), server.auth.requests]).toEqual([null, []]);

  const flags = ['--client=claude-code', `--client-version=${CLAUDE_CODE.version}`, '--counter=chars:4'];
  expect((await tare(scratch, ['sign-in', 'notes', '--token-file', ...flags])).status).toBe(0);
  await peer.initialize();
  await peer.list();
  await server.revoke(['AccessToken']);
  expect((await peer.call('list_issues')).result).toEqual({ content: [] });
  expect(server.grantTypes).toEqual(['authorization_code', 'refresh_token']);

  await server.revoke(['AccessToken', 'RefreshToken']);
  expect((await peer.call('list_issues')).error.message).toContain('tare sign-in notes');
  for (const token of server.issued) expect(peer.lines.join() + peer.stderr).not.toContain(token);
});

test('a call that lacks a scope names the sign-in that gives it, and works after that', async () => {
  const scratch = scratchForTest();
  Object.assign(scratch.env, { BROWSER, TARE_KEYRING: 'off' });
  const server = await guardedServer({ scope: 'issues:read', callScope: 'issues:write' });
  onTestFinished(server.close);
  scratch.write('home/.claude.json', { mcpServers: { notes: { type: 'http', url: server.url } } });
  const flags = ['--client=claude-code', `--client-version=${CLAUDE_CODE.version}`, '--counter=chars:4'];
  await tare(scratch, ['sign-in', 'notes', '--token-file', ...flags]);
  const peer = gateway(scratch, 'trim', [server.url]);
  await peer.initialize();
  await peer.list();
  const command = /`tare (.*)`/.exec((await peer.call('list_issues')).error.message)?.[1] ?? '';
  expect(command).toBe('sign-in notes --oauth-scope issues:write');
  expect((await tare(scratch, [...command.split(' '), ...flags])).status).toBe(0);
  expect((await peer.call('list_issues')).result).toEqual({ content: [] });
});

/** The SDK's server with sessions. A restart forgets them, and adds a tool. */
async function restartable(lost: [status: number, body: string] = [404, '']) {
  const sessions = new Map<string, StreamableHTTPServerTransport | SSEServerTransport>();
  const state = { names: ['get_note'], isDown: false, calls: 0, clients: [] as unknown[], watched: [] as string[] };
  const create = () => {
    const server = new McpServer({ name: 'notes', version: '1' }, { capabilities: { resources: { subscribe: true } } });
    for (const name of state.names) {
      server.registerTool(name, {}, () => ({ content: [{ type: 'text', text: `call ${++state.calls}` }] }));
    }
    server.server.oninitialized = () => void state.clients.push(server.server.getClientVersion());
    server.server.setRequestHandler(SubscribeRequestSchema, ({ params }) => {
      state.watched.push(params.uri);
      return {};
    });
    return server;
  };
  const site = await listen(async (request, response) => {
    if (state.isDown) return response.writeHead(503).end();
    const id = request.headers['mcp-session-id'] ?? request.url?.split('sessionId=')[1];
    const known = sessions.get(String(id));
    if (known instanceof SSEServerTransport) return known.handlePostMessage(request, response);
    if (known) return known.handleRequest(request, response);
    if (id) return response.writeHead(lost[0], { 'content-type': 'application/json' }).end(lost[1]);
    if (request.url === '/sse') {
      const events = new SSEServerTransport('/messages', response);
      sessions.set(events.sessionId, events);
      return create().connect(events);
    }
    const fresh = randomUUID();
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => fresh });
    sessions.set(fresh, transport);
    await create().connect(transport);
    return transport.handleRequest(request, response);
  });
  onTestFinished(site.close);
  const restart = async () => {
    const ended = [...sessions.values()];
    sessions.clear();
    state.names.push(`tool_${state.names.length}`);
    await Promise.all(ended.map((transport) => transport.close()));
  };
  return Object.assign(state, { origin: site.origin, restart });
}

test.each<[string, string, [number, string]?]>([
  ['answers 404', 'http'],
  ['answers 400', 'http', [400, '{"error":{"code":-32000,"message":"Bad Request: No valid session ID provided"}}']],
  ['ends its stream', 'sse'],
])('a server that restarts and %s gets one new session, and each call runs once', async (_how, transport, lost) => {
  const server = await restartable(lost);
  const peer = gateway(scratchForTest(), 'trim', [`${server.origin}/${transport}`], ['--transport', transport]);
  await peer.initialize();
  await peer.list();
  await peer.request('resources/subscribe', { uri: 'note://1' });

  server.isDown = true;
  await server.restart();
  expect((await peer.call('get_note')).error.message).toContain('did not answer');
  server.isDown = false;
  const replies = await Promise.all([1, 2, 3].map(() => peer.call('get_note')));
  expect(replies.map(textOf).sort()).toEqual(['call 1', 'call 2', 'call 3']);
  expect(server).toMatchObject({ calls: 3, clients: [CLAUDE_CODE, CLAUDE_CODE], watched: ['note://1', 'note://1'] });
  expect(peer.messages.filter(({ method }) => method === LIST_CHANGED)).toHaveLength(1);
  expect(peer.messages.filter(({ id }) => typeof id === 'string')).toEqual([]);
  expect(await peer.list()).toEqual(['get_note', 'tool_1']);
});

test('a reply whose stream is cut is fetched from where it stopped, and may take several lines', async () => {
  const server = await listen(async (request, response) => {
    const { id } = JSON.parse((await text(request)) || '{}');
    const isResumed = request.headers['last-event-id'] === 'first';
    const rest = 'data: {"jsonrpc":"2.0",\r\ndata: "id":1,"result":{"n":1.0}}\r\n\r\n';
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(id === 1 ? 'retry: 1\nid: first\ndata:\n\n' : isResumed ? rest : '');
  });
  onTestFinished(server.close);
  const peer = gateway(scratchForTest(), 'trim', [server.origin]);
  await peer.request('ping');
  expect(peer.lines).toEqual(['{"jsonrpc":"2.0", "id":1,"result":{"n":1.0}}']);
});

async function largeServer({ env }: Scratch): Promise<string> {
  const child = fork(fileURLToPath(new URL('large-server.js', import.meta.url)), ['http'], { env, execArgv: [] });
  onTestFinished(() => void child.kill());
  return `http://127.0.0.1:${(await once(child, 'message'))[0].port}`;
}

test.each(['/json', '/events', '/sse'])('20 MB with 19-digit ids pass from %s as they were written', async (route) => {
  const scratch = scratchForTest();
  const peer = gateway(scratch, 'brief', [(await largeServer(scratch)) + route]);
  await peer.initialize();
  const { id, error } = await peer.request('tools/call', { name: 'echo' });
  expect(error).toBeUndefined();
  expect(peer.lines.at(-1)?.length).toBeGreaterThan(20_000_000);
  expect(peer.lines.at(-1) === `{"jsonrpc":"2.0","id":${id},"result":${largeResult()}}`).toBe(true);
});

test('arguments of 20 MB with 19-digit ids arrive as they were written', async () => {
  const bodies: string[] = [];
  const { peer } = await scripted((body) => [200, `{"jsonrpc":"2.0","id":${bodies.push(body) + 8},"result":{}}`]);
  const call = `{"jsonrpc":"2.0","id":9,"method":"tools/call","params":{"name":"get_note","arguments":${largeResult()}}}`;
  peer.write(call);
  expect([(await peer.replyTo(9)).result, bodies[0] === call]).toEqual([{}, true]);
});

test('2,000 calls over SSE bring no warning', async () => {
  const scratch = scratchForTest();
  const peer = gateway(scratch, 'trim', [`${await largeServer(scratch)}/sse`]);
  await peer.initialize();
  for (let burst = 0; burst < 100; burst += 1) {
    const ids = Array.from({ length: 20 }, () => peer.start('tools/call', { name: 'small' }));
    await peer.replyTo(ids.at(-1));
  }
  peer.child.stdin.end();
  await peer.status;
  expect([peer.messages.filter(({ result }) => result?.content).length, peer.stderr]).toEqual([2000, '']);
});
