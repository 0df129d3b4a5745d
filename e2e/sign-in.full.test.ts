import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';
import { BROWSER, guardedServer } from './support/guarded-server.ts';
import { startKeyring } from './support/keyring.ts';
import { listen } from './support/listen.ts';
import { proxyServer } from './support/network.ts';
import { makeScratch, REPOSITORY, type Scratch, tare } from './support/scratch.ts';
import { flagsFor, type Program } from './support/workbench.ts';

let scratch: Scratch;
let program: Program;
let printed: string;

beforeEach(() => {
  [scratch, program, printed] = [makeScratch(), 'claude-code', ''];
  // Elsewhere a scratch home does not keep Tare from the user's own keyring.
  Object.assign(scratch.env, { BROWSER }, process.platform !== 'linux' && { TARE_KEYRING: 'off' });
});
afterEach(() => scratch.remove());

async function run(...args: string[]) {
  const result = await tare(scratch, [...args, ...flagsFor(program), '--counter=chars:4']);
  printed += result.stdout + result.stderr;
  return result;
}

const signIn = (...flags: string[]) => run('sign-in', 'tracker', '--timeout=60', ...flags);
const connect = async () => JSON.parse((await run('list', '--connect', '--json')).stdout).servers[0];
const configure = (entry: object, file = 'home/.claude.json') =>
  scratch.write(file, { mcpServers: { tracker: { type: 'http', ...entry } } });
const opened = () => scratch.read('home/opened')?.trim().split('\n') ?? [];
const refused = (text: string) => ({ status: 2, stderr: expect.stringContaining(text) });

async function serve(options?: Parameters<typeof guardedServer>[0]) {
  const server = await guardedServer(options);
  onTestFinished(server.close);
  configure({ url: server.url, headers: { 'X-Team': 'blue' } });
  return server;
}

function filesHolding(tokens: string[]): string[] {
  const files = fs.readdirSync(scratch.root, { recursive: true, encoding: 'utf8' });
  const holds = (file: string) => tokens.some((token) => fs.readFileSync(file, 'latin1').includes(token));
  return files.map((file) => path.join(scratch.root, file)).filter((file) => fs.statSync(file).isFile() && holds(file));
}

async function freePort() {
  const { port, close } = await listen(() => {});
  close();
  return port;
}

test('connecting opens no browser, and with no keyring a sign-in lasts for one listing', async () => {
  const server = await serve();
  const before = await run('list', '--connect');
  expect(before.status).toBe(3);
  expect(before.stdout).toMatch(/tracker · needs sign-in · tokens unknown\n {2}Run: tare sign-in tracker/);
  expect([opened(), server.auth.requests]).toEqual([[], []]);

  const { status, stdout, stderr } = await signIn();
  expect([status, stdout]).toEqual([0, expect.stringMatching(/2 tools\nTare found no keyring.*--token-file/)]);
  expect(stderr).toContain(opened()[0]);
  expect(opened()[0]).toContain('code_challenge_method=S256');
  expect(filesHolding(server.issued)).toEqual([]);
  expect((await run('list')).stdout).toContain('list_issues');
  expect(await connect()).toMatchObject({ state: 'needs-sign-in', measuredAt: null, tools: [] });
});

test('a private file keeps a sign-in, which is renewed in silence until sign-out revokes it', async () => {
  const server = await serve();
  await signIn('--token-file');
  const [file = '', ...others] = filesHolding(server.issued);
  expect([others, fs.statSync(file).mode & 0o777]).toEqual([[], 0o600]);
  expect(JSON.parse(fs.readFileSync(file, 'utf8')).version).toBe(1);

  await server.revoke(['AccessToken']);
  // A refresh token works once here, and a second use ends the grant.
  const both = await Promise.all([connect(), connect()]);
  expect(both).toMatchObject([{ state: 'connected', signIn: { keptIn: 'file' } }, { state: 'connected' }]);
  expect(server.grantTypes).toEqual(['authorization_code', 'refresh_token']);
  expect(opened()).toHaveLength(1);
  expect(filesHolding(server.issued)).toEqual([file]);

  expect(await server.liveTokens()).toHaveLength(2);
  expect((await run('sign-out', 'tracker')).stdout).toContain('revoked');
  expect([await server.liveTokens(), filesHolding(server.issued)]).toEqual([[], []]);
  expect((await run('list')).stdout).not.toContain('list_issues');
  expect(server.mcp.requests.some(({ headers }) => headers['x-team'] === 'blue')).toBe(true);
  expect(server.auth.requests.filter(({ headers }) => headers['x-team'])).toEqual([]);
  for (const token of server.issued) expect(printed).not.toContain(token);
});

