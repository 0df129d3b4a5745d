import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';

export async function listen(respond: http.RequestListener) {
  const requests: http.IncomingMessage[] = [];
  const server = http.createServer((request, response) => {
    requests.push(request);
    respond(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return { port, origin: `http://127.0.0.1:${port}`, requests, close: () => server.close().closeAllConnections() };
}
