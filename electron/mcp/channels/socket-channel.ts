import type { Transport } from '@modelcontextprotocol/client';
import { deserializeMessage } from '@modelcontextprotocol/client';
import { WebSocket } from 'undici';
import { checkedUrl, refusal } from '../network/http-failures.ts';
import type { Network } from '../network/network.ts';
import { dispatcherFor, fetchThrough } from '../network/network-fetch.ts';
import { ConnectFailure, MAX_REPLY_SIZE, protocolFailure, tooLarge } from '../protocol/failures.ts';
import type { RemoteLaunch } from '../protocol/listing.ts';
import type { Channel, Fail } from './channel.ts';

/** A WebSocket never says why it did not open. A plain request to the same address does. */
async function whyNotOpen(
  url: URL,
  headers: Record<string, string>,
  network: Network,
  signal: AbortSignal,
): Promise<ConnectFailure> {
  const plain = new URL(url.href.replace(/^ws/, 'http'));
  const response = await fetchThrough(network)(plain, { headers, signal, redirect: 'manual' });
  await response.body?.cancel();
  if (response.status >= 400) return refusal(new Response(null, { status: response.status }), url);
  return new ConnectFailure('protocol', `${url.host} opened no WebSocket for MCP. Check the entry's URL and type.`);
}

/** Stands in for the SDK's transport, which can send no header and knows no proxy. */
export function openSocket(launch: RemoteLaunch, network: Network, fail: Fail): Channel {
  const url = checkedUrl(launch);
  const { headers } = launch;
  const socket = new WebSocket(url, { protocols: ['mcp'], headers, dispatcher: dispatcherFor(url, network) });
  const closing = new AbortController();
  let wasOpen = false;
  const opened = new Promise<void>((resolve) => {
    socket.onopen = (): void => {
      wasOpen = true;
      resolve();
    };
  });
  const transport: Transport = {
    start: () => opened,
    send: async (message) => socket.send(JSON.stringify(message)),
    async close(): Promise<void> {
      closing.abort();
      socket.close();
      transport.onclose?.();
    },
  };
  socket.binaryType = 'arraybuffer';
  socket.onmessage = ({ data }): void => {
    const text = typeof data === 'string' ? data : Buffer.from(data).toString();
    try {
      if (text.length > MAX_REPLY_SIZE) fail(tooLarge());
      else transport.onmessage?.(deserializeMessage(text));
    } catch (error) {
      fail(protocolFailure(error, 'being read'));
    }
  };
  socket.onclose = ({ code }): void => {
    if (closing.signal.aborted) return;
    if (wasOpen) fail(protocolFailure(`it closed the WebSocket with code ${code}`, 'being read'));
    else whyNotOpen(url, headers, network, closing.signal).then(fail, fail);
  };
  return { transport };
}
