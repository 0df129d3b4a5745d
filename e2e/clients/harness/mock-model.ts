import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export type RequestBody = Record<string, unknown>;

export interface MockModel {
  /** The origin, without `/v1`. */
  url: string;
  /** The main request of the turn that just ended, or null. Each request is handed out once. */
  takeRequest(): RequestBody | null;
  close(): void;
}

type StreamEvent = { type?: string } & Record<string, unknown>;

const ANSWER = 'ok';
const usage = { input_tokens: 1, output_tokens: 1 };

function anthropicMessages(model: unknown): StreamEvent[] {
  return [
    { type: 'message_start', message: { id: 'msg_0', type: 'message', role: 'assistant', model, content: [], usage } },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: ANSWER } },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: 'end_turn', stop_sequence: null }, usage },
    { type: 'message_stop' },
  ];
}

function chatCompletions(model: unknown): StreamEvent[] {
  const choice = { index: 0, delta: { role: 'assistant', content: ANSWER }, finish_reason: 'stop' };
  return [{ id: 'chat_0', object: 'chat.completion.chunk', created: 0, model, choices: [choice] }];
}

function openAiResponses(model: unknown): StreamEvent[] {
  const started = { id: 'msg_0', type: 'message', role: 'assistant', content: [] };
  const item = { ...started, status: 'completed', content: [{ type: 'output_text', text: ANSWER, annotations: [] }] };
  return [
    { type: 'response.created', response: { id: 'resp_0', created_at: 0, model } },
    { type: 'response.output_item.added', output_index: 0, item: started },
    { type: 'response.output_text.delta', item_id: item.id, output_index: 0, content_index: 0, delta: ANSWER },
    { type: 'response.output_item.done', output_index: 0, item },
    { type: 'response.completed', response: { id: 'resp_0', output: [item], usage } },
  ];
}

const ROUTES: Record<string, (model: unknown) => StreamEvent[]> = {
  '/v1/messages': anthropicMessages,
  '/v1/chat/completions': chatCompletions,
  '/v1/responses': openAiResponses,
};

function serialize(events: StreamEvent[]): string {
  const frames = events.map(
    (event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
  );
  // Only the chat format has unnamed events, and only it ends with a marker.
  return frames.join('') + (events[0]?.type ? '' : 'data: [DONE]\n\n');
}

/** A model on loopback that answers every prompt with one word and keeps what it was sent. */
export async function startMockModel(): Promise<MockModel> {
  const received: RequestBody[] = [];
  const server = http.createServer(async (request, response) => {
    const reply = ROUTES[request.url?.split('?')[0] ?? ''];
    try {
      const body: RequestBody = JSON.parse(await text(request));
      if (!reply) throw new Error('No such route');
      received.push(body);
      response.writeHead(200, { 'content-type': 'text/event-stream' }).end(serialize(reply(body.model)));
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    takeRequest() {
      const turn = received.splice(0);
      // Side requests, such as the one for a session's title, carry no tools and come first.
      return turn.find(({ tools }) => Array.isArray(tools) && tools.length > 0) ?? turn.at(-1) ?? null;
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