test('a sign-in outlasts an outage of its authorization server, but not its own end', async () => {
  const server = await serve({ tokenSeconds: 9 });
  await signIn('--token-file');
  server.tokenFault = (_request, response) => response.writeHead(503).end(server.issued.join(' '));
  expect(await connect()).toMatchObject({ state: 'failed', error: expect.stringContaining('renewed: server_error') });
  server.tokenFault = null;
  expect(await connect()).toMatchObject({ state: 'connected' });

  await server.revoke(['AccessToken', 'RefreshToken']);
  const signedOut = { keptIn: null, problem: expect.stringContaining('Sign in again') };
  expect(await connect()).toMatchObject({ state: 'needs-sign-in', signIn: signedOut });
  expect(opened()).toHaveLength(1);
  for (const token of server.issued) expect(printed).not.toContain(token);
});

test('tokens and headers go to their own server alone, and a token that it repeats is masked', async () => {
  const server = await serve();
  const elsewhere = await listen((_request, response) => response.writeHead(401).end());
  onTestFinished(elsewhere.close);
  await signIn('--token-file');

  server.mcpFault = ({ headers }, response) =>
    response.writeHead(500, { 'content-type': 'text/plain' }).end(`Bad ${headers.authorization?.slice(7)}`);
  expect((await connect()).error).toContain('(Bad ••••)');
  server.mcpFault = (_request, response) => response.writeHead(307, { location: elsewhere.origin }).end();
  expect(await connect()).toMatchObject({ errorCode: 'redirected' });
  server.tokenFault = server.mcpFault;
  await server.revoke(['AccessToken']);
  expect(await connect()).toMatchObject({ errorCode: 'sign-in' });
  expect(elsewhere.requests).toEqual([]);

  configure({ url: `${server.url}/other` });
  server.mcp.requests.length = 0;
  expect(await connect()).toMatchObject({ state: 'needs-sign-in' });
  expect(server.mcp.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

test('a wrong key is called that, and a sign-in is offered only where it could help', async () => {
  const [server, keyed] = [await serve(), await listen((_request, response) => response.writeHead(401).end())];
  onTestFinished(keyed.close);
  const mcpServers = {
    header: { type: 'http', url: keyed.origin, headers: { 'X-API-Key': 'swordfish' } },
    query: { type: 'http', url: `${keyed.origin}/?api_key=swordfish` },
    bearer: { type: 'http', url: server.url, headers: { Authorization: 'Bearer swordfish' } },
    both: { type: 'http', url: server.url, headers: { 'X-API-Key': 'swordfish' } },
  };
  scratch.write('home/.claude.json', { mcpServers });
  const wrong = (text: string) => ({ state: 'failed', errorCode: 'credentials', error: expect.stringContaining(text) });
  expect(JSON.parse((await run('list', '--connect', '--json')).stdout).servers).toMatchObject([
    wrong("did not accept the entry's credentials, in its X-API-Key header"),
    wrong('in its URL'),
    wrong('also offers a sign-in'),
    { state: 'needs-sign-in', signIn: { problem: expect.stringContaining('Correct them, or sign in') } },
  ]);
  expect(printed).not.toContain('swordfish');
});

const grant_types = ['authorization_code', 'refresh_token'];

test("with no registration, Claude Code's clientId and callbackPort are used", async () => {
  const port = await freePort();
  const redirect_uris = [`http://localhost:${port}/callback`];
  const server = await serve({
    clients: [{ client_id: 'demo', token_endpoint_auth_method: 'none', grant_types, redirect_uris }],
  });
  expect(await signIn()).toMatchObject(refused('"oauth": {"clientId"'));
  configure({ type: 'sse', url: `${server.mcp.origin}/sse`, oauth: { clientId: 'demo', callbackPort: port } });
  expect(JSON.parse((await signIn('--json')).stdout)).toMatchObject({ keptIn: 'memory', tools: 2 });

  configure({ url: server.url, oauth: { clientId: 'demo', callbackPort: server.mcp.port } });
  expect(await signIn()).toMatchObject(refused('EADDRINUSE'));
});

test.each(['opencode-1', 'opencode-2'] as const)("%s's oauth block names a client with a secret", async (name) => {
  program = name;
  const [port, secret] = [await freePort(), 'plain-words'];
  const redirect = `http://127.0.0.1:${port}/${name === 'opencode-1' ? 'mcp/oauth/callback' : 'back'}`;
  const server = await serve({
    clients: [{ client_id: 'demo', client_secret: secret, grant_types, redirect_uris: [redirect] }],
  });
  const write = (oauth: unknown) => {
    const servers = { tracker: { type: 'remote', url: server.url, oauth } };
    scratch.write('home/.config/opencode/opencode.json', { mcp: name === 'opencode-1' ? servers : { servers } });
  };
  write(false);
  expect(await signIn()).toMatchObject(refused('"oauth": false'));

  const scope = 'tools offline_access';
  scratch.env.WORDS = secret;
  write(
    name === 'opencode-1'
      ? { clientId: 'demo', clientSecret: '{env:WORDS}', scope, callbackPort: port }
      : { client_id: 'demo', client_secret: '{env:WORDS}', scope, redirect_uri: redirect },
  );
  expect(await signIn('--token-file')).toMatchObject({ status: 0 });
  expect(new URL(opened()[0] ?? '').searchParams.get('scope')).toBe(scope);
  await server.revoke(['AccessToken']);
  expect(await connect()).toMatchObject({ state: 'connected' });
  await run('sign-out', 'tracker');
  expect(await server.liveTokens()).toEqual([]);
  expect(printed).not.toContain(secret);
});

test('a denied consent, a deadline, and a redirect with the wrong state or issuer sign nobody in', async () => {
  const server = await serve();
  server.user = 'denies';
  expect(await signIn()).toMatchObject(refused('Access was denied'));

  server.user = 'is away';
  const waiting = signIn();
  await expect.poll(opened, { timeout: 60_000 }).toHaveLength(2);
  const asked = new URL(opened()[1] ?? '').searchParams;
  const comeBack = (query: string) => fetch(`${asked.get('redirect_uri')}?code=made-up&${query}`);
  expect((await comeBack('state=wrong')).status).toBe(400);
  await comeBack(`state=${asked.get('state')}&iss=${server.mcp.origin}`);
  expect(await waiting).toMatchObject(refused('another authorization server'));

  expect(await signIn('--timeout=0.5')).toMatchObject(refused('not finished within 0.5 s'));
  expect(server.auth.requests.filter(({ url }) => url === '/token')).toEqual([]);
});

test("a project's server needs trust, and only a web address is opened", async () => {
  const server = await serve({ metadata: { authorization_endpoint: `file://${scratch.project}` } });
  scratch.write('home/.claude.json', {});
  configure({ url: server.url }, 'project/.mcp.json');
  expect(await signIn()).toMatchObject(refused('--trust'));
  expect(server.mcp.requests).toEqual([]);
  expect(await signIn('--trust')).toMatchObject(refused('not https://'));
  expect(opened()).toEqual([]);
});

async function keyringEntries(): Promise<string[]> {
  const script = `console.log(JSON.stringify(require('@napi-rs/keyring').findCredentials('Tare').map((one) => one.password)))`;
  const options = { cwd: REPOSITORY, env: scratch.env };
  return JSON.parse((await promisify(execFile)(process.execPath, ['-e', script], options)).stdout);
}

if (process.platform === 'linux') {
  test("the system's keyring holds the tokens across a restart, in parts that Windows would take", async () => {
    const server = await serve();
    configure({ url: `${server.url}?view=${'wide'.repeat(500)}` });
    let stop = await startKeyring(scratch);
    onTestFinished(() => stop());
    expect((await signIn('--token-file')).stdout).toContain("in the system's keyring");
    const parts = await keyringEntries();
    expect(parts.length).toBeGreaterThan(1);
    expect(Math.max(...parts.map((part) => Buffer.byteLength(part, 'utf16le')))).toBeLessThanOrEqual(2560);
    expect(filesHolding(server.issued)).toEqual([]);

    await stop();
    const closed = { keptIn: 'keyring', problem: expect.stringContaining('did not open') };
    expect(await connect()).toMatchObject({ state: 'needs-sign-in', signIn: closed });
    stop = await startKeyring(scratch);
    await server.revoke(['AccessToken']);
    expect(await connect()).toMatchObject({ state: 'connected' });
    await run('sign-out', 'tracker');
    expect([await keyringEntries(), await server.liveTokens()]).toEqual([[], []]);
    await stop();

    expect((await signIn()).stdout).toContain('found no keyring');
  });
}

test.each([
  ['removed', {}],
  ['given another URL', { tracker: { type: 'http', url: 'https://moved.test/mcp' } }],
])('a server that is %s keeps its sign-in for an undo, and can still be signed out', async (_how, mcpServers) => {
  const server = await serve();
  await signIn('--token-file');
  const entry = scratch.read('home/.claude.json') ?? '';
  scratch.write('home/.claude.json', { mcpServers });
  await run('list');
  scratch.write('home/.claude.json', entry);
  expect(await connect()).toMatchObject({ state: 'connected' });

  scratch.write('home/.claude.json', { mcpServers });
  expect((await run('sign-out', 'tracker')).stdout).toMatch(/^Signed out of tracker \(127.*revoked\.\n$/);
  expect([await server.liveTokens(), filesHolding(server.issued)]).toEqual([[], []]);
  scratch.write('home/.claude.json', entry);
  expect((await run('list')).stdout).not.toContain('list_issues');
});

test("another client's sign-in, or an earlier release's, ends by its id or URL and not by its name", async () => {
  const server = await serve();
  await signIn('--token-file');
  program = 'codex';
  const { status, stderr } = await run('sign-out', 'tracker');
  expect(status).toBe(2);
  expect(await server.liveTokens()).not.toEqual([]);
  const id = /signed in to tracker .* tare sign-out (\w+)/.exec(stderr)?.[1] ?? '';
  expect(JSON.parse((await run('sign-out', id, '--json')).stdout)).toMatchObject({ signedOut: true, revoked: true });

  program = 'claude-code';
  await signIn('--token-file');
  const file = `tare/sign-ins/${id}.json`;
  scratch.write(file, { ...JSON.parse(scratch.read(file) ?? ''), label: undefined });
  scratch.write('home/.claude.json', {});
  expect((await run('sign-out', server.url)).status).toBe(0);
  expect(await server.liveTokens()).toEqual([]);
});

test('signing in and out go through the proxy, with the headers of a helper', async () => {
  const [server, proxy] = [await serve(), await proxyServer()];
  onTestFinished(proxy.close);
  configure({ url: server.url, headersHelper: `cat ${scratch.write('printed.json', { 'X-Team': 'green' })}` });
  scratch.write('home/.claude/settings.json', { env: { HTTP_PROXY: proxy.url } });
  expect((await signIn('--token-file')).status).toBe(0);
  expect(server.mcp.requests[0]?.headers['x-team']).toBe('green');
  proxy.asked.length = 0;
  await run('sign-out', 'tracker');
  expect([await server.liveTokens(), proxy.asked]).toEqual([[], ['POST', 'POST']]);
});
