import {
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type TransportSendOptions,
} from '@modelcontextprotocol/client';
import { checkedUrl } from '../../mcp/network/http-failures.ts';
import type { Fetch } from '../../mcp/network/network-fetch.ts';
import { ConnectFailure } from '../../mcp/protocol/failures.ts';
import type { RemoteLaunch } from '../../mcp/protocol/listing.ts';
import { type Message, ownMessage } from '../messages/message.ts';
import { type Receiver, standInFor, verbatim } from './verbatim.ts';

/** A proxy gives up on a stream that has long been silent, and over SSE the session would go with it. */
const KEEP_ALIVE_MS = 120_000;
const KEEP_ALIVE_ID = 'tare-keep-alive';

/** One session with a remote server, or none where the server keeps none. */
export interface RemoteTransport {
  /** Resolves once the server has taken it. `onRequestStreamEnd` is called when no reply can come any more. */
  send(message: Message, options?: TransportSendOptions): Promise<void>;
  setProtocolVersion(version: string): void;
  hasSession(): boolean;
  /** Its one stream has ended, and the session with it. */
  isOver(): boolean;
  signOff(): Promise<void>;
  close(): Promise<void>;
}

export type StartTransport = (launch: RemoteLaunch, fetch: Fetch, receiver: Receiver) => Promise<RemoteTransport>;

export const startStreamable: StartTransport = async (launch, fetch, receiver) => {
  const transport = new StreamableHTTPClientTransport(checkedUrl(launch), {
    requestInit: { headers: launch.headers },
    fetch: verbatim(fetch, receiver),
  });
  await transport.start();
  return {
    send: (message, options) => transport.send(standInFor(message, true), options),
    setProtocolVersion: (version) => transport.setProtocolVersion(version),
    hasSession: () => transport.sessionId !== undefined,
    isOver: () => false,
    signOff: () => transport.terminateSession(),
    close: () => transport.close(),
  };
};

export const startSse: StartTransport = async (launch, plainFetch, receiver) => {
  const unanswered = new Map<string | undefined, () => void>();
  const fetch = verbatim(plainFetch, {
    pace: receiver.pace,
    onMessage(message): void {
      if (message.method === undefined) unanswered.delete(message.id);
      if (!message.id?.startsWith(`"${KEEP_ALIVE_ID}`)) receiver.onMessage(message);
    },
  });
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
  await transport.start().catch(async () => {
    await transport.close();
    throw failure ?? new ConnectFailure('protocol', "It opened no event stream. Check the entry's URL and transport.");
  });

  const send: RemoteTransport['send'] = async (message, { onRequestStreamEnd } = {}) => {
    if (onRequestStreamEnd) unanswered.set(message.id, onRequestStreamEnd);
    await transport.send(standInFor(message, false)).catch((error: unknown) => {
      if (onRequestStreamEnd) unanswered.delete(message.id);
      throw error;
    });
  };
  const ping = (): unknown =>
    send(ownMessage({ id: `${KEEP_ALIVE_ID}-${Date.now()}`, method: 'ping' })).catch(() => {});
  const pings = setInterval(ping, KEEP_ALIVE_MS).unref();
  let isOver = false;
  const close = (): Promise<void> => {
    isOver = true;
    clearInterval(pings);
    return transport.close();
  };
  // It would reconnect, but a new stream is a new session, which needs a handshake.
  transport.onerror = (error): void => {
    if (!(error instanceof SseError)) return;
    for (const giveUp of unanswered.values()) giveUp();
    void close();
  };
  return {
    send,
    setProtocolVersion: (version) => transport.setProtocolVersion(version),
    hasSession: () => true,
    isOver: () => isOver,
    async signOff(): Promise<void> {},
    close,
  };
};
