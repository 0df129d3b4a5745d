import { isObject, isString, itemsOf, type JsonObject, valueAt } from '../base/json.ts';
import type { RawTool } from '../mcp/protocol/listing.ts';
import { withSchema } from '../slim/route.ts';
import { memberTexts, objectText, textOfPart } from './messages/json-text.ts';
import type { Line } from './messages/lines.ts';
import { INVALID_PARAMS, type Message, replyLine } from './messages/message.ts';

const isAsParsed = ({ text, value }: Message): boolean => JSON.stringify(value) === text.trimEnd();

/** The call as the server gets it. Its arguments keep the very text that the client wrote. */
export function callLine(call: Message, to: { name: string; arguments: unknown }): Line {
  const given = valueAt(call.value, 'params', 'arguments');
  if (to.name === valueAt(call.value, 'params', 'name') && to.arguments === given) return call.line;
  // Most clients write just what JSON.stringify does. Then parsing has lost nothing, and the text need not be searched.
  if (isObject(given) && Object.values(given).includes(to.arguments) && isAsParsed(call)) {
    const params = { ...(call.value.params as JsonObject), name: to.name, arguments: to.arguments };
    return `${JSON.stringify({ ...call.value, params })}\n`;
  }
  const members = memberTexts(call.text);
  const params = memberTexts(members.get('params') ?? '{}').set('name', JSON.stringify(to.name));
  if (to.arguments === undefined) params.delete('arguments');
  else params.set('arguments', textOfPart(to.arguments, given, params.get('arguments') ?? '{}'));
  return `${objectText(members.set('params', objectText(params)))}\n`;
}

/** A result of the gateway's own. Revision 2026-07-28 has each say that it is final. */
export const answerLine = (id: string, result: object, isModern: boolean): string =>
  replyLine(id, 'result', isModern ? { ...result, resultType: 'complete' } : result);

/** What the server said, if it turned down the arguments. */
function complaintIn({ error, result }: Message['value']): string | undefined {
  if (isObject(error)) return error.code === INVALID_PARAMS ? String(error.message) : undefined;
  if (!isObject(result) || result.isError !== true) return undefined;
  const texts = itemsOf(result.content).map((block) => valueAt(block, 'text'));
  const text = texts.filter(isString).join('\n');
  return text.startsWith(`MCP error ${INVALID_PARAMS}`) || text.startsWith('Input validation error') ? text : undefined;
}

/** The reply to a wrapped call. The model has not seen that operation's schema, so a complaint comes with it. */
export function wrappedReplyLine(reply: Message, operation: RawTool, isModern: boolean): Line {
  const complaint = complaintIn(reply.value);
  return complaint === undefined
    ? reply.line
    : answerLine(reply.id ?? 'null', withSchema(complaint, operation), isModern);
}
