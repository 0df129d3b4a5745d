import type { ToolRef } from '../../../shared/inventory/inventory.ts';
import { isObject, isString } from '../../base/json.ts';
import type { RawTool } from '../../mcp/protocol/listing.ts';
import { descriptionOf, hiddenFlaw, protocolFlaw } from '../../mcp/protocol/mcp-tools.ts';

const LONGEST_NAME = 256;
export const LONGEST_TEXT = 2048;
const CUT_MARK = '… [truncated]';
const HIT_INDENT = ' '.repeat(8);
/** Stands for a hit's score, which depends on the query and is always about this long. */
const TYPICAL_SCORE = 1.2345678901234567;

export const wireName = ({ server, name }: ToolRef): string => (server === null ? name : `${server}__${name}`);

/** Grok counts the text in characters, and its mark in bytes. */
export function cutText(text: string): string {
  const characters = text.length > LONGEST_TEXT ? [...text] : [];
  if (characters.length <= LONGEST_TEXT) return text;
  return characters.slice(0, LONGEST_TEXT - Buffer.byteLength(CUT_MARK)).join('') + CUT_MARK;
}

export function serverNameFlaw(name: string): string | undefined {
  if (!/^[A-Za-z_][\w-]*$/.test(name)) {
    return 'Grok drops the tools of a server whose name does not start with a letter or _, or has more than letters, digits, _ and -';
  }
  return /__|_$/.test(name) ? 'Grok drops the tools of a server whose name has __ in it or ends in _' : undefined;
}

/** Why Grok leaves this tool out of its search, if so. */
export function toolFlaw(server: string, tool: RawTool): string | undefined {
  const { name } = tool;
  if (!/^[\w-]+$/.test(name)) return 'Grok takes only letters, digits, _ and - in a name';
  if (/__|^_/.test(name)) return 'Grok takes no name that has __ in it or starts with _';
  if (wireName({ server, name }).length > LONGEST_NAME) return `its full name is over ${LONGEST_NAME} characters`;
  return hiddenFlaw(tool);
}

function shapeFlaw(tool: RawTool): string | undefined {
  if (!isObject(tool.inputSchema)) return 'it has no input schema';
  if (!isObject(tool.outputSchema ?? {})) return 'its output schema is not an object';
  if (!isString(tool.title ?? '')) return 'its title is not text';
  // Grok does not look inside a schema.
  return protocolFlaw({ ...tool, inputSchema: { type: 'object' } }, { nullIsAbsent: true });
}

/** One malformed tool makes Grok give up on its whole server. */
export function listingFlaw(tools: readonly RawTool[]): string | undefined {
  const malformed = tools.find(shapeFlaw);
  return malformed && `Grok rejects the server's whole list over ${malformed.name}: ${shapeFlaw(malformed)}`;
}

/** A tool as it stands among the results of `search_tool`, which is the only form in which the model sees it. */
export function searchHit(server: string, tool: RawTool): string {
  const schema = isObject(tool.inputSchema) ? tool.inputSchema : {};
  const hit = {
    tool_name: wireName({ server, name: tool.name }),
    description: cutText(descriptionOf(tool)),
    score: TYPICAL_SCORE,
    input_schema: { ...schema, type: schema.type ?? 'object', properties: schema.properties ?? {} },
  };
  return HIT_INDENT + JSON.stringify(hit, null, 2).replaceAll('\n', `\n${HIT_INDENT}`);
}

/** A server's line in the reminder. */
export function serverLine(server: string, tools: number, instructions: string | null): string {
  const words = (instructions ?? '').split(/\p{White_Space}+/u).filter(Boolean);
  const text = words.length > 0 ? `: ${cutText(words.join(' '))}` : '';
  return `- ${server} (${tools} ${tools === 1 ? 'tool' : 'tools'})${text}\n`;
}

export const failureLine = (server: string): string => `- ${server} ("MCP service error: Unexpected response type")\n`;
