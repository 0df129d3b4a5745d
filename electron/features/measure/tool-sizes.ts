import type { RawTool } from '../../mcp/protocol/listing.ts';

export type Count = (text: string) => number;

export const FIELDS = ['description', 'inputSchema', 'rest'] as const;

export interface ToolSize {
  name: string;
  /** Its name, description and input schema: what a model gets once the tool is loaded. The gates go by this. */
  loaded: number;
  /** All that the server lists for it, such as an output schema, which most clients keep from the model. */
  tokens: number;
  /** Each is counted alone, so that one does not move when another changes. */
  fields: Record<(typeof FIELDS)[number], number>;
}

/** By code unit, which is the same in every locale. */
export const byName = (one: { name: string }, other: { name: string }): number =>
  Number(one.name > other.name) - Number(one.name < other.name);

type Weighed = Pick<ToolSize, 'name' | 'loaded'>;

export const heaviestFirst = (one: Weighed, other: Weighed): number => other.loaded - one.loaded || byName(one, other);

export const sumOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);

/** Spelt as Anthropic's API takes it, so that the counter that asks there counts it as a tool. */
export const loadedTokens = ({ name, description, inputSchema }: RawTool, count: Count): number =>
  count(JSON.stringify({ name, description, input_schema: inputSchema }));

export function sizeOfTool(tool: RawTool, count: Count): ToolSize {
  const { description, inputSchema, ...rest } = tool;
  const countMembers = (members: object): number => count(JSON.stringify(members).slice(1, -1));
  return {
    name: tool.name,
    loaded: loadedTokens(tool, count),
    tokens: count(JSON.stringify(tool)),
    fields: {
      description: countMembers({ description }),
      inputSchema: countMembers({ inputSchema }),
      rest: countMembers(rest),
    },
  };
}

/** Of a `tools` array as it was sent. */
export interface ArraySize {
  tools: number;
  chars: number;
  tokens: number;
  /** Against the largest run. */
  reduction: number;
}

export function sizeAmong(arrays: readonly RawTool[][], count: Count): (tools: RawTool[]) => ArraySize {
  const largest = Math.max(...arrays.map((tools) => count(JSON.stringify(tools))));
  return (tools) => {
    const text = JSON.stringify(tools);
    const tokens = count(text);
    return {
      tools: tools.length,
      chars: text.length,
      tokens,
      reduction: Math.round((1 - tokens / largest) * 100) / 100,
    };
  };
}
