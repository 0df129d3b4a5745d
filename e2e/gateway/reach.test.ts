import { once } from 'node:events';
import net from 'node:net';
import path from 'node:path';
import { pipeline } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { appDataOf } from '../../electron/clients/kit/documented/places.ts';
import { writeServer } from '../support/entries.ts';
import { makeCertificate, proxyServer, remoteServer } from '../support/network.ts';
import { tare } from '../support/scratch.ts';
import { flagsFor, type Program, Workbench } from '../support/workbench.ts';
import { scratchForTest, serveArgs, startGateway } from './peer.ts';

test("the gateway takes the client's proxy and authority, and the password in a URL", async () => {
  const scratch = scratchForTest();
  const tls = makeCertificate(scratch.root);
  const refuses = ({ headers, url }: { headers: { authorization?: string }; url?: string }) =>
    (headers.authorization !== `Basic ${btoa('demo:demo')}` && 401) || (!!url?.includes('?') && 404);
  const [server, proxy] = [await remoteServer({ tls, refuses }), await proxyServer()];
  for (const { close } of [server, proxy]) onTestFinished(close);
  const args = serveArgs('trim', [server.hiddenUrl.replace('//', '//demo:demo@')], ['--query', 'codemode=false']);
  const peer = startGateway(scratch, args, { HTTP_PROXY: proxy.url, SSL_CERT_FILE: tls.cert });
  await peer.initialize();
  expect(await peer.list()).toEqual(['find']);
  expect(server.requests.slice(0, 2).map(({ url }) => url)).toEqual(['/mcp?codemode=false', '/mcp']);
});

test.each<[Program, authority: string, carried: string[]]>([
  ['codex', 'CODEX_CA_CERTIFICATE', ['HTTPS_PROXY']],
  ['gemini', 'NODE_EXTRA_CA_CERTS', ['HTTPS_PROXY', 'NODE_EXTRA_CA_CERTS']],
])('Slim names the variables that %s would keep from the gateway', async (program, authority, carried) => {
  const scratch = scratchForTest();
  const tls = makeCertificate(scratch.root);
  const [server, proxy] = [await remoteServer({ tls }), await proxyServer('me:sesame')];
  for (const { close } of [server, proxy]) onTestFinished(close);
  const env = { HTTPS_PROXY: proxy.url.replace('//', '//me:sesame@'), [authority]: tls.cert };
  const run = (...args: string[]) => tare(scratch, [...args, ...flagsFor(program), '--counter=chars:4'], env);
  const file = writeServer(scratch, program, server.hiddenUrl);
  const before = scratch.read(file);

  expect(await run('slim', 'docs', '--mode=trim', '--connect')).toMatchObject({ status: 0 });
  expect(scratch.read(file)).not.toContain('sesame');
  const { setup } = await new Workbench(scratch, program, { variables: env }).load();
  expect(Object.keys(setup.servers[0]?.reach.gatewayEnv ?? {})).toEqual(expect.arrayContaining(carried));
  expect(await run('list', '--connect')).toMatchObject({ status: 0 });
  await run('slim', 'docs', '--mode=off');
  expect(scratch.read(file)).toBe(before);
});

test('an entry that keeps the proxy from its gateway is not shown as connected', async () => {
  const scratch = scratchForTest();
  const [server, proxy] = [await remoteServer(), await proxyServer()];
  for (const { close } of [server, proxy]) onTestFinished(close);
  writeServer(scratch, 'codex', ['tare', ...serveArgs('trim', [server.hiddenUrl], [], 'codex')]);
  const { status, stdout } = await tare(scratch, ['list', '--connect', ...flagsFor('codex')], {
    HTTP_PROXY: proxy.url,
  });
  expect([status, stdout]).toEqual([3, expect.stringContaining('HTTP_PROXY')]);
});

test.each([
  ['WebSocket', 'ws://docs.test', { type: 'ws' }],
  ['"headersHelper"', 'http://docs.test', { headersHelper: 'true' }],
])('Slim refuses a server with a %s, and says so', async (cause, url, keys) => {
  const scratch = scratchForTest();
  writeServer(scratch, 'claude-code', url, keys);
  await new Workbench(scratch, 'claude-code').listed(['find']);
  const refused = await tare(scratch, ['slim', 'docs', '--mode=trim', ...flagsFor('claude-code')]);
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining(`${cause}, which the gateway does not`) });
});

test.runIf(process.platform !== 'win32')('VS Code reaches a server on a socket, and so does its gateway', async () => {
  const scratch = scratchForTest();
  const server = await remoteServer();
  const socket = net.createServer((caller) => {
    const onward = net.connect(Number(new URL(server.url).port), '127.0.0.1');
    pipeline(caller, onward, caller, () => {});
  });
  for (const close of [server.close, () => void socket.close()]) onTestFinished(close);
  const file = path.join(scratch.root, 's');
  await once(socket.listen(file), 'listening');
  const config = path.join(appDataOf(scratch.environment), 'Code', 'User', 'mcp.json');
  scratch.write(path.relative(scratch.root, config), {
    servers: { docs: { type: 'http', url: `unix://${file}#/mcp` } },
  });
  const run = (...args: string[]) => tare(scratch, [...args, '--client=vscode', '--counter=chars:4']);
  const listed = await run('list', '--connect', '--json');
  expect(JSON.parse(listed.stdout).servers).toMatchObject([{ state: 'connected', tools: [{ name: 'find' }] }]);
  expect(server.requests[0]).toMatchObject({ url: '/mcp', headers: { host: 'localhost' } });

  // Slim lists through the new entry before it writes it.
  expect(await run('slim', 'docs', '--mode=trim')).toMatchObject({ status: 0 });
  expect(JSON.parse((await run('list', '--connect', '--json')).stdout).servers).toMatchObject([
    { state: 'connected', slim: { mode: 'trim' } },
  ]);
});
