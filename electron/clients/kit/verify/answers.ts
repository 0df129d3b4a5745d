import type { JsonObject } from '../../../base/json.ts';

export type RequestBody = JsonObject;

/** A call to a function, or, in the Responses format, any output item, such as a `custom_tool_call`. */
export type Call = { name: string; input: JsonObject } | { item: JsonObject };

/** What the model says, in no format yet. With a call, the text is left out. */
interface Answer {
  id: string;
  model: unknown;
  text: string;
  call?: Call;
}

type StreamEvent = { type?: string } & JsonObject;

const usage = { input_tokens: 1, output_tokens: 1 };

const functionIn = (call?: Call): Extract<Call, { name: string }> | undefined =>
  call && 'name' in call ? call : undefined;

function anthropicMessages({ id, model, text, call }: Answer): StreamEvent[] {
  const used = functionIn(call);
  const block = used ? { type: 'tool_use', id: `toolu_${id}`, name: used.name, input: {} } : { type: 'text', text: '' };
  const delta = used
    ? { type: 'input_json_delta', partial_json: JSON.stringify(used.input) }
    : { type: 'text_delta', text };
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], usage };
  return [
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: used ? 'tool_use' : 'end_turn', stop_sequence: null }, usage },
    { type: 'message_stop' },
  ];
}

function chatCompletions({ id, model, text, call }: Answer): StreamEvent[] {
  const used = functionIn(call);
  const called = used && { name: used.name, arguments: JSON.stringify(used.input) };
  const said = called
    ? { tool_calls: [{ index: 0, id: `call_${id}`, type: 'function', function: called }] }
    : { content: text };
  const chunk = { id: `chat_${id}`, object: 'chat.completion.chunk', created: 0, model };
  return [
    { ...chunk, choices: [{ index: 0, delta: { role: 'assistant', ...said } }] },
    {
      ...chunk,
      choices: [{ index: 0, delta: {}, finish_reason: used ? 'tool_calls' : 'stop' }],
      usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
    },
  ];
}

function outputItem({ id, text, call }: Answer): JsonObject {
  const common = { id: `item_${id}`, status: 'completed' };
  if (!call)
    return { ...common, type: 'message', role: 'assistant', content: [{ type: 'output_text', text, annotations: [] }] };
  const item =
    'item' in call ? call.item : { type: 'function_call', name: call.name, arguments: JSON.stringify(call.input) };
  return { ...common, call_id: `call_${id}`, ...item };
}

function openAiResponses(answer: Answer): StreamEvent[] {
  const { model, text, call } = answer;
  const [id, item] = [`resp_${answer.id}`, outputItem(answer)];
  const delta = {
    type: 'response.output_text.delta',
    item_id: item.id,
    output_index: 0,
    content_index: 0,
    delta: text,
  };
  // Grok rejects an event that lacks any field which the API always sends.
  const response = { id, object: 'response', created_at: 0, model };
  const details = { input_tokens_details: { cached_tokens: 0 }, output_tokens_details: { reasoning_tokens: 0 } };
  const finished = {
    ...response,
    status: 'completed',
    output: [item],
    usage: { ...usage, ...details, total_tokens: 2 },
  };
  return [
    { type: 'response.created', response: { ...response, status: 'in_progress', output: [] } },
    { type: 'response.output_item.added', output_index: 0, item: call ? item : { ...item, content: [] } },
    ...(call ? [] : [delta]),
    { type: 'response.output_item.done', output_index: 0, item },
    { type: 'response.completed', response: finished },
  ].map((event, index) => ({ ...event, sequence_number: index }));
}

function geminiContent({ text, call }: Answer): JsonObject {
  const used = functionIn(call);
  const part = used ? { functionCall: { name: used.name, args: used.input } } : { text };
  return {
    candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
    usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
  };
}

const stream = (events: StreamEvent[]): string =>
  events.map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`).join('');

export interface Format {
  /** How the request's path ends. */
  route: string;
  contentType: string;
  write(answer: Answer): string;
}

const contentType = 'text/event-stream';

export const FORMATS: readonly Format[] = [
  // Anthropic's own, Vertex's and Bedrock's. A client of Bedrock makes nothing of the answer, but its request is kept.
  ...['/messages', ':streamRawPredict', '/invoke-with-response-stream'].map(
    (route): Format => ({ route, contentType, write: (answer) => stream(anthropicMessages(answer)) }),
  ),
  { route: '/chat/completions', contentType, write: (answer) => `${stream(chatCompletions(answer))}data: [DONE]\n\n` },
  { route: '/responses', contentType, write: (answer) => stream(openAiResponses(answer)) },
  { route: ':streamGenerateContent', contentType, write: (answer) => stream([geminiContent(answer)]) },
  {
    route: ':generateContent',
    contentType: 'application/json',
    write: (answer) => JSON.stringify(geminiContent(answer)),
  },
];
