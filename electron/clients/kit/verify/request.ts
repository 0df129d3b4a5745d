import { isObject, isString, itemsOf, valueAt } from '../../../base/json.ts';
import type { RequestBody } from './answers.ts';

export interface SentTool {
  name: string;
  /** Its whole definition, as compact JSON. */
  json: string;
}

/** What stands in a request for a deferred tool: its name, or its entry in a catalog. */
interface SentLine {
  name: string;
  /** With the newline that ends it. */
  text: string;
}

/** What a client sent to the model. */
export interface Sent {
  tools: SentTool[];
  /** The system prompt and the messages, joined by newlines. */
  text: string;
  lines: SentLine[];
}

function textsOf(value: unknown): string[] {
  if (isString(value)) return [value];
  if (Array.isArray(value)) return value.flatMap(textsOf);
  return isObject(value) ? textsOf(value.text ?? value.content ?? value.parts) : [];
}

function toolOf(definition: unknown): SentTool {
  // A tool that the provider runs itself has only a type.
  const names = [valueAt(definition, 'name'), valueAt(definition, 'function', 'name'), valueAt(definition, 'type')];
  return { name: names.find(isString) ?? '', json: JSON.stringify(definition) };
}

/** Reads any of the four formats. It finds no lines, and takes a namespace of tools for one tool. */
export function readRequest(body: RequestBody): Sent {
  const added = itemsOf(body.input).filter((item) => valueAt(item, 'type') === 'additional_tools');
  const definitions = [body, ...added]
    .flatMap((holder) => itemsOf(valueAt(holder, 'tools')))
    .flatMap((tool) => valueAt(tool, 'functionDeclarations') ?? [tool]);
  const texts = [body.system, body.systemInstruction, body.instructions, body.messages, body.input, body.contents];
  return { tools: definitions.map(toolOf), text: textsOf(texts).join('\n'), lines: [] };
}

function resultIn(part: unknown): unknown {
  const type = String(valueAt(part, 'type'));
  if (type === 'tool_result' || valueAt(part, 'role') === 'tool') return valueAt(part, 'content');
  if (type.endsWith('_output')) return valueAt(part, 'output') ?? valueAt(part, 'tools');
  return valueAt(part, 'functionResponse', 'response');
}

/** What each of the model's calls returned: its text, or its JSON where it is not text. */
export function resultsIn(body: RequestBody): string[] {
  return [body.messages, body.input, body.contents]
    .flatMap(itemsOf)
    .flatMap((message) => [message, ...itemsOf(valueAt(message, 'content') ?? valueAt(message, 'parts'))])
    .map(resultIn)
    .filter((result) => result !== undefined)
    .map((result) => textsOf(result).join('\n') || JSON.stringify(result));
}
