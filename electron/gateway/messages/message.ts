import { isObject, isString, type JsonObject, parsed, valueAt } from '../../base/json.ts';
import { itemTexts, memberTexts } from './json-text.ts';
import type { Line } from './lines.ts';

export const PARSE_ERROR = -32700;
export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;

/** In revision 2026-07-28, each request's `_meta` has these in place of a handshake. */
export const META = 'io.modelcontextprotocol/';

export interface Message {
  line: Line;
  text: string;
  value: JsonObject;
  /** Undefined in a reply. */
  method: string | undefined;
  /** As JSON, with all of its digits. Undefined in a notification. */
  id: string | undefined;
}

/** The id at this path, spelled in the same way whoever wrote it. */
export function idAt({ text, value }: Pick<Message, 'text' | 'value'>, ...path: string[]): string | undefined {
  const id = valueAt(value, ...path);
  if (typeof id !== 'number' || Number.isSafeInteger(id)) return JSON.stringify(id);
  return path.reduce((object, key) => memberTexts(object).get(key) ?? '', text);
}

function toMessage(line: Line, text: string, value: JsonObject): Message {
  const id = Number.isSafeInteger(value.id) ? `${value.id}` : idAt({ text, value }, 'id');
  return { line, text, value, method: isString(value.method) ? value.method : undefined, id };
}

/** One message or a batch. Undefined where the line is neither. */
export function messagesIn(line: Line): Message | Message[] | undefined {
  const text = line.toString();
  const value = parsed(text);
  if (isObject(value)) return toMessage(line, text, value);
  if (!Array.isArray(value) || value.length === 0 || !value.every(isObject)) return undefined;
  return itemTexts(text).map((item, index) => toMessage(`${item}\n`, item, value[index] ?? {}));
}

/** One that the gateway itself writes. */
export function ownMessage(fields: JsonObject): Message {
  const value = { jsonrpc: '2.0', ...fields };
  const line = `${JSON.stringify(value)}\n`;
  return toMessage(line, line, value);
}

export const metaOf = ({ value }: Message, key: string): unknown => valueAt(value, 'params', '_meta', META + key);

export const isModern = (request: Message): boolean => metaOf(request, 'protocolVersion') !== undefined;

export const replyLine = (id: string, kind: 'result' | 'error', body: unknown): string =>
  `{"jsonrpc":"2.0","id":${id},"${kind}":${JSON.stringify(body)}}\n`;

export const errorLine = (id: string, message: string, code: number = INTERNAL_ERROR): string =>
  replyLine(id, 'error', { code, message });
