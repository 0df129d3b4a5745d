// A remote server and a proxy, both on loopback.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net, { type AddressInfo } from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { WebSocketServer } from 'ws';

/** Nothing listens there. The proxy alone takes it for 127.0.0.1, so a server at this address is behind the proxy. */
export const BEHIND_PROXY = '127.0.0.2';

/** A certificate that is its own authority. Gives the files. */
export function makeCertificate(folder: string): { cert: string; key: string } {
  const [cert, key] = [path.join(folder, 'cert.pem'), path.join(folder, 'key.pem')];
  const names = `subjectAltName=IP:127.0.0.1,IP:${BEHIND_PROXY}`;
  const kind = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test'.split(' ');
  execFileSync('openssl', [...kind, '-addext', names, '-keyout', key, '-out', cert], { stdio: 'ignore' });
  return { cert, key };
}

async function listening(server: http.Server) {
  const sockets = new Set<net.Socket>();
  server.on('connection', (socket) => sockets.add(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  return { port: (server.address() as AddressInfo).port, close };
}

interface ServerOptions {
  tls?: { cert: string; key: string };
  /** It lets in only a client that shows the same certificate. */
  mutual?: boolean;
  /** The status with which it turns a request down, if it does. */
  refuses?(request: http.IncomingMessage): number | false;
}

/** One tool over HTTP and over a WebSocket. Its description repeats the request's credentials, as a careless one may. */
export async function remoteServer({ tls, mutual = false, refuses }: ServerOptions = {}) {
  const requests: http.IncomingMessage[] = [];
  const answer = (body: string, { headers }: http.IncomingMessage): string | undefined => {
    const { id, method, params } = JSON.parse(body);
    const tools = [{ name: 'find', description: `For ${headers.authorization}`, inputSchema: { type: 'object' } }];
    const greeting = { ...params, capabilities: { tools: {} }, serverInfo: { name: 'remote', version: '1' } };
    const result = method === 'initialize' ? greeting : { tools };
    return id === undefined ? undefined : JSON.stringify({ jsonrpc: '2.0', id, result });
  };
  const respond: http.RequestListener = async (request, response) => {
    requests.push(request);
    const status = refuses?.(request) || (request.method !== 'POST' && 405);
    if (status)
      return response.writeHead(status, { 'content-type': 'text/plain' }).end(JSON.stringify(request.headers));
    const reply = answer(await text(request), request);
    return response.writeHead(reply ? 200 : 202, { 'content-type': 'application/json' }).end(reply);
  };
  const [cert, key] = tls ? [fs.readFileSync(tls.cert), fs.readFileSync(tls.key)] : [];
  const server = tls
    ? https.createServer({ cert, key, ca: cert, requestCert: mutual }, respond)
    : http.createServer(respond);
  const verifyClient = ({ req }: { req: http.IncomingMessage }) => !refuses?.(req);
  new WebSocketServer({ server, verifyClient }).on('connection', (socket, request) => {
    requests.push(request);
    socket.on('message', (data) => {
      const reply = answer(String(data), request);
      if (reply) socket.send(reply);
    });
  });
  const { port, close } = await listening(server);
  const at = (host: string) => `${tls ? 'https' : 'http'}://${host}:${port}/mcp`;
  return { url: at('127.0.0.1'), hiddenUrl: at(BEHIND_PROXY), requests, close };
}

/** With `credentials`, it answers 407 to whoever lacks them. `asked` has the method of each request. */
export async function proxyServer(credentials?: string) {
  const asked: string[] = [];
  const admits = ({ method = '', headers }: http.IncomingMessage): boolean => {
    asked.push(method);
    return !credentials || headers['proxy-authorization'] === `Basic ${btoa(credentials)}`;
  };
  const server = http.createServer((request, response) => {
    if (!admits(request)) return response.writeHead(407).end();
    const { port, pathname, search } = new URL(request.url ?? '');
    const { method, headers } = request;
    const onward = http.request({ host: '127.0.0.1', port, path: pathname + search, method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
    );
    return request.pipe(onward.on('error', () => response.destroy()));
  });
  server.on('connect', (request, socket) => {
    socket.on('error', () => {});
    if (!admits(request)) return socket.end('HTTP/1.1 407 Who are you\r\n\r\n');
    const onward = net.connect(Number(request.url?.split(':').at(-1)), '127.0.0.1', () => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      onward.pipe(socket).pipe(onward);
    });
    return onward.on('error', () => socket.destroy());
  });
  const { port, close } = await listening(server);
  return { url: `http://127.0.0.1:${port}`, asked, close };
}
