import { entriesOf, isObject, valueAt } from '../../base/json.ts';
import type { RawTool } from '../../mcp/protocol/listing.ts';
import { descriptionOf, inSdkOrder, protocolFlaw } from '../../mcp/protocol/mcp-tools.ts';
import type { Major } from './locations.ts';
import { forModel } from './model-schema.ts';
import type { WireFormat } from './models.ts';
import { forOpenAi } from './openai-schema.ts';

export interface Target {
  major: Major;
  format: WireFormat;
  modelId: string;
}

function schemaOf(tool: RawTool, { major, format, modelId }: Target): unknown {
  const schema = inSdkOrder(tool.inputSchema);
  if (major === 2) return schema;
  const closed = { ...schema, type: 'object', properties: schema.properties ?? {}, additionalProperties: false };
  return forModel(format === 'openai' ? forOpenAi(closed) : closed, modelId);
}

/** What OpenCode 1 adds to every tool for Claude. */
export const EAGER_STREAMING = { eager_input_streaming: true };

export const streamsEagerly = ({ major, format, modelId }: Target): boolean =>
  major === 1 && format === 'anthropic' && modelId.includes('claude');

/** An MCP tool as OpenCode sends it whole. */
export function wireOf(tool: RawTool, name: string, target: Target): string {
  const [description, parameters] = [descriptionOf(tool), schemaOf(tool, target)];
  switch (target.format) {
    case 'anthropic':
      return JSON.stringify({
        name,
        description,
        input_schema: parameters,
        ...(streamsEagerly(target) && EAGER_STREAMING),
      });
    case 'openai':
      return JSON.stringify({ type: 'function', name, description, parameters, strict: false });
    case 'compat':
      return JSON.stringify({
        type: 'function',
        function: { name, description, parameters, ...(target.major === 2 && { strict: false }) },
      });
  }
}

function flawFor1(tool: RawTool): string | undefined {
  const { inputSchema, outputSchema } = tool;
  if (outputSchema !== undefined && valueAt(outputSchema, 'type') !== 'object')
    return 'its output schema is not of type "object"';
  const properties = [inputSchema, outputSchema].flatMap((schema) => entriesOf(valueAt(schema, 'properties')));
  const odd = properties.find(([, property]) => !isObject(property));
  return protocolFlaw(tool, { nullIsAbsent: false }) ?? (odd && `the schema of "${odd[0]}" is not an object`);
}

/** Why OpenCode would never send each of a server's tools. Release 1 drops them all over one that is malformed. */
export function dropReasons(tools: readonly RawTool[], major: Major): (string | undefined)[] {
  if (major === 2) return tools.map((tool) => protocolFlaw(tool, { nullIsAbsent: false }));
  const bad = tools.find(flawFor1);
  return tools.map(() => bad && `OpenCode 1 drops the whole server over ${bad.name}: ${flawFor1(bad)}`);
}
