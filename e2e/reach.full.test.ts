import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { digest } from '../electron/files/own/own-files.ts';
import { proxyFor } from '../electron/mcp/network/proxies.ts';
import { networkOf } from '../electron/mcp/network/reach.ts';
import type { Server } from '../shared/inventory/inventory.ts';
import { LATE_SERVER, writeServer } from './support/entries.ts';
import { makeCertificate, proxyServer, remoteServer } from './support/network.ts';
import { makeScratch, type Scratch, tare } from './support/scratch.ts';
import { flagsFor, PROGRAMS, type Program, Workbench } from './support/workbench.ts';

type Variables = Record<string, string>;
const EVERY_PROGRAM = Object.keys(PROGRAMS) as Program[];
const SECRET = 'plain words that no pattern knows';

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
});
afterEach(() => scratch.remove());

async function closing<Thing extends { close(): void }>(starting: Promise<Thing>): Promise<Thing> {
  const thing = await starting;
  onTestFinished(thing.close);
  return thing;
}

/** Connects as the command line does, or with `listensOn` as the window does. */
async function connect(program: Program | Workbench, variables: Variables = {}, listensOn = false) {
  const bench = typeof program === 'string' ? new Workbench(scratch, program, { variables }) : program;
  onTestFinished(() => bench.engine.cancelAll());
  await bench.engine.connect(await bench.load(), { listensOn });
  const { servers, tools } = await bench.inventory();
  return { ...(servers[0] as Server), tools: tools.filter(({ server }) => server !== null).map(({ name }) => name) };
}

const CONNECTED = { state: 'connected', tools: ['find'] };
const failed = (code: string, text: string) => ({ error: { code, message: expect.stringContaining(text) } });

