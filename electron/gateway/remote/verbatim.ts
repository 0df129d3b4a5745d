// The SDK's transports parse, check and write each message again. That rounds a number of many digits, and copies a
// large result many times over. So they only carry stand-ins, and the messages go past them as they were written.
import type { JSONRPCMessage } from '@modelcontextprotocol/client';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { isString } from '../../base/json.ts';
import type { Fetch } from '../../mcp/network/network-fetch.ts';
import { type Message, messagesIn } from '../messages/message.ts';

/** A transport reopens a stream that ends before its reply, so it has to know a reply from the rest. */
const A_REPLY = '{"jsonrpc":"2.0","id":0,"result":{}}';
const NO_REPLY = '{"jsonrpc":"2.0","method":"passed"}';

export interface Receiver {
  onMessage(message: Message): void;
  /** Holds the server back while the client is behind. */
  pace(): Promise<void> | undefined;
}

type Posted = [text: string, isAnsweredInline: boolean];

/** For a transport to take its headers from. It writes this with `JSON.stringify`, and `verbatim` undoes that. */
export function standInFor({ value, id, text }: Message, answersInline: boolean): JSONRPCMessage {
  const posted: Posted = [text.trimEnd(), answersInline && id !== undefined && 'method' in value];
  return Object.defineProperty({ ...value, ...(id && { id }) }, 'toJSON', { value: () => posted }) as JSONRPCMessage;
}

const isRouted = ({ method, id }: Message): boolean => method !== undefined || (id ?? 'null') !== 'null';

/** Hands on the messages in this text. Where it has none, the transport gets the text itself, to use or refuse. */
function handOn(text: string, receiver: Receiver): string {
  const oneLine = text.includes('\n') || text.includes('\r') ? text.replace(/[\r\n]+/g, ' ') : text;
  const messages = [messagesIn(`${oneLine}\n`) ?? []].flat().filter(isRouted);
  if (messages.length === 0) return oneLine;
  for (const message of messages) receiver.onMessage(message);
  return messages.some(({ method }) => method === undefined) ? A_REPLY : NO_REPLY;
}

function eventsPast(receiver: Receiver): TransformStream<Uint8Array, Uint8Array> {
  const decoder = new TextDecoder();
  let left = '';
  const parser = createParser({
    onEvent({ id, event = 'message', data }: EventSourceMessage): void {
      const shown = event === 'message' ? handOn(data, receiver) : data.replaceAll('\n', '');
      left += `${id === undefined ? '' : `id: ${id}\n`}event: ${event}\ndata: ${shown}\n\n`;
    },
    onRetry(ms): void {
      left += `retry: ${ms}\n`;
    },
  });
  return new TransformStream({
    async transform(chunk, controller): Promise<void> {
      await receiver.pace();
      parser.feed(decoder.decode(chunk, { stream: true }));
      if (left) controller.enqueue(Buffer.from(left));
      left = '';
    },
  });
}

/** The fetch for a transport that is only ever sent stand-ins. */
export function verbatim(fetch: Fetch, receiver: Receiver): Fetch {
  return async (address, init = {}) => {
    const isStream = (init.method ?? 'GET') === 'GET';
    const [body, isAnsweredInline]: Partial<Posted> = isString(init.body) ? JSON.parse(init.body) : [];
    const response = await fetch(address, { ...init, body });
    if (!response.ok || response.status === 202 || !response.body || !(isStream || isAnsweredInline)) return response;
    const type = response.headers.get('content-type') ?? '';
    if (/event-stream/i.test(type)) return new Response(response.body.pipeThrough(eventsPast(receiver)), response);
    if (isStream || !/json/i.test(type)) return response;
    await receiver.pace();
    return new Response(handOn(await response.text(), receiver), response);
  };
}
