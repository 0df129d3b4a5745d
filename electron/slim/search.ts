import type { RawTool } from '../mcp/protocol/listing.ts';
import type { Wrapper } from './presentation.ts';
import {
  ANY_ARGUMENTS,
  callableBy,
  freeName,
  type Homes,
  mergedHints,
  OWN_ANSWER_HINTS,
  type Wrapping,
  wrapperTool,
} from './wrapping.ts';

const SEARCH_NAMES = ['search', 'search_tools', 'find_tools', 'tare_search'];
const EXECUTE_NAMES = ['execute', 'execute_tool', 'call_tool', 'tare_execute'];

const SEARCH_SCHEMA = {
  properties: { query: { type: 'string', description: 'Words for the task, or a name. Empty lists the names.' } },
  required: ['query'],
};
const EXECUTE_SCHEMA = {
  properties: {
    action: { type: 'string', description: "The operation's name" },
    args: { ...ANY_ARGUMENTS, description: 'Its arguments' },
  },
  required: ['action'],
};

export function searchHomes(all: readonly RawTool[]): Homes {
  const execute = freeName(EXECUTE_NAMES, all);
  return new Map(execute === undefined ? [] : [[execute, all]]);
}

/** Both wrappers or neither. The operations are those of `execute`. */
export function searchWrappers(wrapping: Wrapping): Wrapper[] {
  const { all, rules } = wrapping;
  const [search, execute] = [freeName(SEARCH_NAMES, all), freeName(EXECUTE_NAMES, all)];
  if (search === undefined || execute === undefined) return [];
  if (!rules.isNamed(search) && rules.isOff(search)) return [];
  const tools = callableBy(execute, wrapping.candidates, rules);
  if (tools.length === 0) return [];
  const finds = `Find this server's operations. Gives the best matches with their schemas, to call with ${execute}.`;
  const calls = `Call one of this server's operations. Find its name and schema with ${search} first.`;
  return [
    { kind: 'search', tool: wrapperTool(search, finds, SEARCH_SCHEMA, OWN_ANSWER_HINTS), operations: [] },
    {
      kind: 'execute',
      tool: wrapperTool(execute, calls, EXECUTE_SCHEMA, mergedHints(tools)),
      operations: tools.map((tool) => ({ tool, line: '' })),
    },
  ];
}