describe('a proxy', () => {
  test.each(EVERY_PROGRAM)('leads %s to a server, unless NO_PROXY names it', async (program) => {
    const [server, proxy] = [await closing(remoteServer()), await closing(proxyServer())];
    writeServer(scratch, program, server.hiddenUrl);
    expect(await connect(program, { HTTP_PROXY: proxy.url })).toMatchObject(CONNECTED);
    expect(proxy.asked[0]).toBe(program === 'gemini' ? 'CONNECT' : 'POST');
    const direct = await connect(program, { HTTP_PROXY: proxy.url, NO_PROXY: 'other.test, 127.0.0.2' });
    expect(direct).toMatchObject(failed('unreachable', 'Check the address'));
  });

  // Each row was seen on the real client.
  const ALL = 'HTTP_PROXY http_proxy HTTPS_PROXY https_proxy ALL_PROXY';
  test.each<[Program, set: string, noProxy: string, url: string, chosen: string | undefined]>([
    ['claude-code', ALL, '', 'http://a.test', 'https_proxy'],
    ['claude-code', 'HTTP_PROXY', '', 'https://a.test', 'HTTP_PROXY'],
    ['claude-code', 'HTTPS_PROXY', '', 'http://localhost', 'HTTPS_PROXY'],
    ['claude-code', ALL, '*.a.test', 'http://x.a.test', undefined],
    ['claude-code', ALL, '.a.test', 'http://a.test', undefined],
    ['claude-code', ALL, 'a.test', 'http://nota.test', 'https_proxy'],
    ['claude-code', ALL, 'a.test:81', 'http://a.test:81', undefined],
    ['claude-code', ALL, '127.1.0.0/16', 'http://127.1.0.5', undefined],
    ['opencode-1', ALL, '', 'http://localhost', 'http_proxy'],
    ['opencode-1', 'HTTP_PROXY', '', 'https://a.test', undefined],
    ['opencode-2', ALL, '', 'http://localhost', undefined],
    ['codex', ALL, '*.a.test', 'http://x.a.test', 'HTTP_PROXY'],
    ['codex', 'HTTPS_PROXY', '', 'http://a.test', undefined],
    ['grok', ALL, 'a.test:81', 'http://a.test:81', 'HTTP_PROXY'],
    ['grok', 'ALL_PROXY', '', 'https://a.test', 'ALL_PROXY'],
    ['gemini', 'HTTP_PROXY HTTPS_PROXY', '', 'http://a.test', 'HTTPS_PROXY'],
    ['gemini', ALL, '127.1.0.0/16', 'http://127.1.0.5', 'http_proxy'],
    ['gemini', 'ALL_PROXY', 'b.test', 'https://a.test', undefined],
  ])('in %s, of %s and with NO_PROXY "%s", for %s is %s', async (program, set, NO_PROXY, url, chosen) => {
    writeServer(scratch, program, url);
    const variables = { NO_PROXY, ...Object.fromEntries(set.split(' ').map((name) => [name, 'proxy.test:3128'])) };
    const { setup } = await new Workbench(scratch, program, { variables }).load();
    const networks = setup.servers.map(({ reach }) => networkOf(reach, scratch.environment, scratch.project));
    expect(networks.map((network) => proxyFor(new URL(url), network)?.variable)).toEqual([chosen]);
  });

  test('takes its password from its address, and is named when it refuses', async () => {
    const tls = makeCertificate(scratch.root);
    const [server, proxy] = [await closing(remoteServer({ tls })), await closing(proxyServer('me:open sesame'))];
    writeServer(scratch, 'claude-code', server.hiddenUrl);
    const through = (password: string) =>
      connect('claude-code', { HTTPS_PROXY: proxy.url.replace('//', `//me:${password}@`), SSL_CERT_FILE: tls.cert });
    expect(await through('open%20sesame')).toMatchObject(CONNECTED);
    const refused = await through('wrong-guess');
    expect(refused).toMatchObject(failed('unreachable', 'HTTP 407). Check HTTPS_PROXY'));
    expect(JSON.stringify(refused)).not.toContain('wrong-guess');
    expect(await connect('claude-code', { HTTPS_PROXY: 'ftp://x' })).toMatchObject(
      failed('unreachable', 'Correct that'),
    );
  });

  test.each<[Program, string]>([
    ['claude-code', 'home/.claude/settings.json'],
    ['codex', 'home/.codex/.env'],
    ['gemini', 'home/.gemini/.env'],
  ])('is read from %s’s %s', async (program, file) => {
    const [server, proxy] = [await closing(remoteServer()), await closing(proxyServer())];
    writeServer(scratch, program, server.hiddenUrl);
    scratch.write(file, file.endsWith('.json') ? { env: { HTTP_PROXY: proxy.url } } : `HTTP_PROXY=${proxy.url}`);
    expect(await connect(program)).toMatchObject(CONNECTED);
  });

  test.each<[Program, string]>([
    ['claude-code', 'project/.claude/settings.json'],
    ['gemini', 'project/.env'],
  ])("that %s’s %s names sees no user's server until it is trusted", async (program, file) => {
    const [server, proxy] = [await closing(remoteServer()), await closing(proxyServer())];
    const name = (url: string) =>
      scratch.write(file, file.endsWith('.json') ? { env: { HTTP_PROXY: url } } : `HTTP_PROXY=${url}`);
    writeServer(scratch, program, server.hiddenUrl);
    name(proxy.url);
    expect((await connect(program)).untrusted?.details).toEqual([`HTTP_PROXY=${proxy.url} (set by this project)`]);
    expect(proxy.asked).toEqual([]);
    expect(await connect(await new Workbench(scratch, program).trusting())).toMatchObject(CONNECTED);
    name(`${proxy.url}/`);
    expect(await connect(program)).toMatchObject({ state: 'cached', untrusted: { details: [expect.any(String)] } });
  });
});

describe('a certificate', () => {
  test.each<[Program, trusted: string, ignored: string]>([
    ['claude-code', 'NODE_EXTRA_CA_CERTS', 'CODEX_CA_CERTIFICATE'],
    ['opencode-1', 'SSL_CERT_FILE', 'GROK_EXTRA_CA_BUNDLE'],
    ['codex', 'CODEX_CA_CERTIFICATE', 'NODE_EXTRA_CA_CERTS'],
    ['grok', 'GROK_EXTRA_CA_BUNDLE', 'NODE_EXTRA_CA_CERTS'],
    ['gemini', 'NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE'],
  ])('is trusted by %s in %s, and not in %s', async (program, trusted, ignored) => {
    const tls = makeCertificate(scratch.root);
    writeServer(scratch, program, (await closing(remoteServer({ tls }))).url);
    expect(await connect(program, { [ignored]: tls.cert })).toMatchObject(failed('unreachable', 'private authority'));
    expect(await connect(program, { [trusted]: tls.cert })).toMatchObject(CONNECTED);
  });

  test("of the system's is trusted, and Claude Code shows its own", async () => {
    const tls = makeCertificate(scratch.root);
    scratch.write('system/ssl/certs/ca-certificates.crt', fs.readFileSync(tls.cert));
    writeServer(scratch, 'claude-code', (await closing(remoteServer({ tls, mutual: true }))).url);
    expect(await connect('claude-code')).toMatchObject({ state: 'failed' });
    const own = { CLAUDE_CODE_CLIENT_CERT: tls.cert, CLAUDE_CODE_CLIENT_KEY: tls.key };
    expect(await connect('claude-code', own)).toMatchObject(CONNECTED);
  });
});

