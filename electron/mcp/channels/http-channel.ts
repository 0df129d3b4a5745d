import { setTimeout as sleep } from 'node:timers/promises';
import {
  type FetchLike,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { checkedUrl, checkRedirect, refusal } from '../network/http-failures.ts';
import type { Network } from '../network/network.ts';
import { fetchThrough } from '../network/network-fetch.ts';
import { withinOrigin } from '../network/origins.ts';
import { ConnectFailure, MAX_REPLY_SIZE, protocolFailure, tooLarge } from '../protocol/failures.ts';
import type { RemoteLaunch } from '../protocol/listing.ts';
import type { Channel, Fail } from './channel.ts';

const SIGN_OFF_DEADLINE_MS = 300;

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
function namingFailures(network: Network, fail: Fail): FetchLike {
  const request = fetchThrough(network);
  return async (address, init) => {
    const url = new URL(address);
    const response = bounded(await request(url, init), fail);
    if (response.status >= 400) throw await refusal(response, url);
    if (response.status >= 300) checkRedirect(response, url);
    return response;
  };
}

/** For sign-in: it adds no header, stays within each request's origin, and leaves statuses to the caller. */
export function plainFetch(network: Network, signal: AbortSignal): FetchLike {
  const request = fetchThrough(network);
  return withinOrigin(async (address, init) => {
    return bounded(await request(address, { ...init, signal }), (failure) => {
      throw failure;
    });
  });
}

export function openStreamable(launch: RemoteLaunch, network: Network, fail: Fail): Channel {
  const options = { requestInit: { headers: launch.headers }, fetch: namingFailures(network, fail) };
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

export function openSse(launch: RemoteLaunch, network: Network, fail: Fail): Channel {
  const request = namingFailures(network, fail);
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
