import type { ItemRef } from '../../../../shared/inventory/items.ts';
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

/** An item's entry in one of the client's lists. */
export interface SentEntry extends ItemRef {
  /** With the newline that ends it. */
  text: string;
  /** The built-in in whose definition it stands, as JSON. */
  inTool?: string;
}

/** The entries of a list that has `- NAME: …` for each. One may run over several lines. */
export const dashedEntries = (kind: ItemRef['kind'], list = ''): SentEntry[] =>
  list.split(/^(?=- )/m).flatMap((text) => {
    const name = /^- (.+?)(?:: | \(|$)/m.exec(text)?.[1];
    return name ? [{ kind, name, text }] : [];
  });

/** The entries of a list that has `<TAG>` for each, with its name in the first element. */
export const taggedEntries = (kind: ItemRef['kind'], tag: string, text: string): SentEntry[] =>
  [...text.matchAll(new RegExp(`^ *<${tag}>\\s*<\\w+>(.+?)<[^]*?</${tag}>\\n`, 'gm'))].map(([entry, name = '']) => ({
    kind,
    name,
    text: entry,
  }));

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
