import { setTimeout as sleep } from 'node:timers/promises';
import { SSEClientTransport, SseError } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { type FetchLike, fetchWithinOrigin, isWithinOrigin } from '@modelcontextprotocol/sdk/shared/transport.js';
import { messageOf, systemCodeOf } from '../errors.ts';
import type { Channel, Fail } from './channel.ts';
import { ConnectFailure, excerptOf, MAX_REPLY_SIZE, protocolFailure, tooLarge } from './failures.ts';
import type { Launch } from './listing.ts';

type RemoteLaunch = Exclude<Launch, { transport: 'stdio' }>;

const SIGN_OFF_DEADLINE_MS = 300;

/** Checked here because the errors of `fetch` quote the address or header, secrets and all. */
export function checkedUrl({ url, headers }: RemoteLaunch): URL {
  const parsed = URL.canParse(url) ? new URL(url) : null;
  if (!parsed || !['http:', 'https:'].includes(parsed.protocol)) {
    throw new ConnectFailure('bad-entry', 'Its URL is not an http:// or https:// address. Correct the entry.');
  }
  if (parsed.username || parsed.password) {
    throw new ConnectFailure(
      'bad-entry',
      'Its URL holds a user name or password. Move them to an Authorization header.',
    );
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

function unreachable(error: unknown, url: URL): ConnectFailure {
  const cause = error instanceof Error && error.cause ? error.cause : error;
  const reason = systemCodeOf(cause) ?? messageOf(cause);
  const advice = /CERT|SIGNATURE/.test(reason)
    ? 'If a private authority signed its certificate, name that in NODE_EXTRA_CA_CERTS.'
    : 'Check the address, and that the server is running.';
  return new ConnectFailure('unreachable', `${url.host} could not be reached (${reason}). ${advice}`);
}

function adviceFor(status: number): string {
  if (status === 403) return "Check the credentials in the entry's headers, and what they allow.";
  return status === 429 || status >= 500 ? 'Try again later.' : "Check the entry's URL and transport.";
}

async function refusal(response: Response, url: URL): Promise<ConnectFailure> {
  const { status, headers } = response;
  const isReadable = /json|text\/plain/.test(headers.get('content-type') ?? '');
  const body = isReadable ? (await response.text().catch(() => '')).trim() : '';
  const detail = body ? ` (${excerptOf(body)})` : '';
  return new ConnectFailure(
    'http-status',
    `${url.host} answered HTTP ${status}${detail}. ${adviceFor(status)}`,
    status,
  );
}

/** The SDK follows redirects within the origin only. This gives the others a plain message. */
function checkRedirect(response: Response, url: URL): void {
  const location = response.headers.get('location') ?? '';
  const target = URL.canParse(location, url.href) ? new URL(location, url) : url;
  if (isWithinOrigin(url, target)) return;
  throw new ConnectFailure(
    'redirected',
    `${url.host} redirects to ${target.origin}, and its headers are not sent elsewhere. If you trust that address, put it in the entry.`,
  );
}

function bounded(response: Response, fail: Fail): Response {
  let size = 0;
  const meter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      size += chunk.length;
      if (size <= MAX_REPLY_SIZE) controller.enqueue(chunk);
      else fail(tooLarge());
    },
  });
  return response.body ? new Response(response.body.pipeThrough(meter), response) : response;
}

/** Turns each way that a request can fail into a named failure, which the SDK hands back to whoever asked. */
function namingFailures(fail: Fail): FetchLike {
  return async (address, init) => {
    const url = new URL(address);
    const raw = await fetch(url, init).catch((error: unknown) => Promise.reject(unreachable(error, url)));
    const response = bounded(raw, fail);
    if (response.status >= 400) throw await refusal(response, url);
    if (response.status >= 300) checkRedirect(response, url);
    return response;
  };
}

/** For sign-in: it adds no header, stays within each request's origin, and leaves statuses to the caller. */
export function plainFetch(signal: AbortSignal): FetchLike {
  return fetchWithinOrigin(async (address, init) => {
    const url = new URL(address);
    const raw = await fetch(url, { ...init, signal }).catch((error) => Promise.reject(unreachable(error, url)));
    return bounded(raw, (failure) => {
      throw failure;
    });
  });
}

export function openStreamable(launch: RemoteLaunch, fail: Fail): Channel {
  const options = { requestInit: { headers: launch.headers }, fetch: namingFailures(fail) };
  const transport = new StreamableHTTPClientTransport(checkedUrl(launch), options);
  return {
    transport,
    signOff: () =>
      Promise.race([
        transport.terminateSession().catch(() => {}),
        sleep(SIGN_OFF_DEADLINE_MS, undefined, { ref: false }),
      ]),
  };
}

export function openSse(launch: RemoteLaunch, fail: Fail): Channel {
  const request = namingFailures(fail);
  // The event source swallows errors and reconnects, but a new stream would be a new session.
  const openStream: FetchLike = (address, init) =>
    request(address, init).catch((error: unknown) => {
      if (error instanceof ConnectFailure) fail(error);
      throw error;
    });
  const transport = new SSEClientTransport(checkedUrl(launch), {
    requestInit: { headers: launch.headers },
    fetch: request,
    eventSourceInit: { fetch: openStream },
  });
  transport.onerror = (error): void => {
    if (error instanceof SseError) fail(protocolFailure(error.event.message ?? 'it ended', 'reading its event stream'));
  };
  return { transport };
}