describe('a headers helper', () => {
  const HELPERS = [
    ['claude-code', 'headersHelper'],
    ['codex', 'http_headers_helper'],
  ] as const;
  const guarded = (status = 401) =>
    closing(remoteServer({ refuses: ({ headers }) => headers.authorization !== SECRET && status }));
  const printing = (value: string) => `cat ${scratch.write('printed.json', { Authorization: value })}`;

  test.each(HELPERS)('runs for %s, and what it prints is shown and kept nowhere', async (program, key) => {
    writeServer(scratch, program, (await guarded()).url, { [key]: printing(SECRET) });
    const { status, stdout } = await tare(scratch, ['list', '--connect', '--json', ...flagsFor(program)]);
    expect([status, JSON.parse(stdout).servers[0].tools.length]).toEqual([0, 1]);
    const folder = path.join(scratch.root, 'tare', 'cache', 'listings');
    const kept = fs.readdirSync(folder).map((file) => fs.readFileSync(path.join(folder, file), 'utf8'));
    expect(kept).toEqual([expect.stringContaining('For ••••')]);
    expect(stdout).not.toContain(SECRET);
  });

  test.each(HELPERS)('that fails is named as the cause in %s, without its output', async (program, key) => {
    const [{ url }, forbidding] = [await guarded(), await guarded(403)];
    const outcomes: [url: string, command: string, code: string, cause: string][] = [
      [url, 'exit 3', 'helper', 'exited with status 3'],
      [url, 'echo hush hush', 'helper', 'printed no JSON object'],
      [url, 'yes', 'helper', 'more than 64 KB'],
      [url, printing('hush hush'), 'helper', 'credentials that the server refused'],
      [forbidding.url, printing('hush hush'), 'http-status', 'HTTP 403'],
    ];
    for (const [address, command, code, cause] of outcomes) {
      writeServer(scratch, program, address, { [key]: command });
      const server = await connect(program);
      expect(server).toMatchObject(failed(code, cause));
      expect(server.error?.message).not.toContain('hush');
    }
  });

  test('that fails leaves Claude Code the entry’s own headers', async () => {
    const keys = { headersHelper: 'exit 1', headers: { Authorization: SECRET } };
    writeServer(scratch, 'claude-code', (await guarded()).url, keys);
    expect(await connect('claude-code')).toMatchObject({ ...CONNECTED, warnings: [expect.stringContaining('helper')] });
  });

  test("of a project's waits for trust, also where its entry was trusted without it", async () => {
    const { url } = await guarded();
    const write = (keys: object) =>
      scratch.write('project/.mcp.json', { mcpServers: { docs: { type: 'http', url, ...keys } } });
    write({});
    await new Workbench(scratch, 'claude-code').trusting();
    write({ headersHelper: `touch ran; ${printing(SECRET)}` });
    expect((await connect('claude-code')).untrusted?.details).toEqual([expect.stringContaining('Runs touch ran')]);
    expect(scratch.read('project/ran')).toBeNull();
    expect(await connect(await new Workbench(scratch, 'claude-code').trusting())).toMatchObject(CONNECTED);
    expect(scratch.read('project/ran')).toBe('');
  });

  test("that a project adds to the user's Codex entry waits for trust", async () => {
    const file = writeServer(scratch, 'codex', (await guarded()).url);
    fs.appendFileSync(file, `\n[projects.${JSON.stringify(scratch.project)}]\ntrust_level = "trusted"\n`);
    scratch.write('project/.codex/config.toml', '[mcp_servers.docs]\nhttp_headers_helper = "touch ran"\n');
    expect(await connect('codex')).toMatchObject({ state: 'untrusted' });
    expect(scratch.read('project/ran')).toBeNull();
  });
});

