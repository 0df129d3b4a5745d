import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Call {
  name: string;
  input: object;
}

interface Message {
  role: string;
  content: string | { text?: string }[];
}

const SCRIPT = /^"?play ([\w-]+)"?$/m;

/** A prompt that has the model make these calls, one list in each answer, and then stop. */
export const play = (...answers: Call[][]): string =>
  `play ${Buffer.from(JSON.stringify(answers)).toString('base64url')}`;

function scriptIn({ role, content }: Message): string | undefined {
  const texts = typeof content === 'string' ? [content] : content.map((block) => block.text);
  return role === 'user' ? SCRIPT.exec(texts.join('\n'))?.[1] : undefined;
}

function nextCalls(messages: Message[]): Call[] {
  const at = messages.findLastIndex(scriptIn);
  const script = messages.map(scriptIn)[at];
  const answered = messages.slice(at).filter(({ role }) => role === 'assistant').length;
  return (script && JSON.parse(Buffer.from(script, 'base64url').toString())[answered]) || [];
}

function answer(model: string, calls: Call[]): string {
  const idOf = (kind: string): string => `${kind}_${randomUUID().replaceAll('-', '')}`;
  const usage = { input_tokens: 1, cache_creation_input_tokens: 20, cache_read_input_tokens: 300, output_tokens: 1 };
  const blocks = [
    [
      { type: 'text', text: '' },
      { type: 'text_delta', text: 'ok' },
    ],
    ...calls.map(({ name, input }) => [
      { type: 'tool_use', id: idOf('toolu'), name, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(input) },
    ]),
  ];
  const events = [
    {
      type: 'message_start',
      message: { id: idOf('msg'), type: 'message', role: 'assistant', model, content: [], usage },
    },
    ...blocks.flatMap(([content_block, delta], index) => [
      { type: 'content_block_start', index, content_block },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
}

interface ScriptedModel {
  url: string;
  /** The tools of each request that had some. */
  offered: string[][];
  bodies: string[];
}

/** A model on loopback, in Anthropic's format. */
export async function startScriptedModel(): Promise<ScriptedModel> {
  const offered: string[][] = [];
  const bodies: string[] = [];
  const server = http.createServer(async (request, response) => {
    if (request.url?.split('?')[0] !== '/v1/messages') return void response.writeHead(404).end();
    const body = await text(request);
    bodies.push(body);
    const { model, messages, tools = [] } = JSON.parse(body);
    if (tools.length > 0) offered.push(tools.map(({ name }: { name: string }) => name));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(answer(model, tools.length > 0 ? nextCalls(messages) : []));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, offered, bodies };
}
