import { once } from '../../../shared/base/once.ts';
import type { ToolRef } from '../../../shared/inventory/inventory.ts';
import { memoized } from '../../base/collections.ts';
import { entriesOf, isObject, isString, type JsonObject, valueAt } from '../../base/json.ts';
import type { RawTool } from '../../mcp/protocol/listing.ts';
import { descriptionOf, inSdkOrder, protocolFlaw } from '../../mcp/protocol/mcp-tools.ts';

const LONGEST_NAME = 63;
const KEPT_AT_EACH_END = 30;

/** Gemini CLI adds this parameter to every tool. The count depends on its exact words. */
const WAIT_FOR_PREVIOUS = {
  type: 'boolean',
  description:
    'Set to true to wait for all previously requested tools in this turn to complete before starting. Set to false (or omit) to run in parallel. Use true when this tool depends on the output of previous tools.',
};

const fullName = (server: string, tool: string): string =>
  `${server}_${tool}`.replace(/^(?:mcp_)?/, 'mcp_').replace(/[^\w.:-]/g, '_');

/** Remembered, since each verdict asks for it several times. */
export const wireName = once(({ server, name }: ToolRef): string => {
  if (server === null) return name;
  const full = fullName(server, name);
  return full.length > LONGEST_NAME ? `${full.slice(0, KEPT_AT_EACH_END)}...${full.slice(-KEPT_AT_EACH_END)}` : full;
});

export const prefixOf = memoized((server: string): string => wireName({ server, name: '' }));

/** The wire name less its server's prefix. `tools.exclude` knows a tool by this too. */
export const shortName = once((tool: ToolRef): string => {
  const [name, prefix] = [wireName(tool), tool.server === null ? '' : prefixOf(tool.server)];
  return name.startsWith(prefix) ? name.slice(prefix.length) : name;
});

export const cutOf = (server: string, tool: string): string | undefined =>
  fullName(server, tool).length > LONGEST_NAME
    ? `its name is cut to the first and last ${KEPT_AT_EACH_END} characters`
    : undefined;

/** A type that may be null becomes `nullable`, wherever it stands: also inside a default or an example. */
function withNullable(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withNullable);
  if (!isObject(value)) return value;
  const types = Array.isArray(value.type) && value.type.length === 2 ? value.type : [];
  const other = types.includes('null') ? types[1 - types.indexOf('null')] : undefined;
  const own = isString(other) ? { ...value, type: other, nullable: true } : value;
  return Object.fromEntries(Object.entries(own).map(([key, inner]) => [key, withNullable(inner)]));
}

export function definitionOf(tool: RawTool, name: string): string {
  const schema = withNullable(inSdkOrder(tool.inputSchema));
  const properties = {
    ...Object.fromEntries(entriesOf(valueAt(schema, 'properties'))),
    wait_for_previous: WAIT_FOR_PREVIOUS,
  };
  const parametersJsonSchema: JsonObject = { ...Object.fromEntries(entriesOf(schema)), properties };
  return JSON.stringify({ name, description: descriptionOf(tool), parametersJsonSchema });
}

function flawOf(tool: RawTool): string | undefined {
  const isSchema = (value: unknown): boolean => typeof value === 'object' && value !== null;
  const flaw = protocolFlaw(tool, { nullIsAbsent: false });
  if (flaw) return flaw;
  if (!entriesOf(valueAt(tool.inputSchema, 'properties')).every(([, property]) => isSchema(property))) {
    return 'one of its properties is not an object';
  }
  const soundOutput = tool.outputSchema === undefined || valueAt(tool.outputSchema, 'type') === 'object';
  return soundOutput ? undefined : 'its output schema is not of type "object"';
}

/** One malformed tool, even one that is switched off, makes Gemini CLI reject the whole list. */
export function listFlaw(tools: readonly RawTool[]): string | undefined {
  const malformed = tools.find(flawOf);
  return malformed && `the server's whole list is rejected over ${malformed.name}: ${flawOf(malformed)}`;
}

export const instructionsOf = (server: string, text: string): string =>
  `The following are instructions provided by the tool server '${server}':\n---[start of server instructions]---\n${text}\n---[end of server instructions]---\n\n`;
