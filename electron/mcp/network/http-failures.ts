import { unescape as percentDecoded } from 'node:querystring';
import { messageOf, systemCodeOf } from '../../base/errors.ts';
import { ConnectFailure, excerptOf, SignInOffer } from '../protocol/failures.ts';
import type { RemoteLaunch } from '../protocol/listing.ts';
import type { Network } from './network.ts';
import { isWithinOrigin, redirectTarget } from './origins.ts';
import { proxyFor } from './proxies.ts';

/** How a server that speaks only SSE answers a streamable request. */
export const SSE_ONLY_STATUSES: unknown[] = [400, 404, 405];

/** Checked here because the errors of `fetch` quote the address or header, secrets and all. */
export function checkedUrl({ transport, url, headers }: RemoteLaunch): URL {
  const parsed = URL.canParse(url) ? new URL(url) : null;
  const scheme = transport === 'ws' ? 'ws' : 'http';
  if (!parsed || ![`${scheme}:`, `${scheme}s:`].includes(parsed.protocol)) {
    const kind = transport === 'ws' ? 'a ws:// or wss://' : 'an http:// or https://';
    throw new ConnectFailure('bad-entry', `Its URL is not ${kind} address. Correct the entry.`);
  }
  for (const [name, value] of Object.entries(headers)) {
    try {
      new Headers().set(name, value);
    } catch {
      throw new ConnectFailure(
        'bad-entry',
        `Its header "${name}" has a character that HTTP forbids. Correct the entry.`,
      );
    }
  }
  return parsed;
}

export function withQuery(launch: RemoteLaunch, query: string): RemoteLaunch {
  const url = checkedUrl(launch);
  url.search = [url.search, query].filter(Boolean).join('&');
  return { ...launch, url: url.href };
}

/** Checks the entry, and turns a user name and password in its URL into a header. The entry's own header wins. */
export function withoutUserInfo(launch: RemoteLaunch, { rules }: Network): RemoteLaunch {
  const url = checkedUrl(launch);
  if (!url.username && !url.password) return launch;
  if (rules.refusesUserInfo) {
    const message =
      'Its URL holds a user name or password, which this client cannot send. Move them to an Authorization header.';
    throw new ConnectFailure('bad-entry', message);
  }
  const basic = Buffer.from(percentDecoded(`${url.username}:${url.password}`)).toString('base64');
  const hasOwn = new Headers(launch.headers).has('authorization');
  Object.assign(url, { username: '', password: '' });
  return {
    ...launch,
    url: url.href,
    headers: { ...launch.headers, ...(!hasOwn && { Authorization: `Basic ${basic}` }) },
  };
}

const rootOf = (error: unknown): unknown => (error instanceof Error && error.cause ? rootOf(error.cause) : error);

export function unreachable(error: unknown, url: URL, network: Network): ConnectFailure {
  const cause = rootOf(error);
  const proxy = proxyFor(url, network);
  const proxysAnswer = /^Proxy .*\((\d{3})\)/.exec(messageOf(cause))?.[1];
  const reason = proxysAnswer ? `the proxy answered HTTP ${proxysAnswer}` : (systemCodeOf(cause) ?? messageOf(cause));
  const way = proxy ? ` through the proxy ${proxy.url.host}` : '';
  const check = proxy
    ? `Check ${proxy.variable}, which names the proxy, or add ${url.hostname} to NO_PROXY.`
    : 'Check the address, and that the server is running.';
  const advice = /CERT|SIGNATURE/.test(reason)
    ? `If a private authority signed its certificate, name that in ${network.rules.authorities}.`
    : check;
  return new ConnectFailure(
    'unreachable',
    `${network.socketPath ?? url.host} could not be reached${way} (${reason}). ${advice}`,
  );
}

function adviceFor(status: number): string {
  if (status === 403) return "Check the credentials in the entry's headers, and what they allow.";
  return status === 429 || status >= 500 ? 'Try again later.' : "Check the entry's URL and transport.";
}

export async function refusal(response: Response, url: URL): Promise<ConnectFailure> {
  const { status, headers } = response;
  const isReadable = /json|text\/plain/.test(headers.get('content-type') ?? '');
  const body = isReadable ? (await response.text().catch(() => '')).trim() : '';
  const detail = body ? ` (${excerptOf(body)})` : '';
  const Failure = /resource_metadata=/i.test(headers.get('www-authenticate') ?? '') ? SignInOffer : ConnectFailure;
  return new Failure('http-status', `${url.host} answered HTTP ${status}${detail}. ${adviceFor(status)}`, status);
}

/** The SDK follows redirects within the origin only. This gives the others a plain message. */
export function checkRedirect(response: Response, url: URL): void {
  const target = redirectTarget(response, url) ?? url;
  if (isWithinOrigin(url, target)) return;
  throw new ConnectFailure(
    'redirected',
    `${url.host} redirects to ${target.origin}, and its headers are not sent elsewhere. If you trust that address, put it in the entry.`,
  );
}