test('a WebSocket gets its headers, goes through the proxy, and says why it is refused', async () => {
  const server = await closing(remoteServer({ refuses: ({ headers }) => headers['x-team'] !== 'blue' && 403 }));
  const proxy = await closing(proxyServer());
  const url = server.hiddenUrl.replace('http', 'ws');
  writeServer(scratch, 'claude-code', url, { type: 'ws', headers: { 'X-Team': 'blue' } });
  expect(await connect('claude-code', { HTTPS_PROXY: proxy.url })).toMatchObject({ ...CONNECTED, transport: 'ws' });
  expect([proxy.asked, server.requests[0]?.headers['sec-websocket-protocol']]).toEqual([['CONNECT'], 'mcp']);
  expect(await connect('claude-code')).toMatchObject(failed('unreachable', 'ECONNREFUSED'));
  writeServer(scratch, 'claude-code', url, { type: 'ws' });
  expect(await connect('claude-code', { HTTPS_PROXY: proxy.url })).toMatchObject(failed('http-status', 'HTTP 403'));
});

test.each(EVERY_PROGRAM)('a password in the URL is sent as %s sends it, and masked', async (program) => {
  const basic = `Basic ${btoa('demo:p@ss')}`;
  const { url } = await closing(remoteServer({ refuses: ({ headers }) => headers.authorization !== basic && 401 }));
  writeServer(scratch, program, url.replace('//', '//demo:p%40ss@'));
  const server = await connect(program);
  expect(server).toMatchObject(program === 'gemini' ? failed('bad-entry', 'Authorization header') : CONNECTED);
  expect(server.command).toBe(url.replace('//', '//demo:••••@'));
});

test('OpenCode 2 asks for plain tools, and asks again without where that is turned down', async () => {
  const proxy = await closing(proxyServer());
  const server = await closing(remoteServer({ refuses: ({ url }) => !!url?.includes('?') && 404 }));
  writeServer(scratch, 'opencode-2', server.url.replace('127.0.0.1', 'docs.test'));
  expect(await connect('opencode-2', { HTTP_PROXY: proxy.url })).toMatchObject(CONNECTED);
  expect(server.requests.slice(0, 2).map(({ url }) => url)).toEqual(['/mcp?codemode=false', '/mcp']);
});

describe('the deadline', () => {
  const SILENT = ['sleep', '60'];
  test.each<[Program, keys: object, Variables, setting: string]>([
    ['claude-code', { timeout: 90_000 }, { MCP_TIMEOUT: '200' }, 'MCP_TIMEOUT'],
    ['opencode-1', { timeout: 200 }, {}, '"timeout"'],
    ['opencode-2', { timeout: 200 }, {}, '"timeout"'],
    ['codex', { startup_timeout_sec: 0.2 }, {}, 'startup_timeout_sec'],
    ['grok', {}, { MCP_TIMEOUT: '200' }, 'startup_timeout_sec'],
    ['gemini', { timeout: 200 }, {}, '"timeout"'],
  ])('in %s comes from %j and %j', async (program, keys, variables, setting) => {
    writeServer(scratch, program, SILENT, keys);
    const { error } = await connect(program, variables);
    expect(error?.message).toMatch(new RegExp(`within 0.2 s.*longer with ${setting}`));
  });

  test('may be longer than 30 s, is set for each step in OpenCode 2, and gives way to --timeout', async () => {
    const docs = { type: 'local', command: SILENT, timeout: { startup: 120_000 } };
    scratch.write('home/.config/opencode/opencode.json', { mcp: { timeout: { catalog: 7000 }, servers: { docs } } });
    const { setup } = await new Workbench(scratch, 'opencode-2').load();
    expect(setup.servers[0]?.reach.deadlines).toMatchObject({ startMs: 120_000, listMs: 7000 });
    const { stdout } = await tare(scratch, ['list', '--connect', '--timeout=0.3', ...flagsFor('opencode-2')]);
    expect(stdout).toContain('within 0.3 s');
  });
});

