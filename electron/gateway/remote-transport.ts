import {
  type JSONRPCMessage,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { ConnectFailure } from '../servers/failures.ts';
import { checkedUrl } from '../servers/http-failures.ts';
import type { RemoteLaunch } from '../servers/listing.ts';
import type { Fetch } from '../servers/network-fetch.ts';

/** A proxy gives up on a stream that has long been silent, and over SSE the session would go with it. */
const KEEP_ALIVE_MS = 120_000;
const KEEP_ALIVE_ID = 'tare-keep-alive';

export interface TransportListener {
  onMessage(message: JSONRPCMessage): void;
  onSessionEnd(): void;
}

export type RemoteTransport = Transport & { terminateSession?(): Promise<void> };

export async function startStreamable(
  launch: RemoteLaunch,
  fetch: Fetch,
  listener: TransportListener,
): Promise<RemoteTransport> {
  const transport = new StreamableHTTPClientTransport(checkedUrl(launch), {
    requestInit: { headers: launch.headers },
    fetch,
  });
  transport.onmessage = listener.onMessage;
  await transport.start();
  return transport;
}

export async function startSse(
  launch: RemoteLaunch,
  fetch: Fetch,
  listener: TransportListener,
): Promise<RemoteTransport> {
  let failure: unknown;
  // The event source would put words of its own in place of the failure.
  const openStream: Fetch = (address, init) =>
    fetch(address, init).catch((error: unknown) => {
      failure = error;
      throw error;
    });
  const transport = new SSEClientTransport(checkedUrl(launch), {
    requestInit: { headers: launch.headers },
    fetch,
    eventSourceInit: { fetch: openStream },
  });
  transport.onmessage = (message): void => {
    if (!('id' in message && String(message.id).startsWith(KEEP_ALIVE_ID))) listener.onMessage(message);
  };
  await transport.start().catch(async () => {
    await transport.close();
    throw failure ?? new ConnectFailure('protocol', "It opened no event stream. Check the entry's URL and transport.");
  });
  // It would reconnect, but a new stream is a new session.
  transport.onerror = (error): void => {
    if (!(error instanceof SseError)) return;
    void transport.close();
    listener.onSessionEnd();
  };
  const ping = (): unknown =>
    transport.send({ jsonrpc: '2.0', id: `${KEEP_ALIVE_ID}-${Date.now()}`, method: 'ping' }).catch(() => {});
  setInterval(ping, KEEP_ALIVE_MS).unref();
  return transport;
}
