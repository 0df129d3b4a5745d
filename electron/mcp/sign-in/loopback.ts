import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { systemCodeOf, TareError } from '../../base/errors.ts';

/** Port 0 stands for any free one. */
const DEFAULT_REDIRECT = 'http://127.0.0.1:0/callback';

/** A browser may try either address for "localhost", so no other program is left the second. */
const ADDRESSES: ReadonlyMap<string, string[]> = new Map([
  ['127.0.0.1', ['127.0.0.1']],
  ['[::1]', ['::1']],
  ['localhost', ['127.0.0.1', '::1']],
]);

export const isLoopback = (url: URL): boolean => ADDRESSES.has(url.hostname);

export interface Loopback {
  redirectUri: string;
  state: string;
  /** The query of the first redirect that carries `state`. */
  answer: Promise<URLSearchParams>;
  close(): void;
}

function say(response: http.ServerResponse, status: number, text: string): void {
  const headers = { 'content-type': 'text/html; charset=utf-8', 'cache-control': 'no-store', connection: 'close' };
  const style = 'color-scheme: light dark; font: 16px system-ui; text-align: center; margin-top: 30vh';
  response.writeHead(status, headers).end(`<!doctype html><html lang="en" style="${style}"><title>Tare</title>${text}`);
}

function checkedRedirect(configured: string): URL {
  const url = URL.canParse(configured) ? new URL(configured) : null;
  if (url?.protocol === 'http:' && isLoopback(url)) return url;
  const message = `Its entry's redirect address, ${configured}, is not one that Tare can listen on. Use http://127.0.0.1 or http://localhost with a port.`;
  throw new TareError('refused', message);
}

/** Listens on this machine alone for the browser's return. */
export async function listenForRedirect(configured = DEFAULT_REDIRECT): Promise<Loopback> {
  const url = checkedRedirect(configured);
  const anyPort = url.port === '0';
  const state = randomBytes(24).toString('base64url');
  let deliver: (query: URLSearchParams) => void = () => {};
  const answer = new Promise<URLSearchParams>((resolve) => {
    deliver = resolve;
  });

  const respond: http.RequestListener = ({ url: target = '' }, response): void => {
    const asked = URL.canParse(target, url.href) ? new URL(target, url) : null;
    // Any page can send a browser here. Such a visit must neither count nor end the wait.
    if (asked?.pathname !== url.pathname || asked.searchParams.get('state') !== state) {
      say(response, 400, 'This is not the sign-in that Tare is waiting for.');
      return;
    }
    response.once('close', () => deliver(asked.searchParams));
    const outcome = asked.searchParams.has('code') ? 'Tare has your answer.' : 'You are not signed in.';
    say(response, 200, `${outcome} You can close this tab.`);
  };

  const servers: http.Server[] = [];
  const close = (): void => {
    for (const server of servers) server.close().closeAllConnections();
  };
  for (const address of ADDRESSES.get(url.hostname) ?? []) {
    const server = http.createServer(respond);
    try {
      await once(server.listen(Number(url.port || 80), address), 'listening');
      url.port = String((server.address() as AddressInfo).port);
      servers.push(server);
    } catch (error) {
      const cause = systemCodeOf(error);
      const lacksIpv6 = servers.length > 0 && cause !== 'EADDRINUSE';
      if (lacksIpv6) continue;
      close();
      const message = `Tare could not listen on ${url.host} (${cause}). Close the program that uses that port, or name another in the entry.`;
      throw new TareError('refused', message);
    }
  }
  // An authorization server compares a registered address letter for letter.
  return { redirectUri: anyPort ? url.href : configured, state, answer, close };
}