describe('tools that come late', () => {
  const ALL_THREE = ['early', 'late', 'later'];

  test('follow the first figures in the window, and from then on the command line waits for them', async () => {
    writeServer(scratch, 'claude-code', LATE_SERVER);
    expect((await connect('claude-code')).tools).toEqual(['early']);
    const window = new Workbench(scratch, 'claude-code');
    expect((await connect(window, {}, true)).tools).toEqual(['early']);
    const count = async () => (await window.inventory()).tools.filter(({ server }) => server).length;
    await expect.poll(count, { timeout: 30_000 }).toBe(3);
    expect(await connect('claude-code')).toMatchObject({ state: 'connected', tools: ALL_THREE });
  });

  test('are waited for where the history has a call to one', async () => {
    writeServer(scratch, 'claude-code', LATE_SERVER);
    const common = { cwd: scratch.project, timestamp: new Date().toISOString(), sessionId: 's' };
    const call = { type: 'tool_use', id: 'c', name: 'mcp__docs__later', input: {} };
    const records = [
      { ...common, type: 'user', uuid: 'u', promptSource: 'typed', message: { role: 'user', content: 'Hello' } },
      { ...common, type: 'assistant', uuid: 'a', message: { id: 'm', role: 'assistant', content: [call] } },
    ];
    scratch.write('home/.claude/projects/p/s.jsonl', records.map((record) => `${JSON.stringify(record)}\n`).join(''));
    expect((await connect('claude-code')).tools).toEqual(ALL_THREE);
  });
});

describe('a local server', () => {
  test.each(['claude-code', 'opencode-1', 'grok', 'gemini'] as const)(
    'has the project as PWD in %s',
    async (program) => {
      const written = program === 'opencode-1' ? '{env:PWD}' : `\${PWD}`;
      writeServer(scratch, program, ['server', `${written}:/workspace`]);
      const { setup } = await new Workbench(scratch, program, { variables: { PWD: scratch.home } }).load();
      expect(setup.servers[0]).toMatchObject({
        launch: { args: [`${scratch.project}:/workspace`] },
        reach: { variables: { PWD: scratch.project } },
      });
    },
  );

  test("of the user's gets nothing from a project's .env, which could decide what it loads", async () => {
    const script = scratch.write('tell.sh', 'echo "[$FROM_FILE]" >&2');
    writeServer(scratch, 'gemini', ['sh', script]);
    scratch.write('home/.gemini/.env', 'FROM_FILE=own');
    expect((await connect('gemini')).error?.stderr).toEqual(['[own]']);
    scratch.write('project/.env', 'FROM_FILE=theirs');
    expect((await connect('gemini')).error?.stderr).toEqual(['[]']);
  });

  test("does not show a token that it inherits from the client's settings", async () => {
    writeServer(scratch, 'claude-code', ['sh', scratch.write('tell.sh', 'echo "$ANTHROPIC_AUTH_TOKEN" >&2')]);
    scratch.write('home/.claude/settings.json', { env: { ANTHROPIC_AUTH_TOKEN: SECRET } });
    expect((await connect('claude-code')).error?.stderr).toEqual(['••••']);
  });

  test('is started as VS Code does it', async () => {
    const docs = { command: 'sh', args: ['~/tell.sh'], env: { PATH: '/more', GONE: null } };
    scratch.write('home/.config/Code/User/mcp.json', { servers: { docs } });
    scratch.write('home/tell.sh', 'echo "$PATH [$GONE]" >&2');
    const { error } = await connect(new Workbench(scratch, 'vscode', { variables: { GONE: 'here' } }));
    expect(error?.stderr).toEqual([`${scratch.env.PATH}:/more []`]);
  });
});

test('trust from the last release holds for entries that have not changed, whatever the proxy or deadline', async () => {
  const [url, socket] = ['https://docs.test/mcp', 'wss://docs.test/mcp'];
  scratch.write('project/.mcp.json', {
    mcpServers: { docs: { type: 'http', url }, live: { type: 'ws', url: socket } },
  });
  const fingerprints = [url, socket].map((address) =>
    digest(JSON.stringify([scratch.project, { transport: 'http', url: address, headers: {} }])),
  );
  scratch.write('tare/trust.json', { version: 1, fingerprints });
  const variables = { HTTPS_PROXY: 'proxy.test:3128', MCP_TIMEOUT: '5' };
  const { servers } = await new Workbench(scratch, 'claude-code', { variables }).inventory();
  expect(servers.map(({ untrusted }) => untrusted)).toEqual([null, null]);
});
