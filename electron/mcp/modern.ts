// Revision 2026-07-28.
import { Client, type Transport } from '@modelcontextprotocol/client';
import type { Channel, Fail } from './channels/channel.ts';
import { ConnectFailure } from './protocol/failures.ts';
import { LONGEST_DELAY_MS } from './protocol/limits.ts';
import { ANY_RESULT, type Greet, type Session } from './session.ts';

const REVISION = '2026-07-28';

/** The `server/discover` handshake. The client's name and capabilities then travel with every request. */
export const discover: Greet = async (inner, { handshake }): Promise<Session> => {
  const transport: Transport = {
    start: () => inner.start(),
    send: (message) => inner.send(message),
    close: () => inner.close(),
  };
  // Even on a raw request the SDK fails a whole page over one bad schema, so the tools are carried past it.
  let tools: unknown;
  inner.onclose = (): void => transport.onclose?.();
  inner.onmessage = (message): void => {
    if (!('result' in message && Array.isArray(message.result.tools))) transport.onmessage?.(message);
    else {
      tools = message.result.tools;
      transport.onmessage?.({ ...message, result: { ...message.result, tools: [] } });
    }
  };

  const { clientInfo, capabilities } = handshake;
  const client = new Client(clientInfo, { capabilities, versionNegotiation: { mode: { pin: REVISION } } });
  const patiently = { timeout: LONGEST_DELAY_MS };
  await client.connect(transport, patiently);
  return {
    capabilities: client.getServerCapabilities() ?? {},
    instructions: client.getInstructions() ?? null,
    async requestPage(cursor): Promise<unknown> {
      const page = await client.request({ method: 'tools/list', params: { cursor } }, ANY_RESULT, patiently);
      return { ...page, tools };
    },
    // In this revision changes are announced only to a client that subscribes.
    takeChange: () => false,
  };
};

/**
 * Over HTTP this revision has no session: each request stands alone, and names its method in a header.
 * Each goes over an ordinary streamable channel, and so under the same rules on redirects, size and sign-in.
 */
export function openStateless(open: (fail: Fail, headers: Record<string, string>) => Channel, fail: Fail): Channel {
  let current: Transport | undefined;
  let closed = false;
  const transport: Transport = {
    async start(): Promise<void> {},
    async send(message): Promise<void> {
      if (!('method' in message && 'id' in message)) return;
      await current?.close();
      if (closed) return;
      current = open(fail, { 'mcp-protocol-version': REVISION, 'mcp-method': message.method }).transport;
      current.onmessage = (reply): void => transport.onmessage?.(reply);
      await current.start();
      await current.send(message).catch((error: unknown) => {
        // The SDK would wrap it in words of its own.
        if (error instanceof ConnectFailure) fail(error);
        throw error;
      });
    },
    async close(): Promise<void> {
      closed = true;
      await current?.close();
      transport.onclose?.();
    },
  };
  return { transport };
}
