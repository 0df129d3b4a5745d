import { entriesOf, isObject, isString, itemsOf, type JsonObject, stringsOf, valueAt } from '../../base/json.ts';
import { keyOf } from '../../files/edits/edits.ts';
import type { RawTool } from '../../mcp/protocol/listing.ts';
import { descriptionOf, inSdkOrder, protocolFlaw } from '../../mcp/protocol/mcp-tools.ts';
import { schemaFlaw } from './schema-check.ts';

const LONGEST_NAME = 128;
const COMBINERS = ['anyOf', 'oneOf', 'allOf'] as const;
const KEPT_WHEN_FLATTENED = ['$defs', 'definitions', '$schema', 'additionalProperties', 'description', 'title'];

/** Nearly all text is, and needs none of the Unicode tables, which are slow to load. */
const isAscii = (text: string): boolean => !/[\x80-\uffff]/.test(text);

export const stripInvisible = (text: string): string =>
  isAscii(text) ? text : text.replace(/[\p{Cf}\p{Co}\p{Cn}]/gu, '');

export const cleanText = (text: string): string => (isAscii(text) ? text : stripInvisible(text.normalize('NFKC')));

export const cutText = (text: string, limit: number): string =>
  text.length > limit ? `${text.slice(0, limit)}… [truncated]` : text;

function cleanDeep(value: unknown): unknown {
  if (isString(value)) return cleanText(value);
  if (Array.isArray(value)) return value.map(cleanDeep);
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [cleanText(key), cleanDeep(item)]));
}

/** Copying every schema would take a quarter of the time that a tool's price does. */
const cleanSchema = (schema: unknown): unknown =>
  isAscii(JSON.stringify(schema ?? null)) ? schema : cleanDeep(schema);

function branchesOf(schema: JsonObject, combiner: string): unknown[] {
  const branches = itemsOf(schema[combiner]).map((branch) => {
    const target = /^#\/(\$defs|definitions)\/(.+)$/.exec(String(valueAt(branch, '$ref')));
    return target ? (valueAt(schema, target[1] ?? '', target[2] ?? '') ?? branch) : branch;
  });
  // Thousands may name one large definition, which says nothing new the second time.
  return [...new Set(branches)];
}

function mergedProperties(schema: JsonObject): JsonObject {
  const merged = new Map(entriesOf(schema.properties));
  for (const combiner of COMBINERS) {
    const forms = new Map<string, Map<string, unknown>>();
    for (const [name, form] of branchesOf(schema, combiner).flatMap((branch) =>
      entriesOf(valueAt(branch, 'properties')),
    )) {
      if (!merged.has(name)) forms.set(name, (forms.get(name) ?? new Map()).set(keyOf(form), form));
    }
    for (const [name, distinct] of forms) {
      const all = [...distinct.values()];
      merged.set(name, all.length === 1 || combiner === 'allOf' ? all[0] : { anyOf: all });
    }
  }
  return Object.fromEntries(merged);
}

/** The sentence that stands in for the combiner that was flattened away. */
function constraintOf(schema: JsonObject): string {
  const combiner = (['oneOf', 'anyOf'] as const).find((key) => key in schema);
  if (!combiner) return 'Input constraint: all listed parameters apply together (flattened from a JSON Schema allOf).';
  const groups = branchesOf(schema, combiner).map((branch) => {
    const required = stringsOf(valueAt(branch, 'required'));
    return (required.length > 0 ? required : entriesOf(valueAt(branch, 'properties')).map(([name]) => name)).join(', ');
  });
  const choices = [...new Set(groups.filter(Boolean))].map((group) => `(${group})`).join(' or ');
  return `Input constraint: Provide parameters for ${combiner === 'oneOf' ? 'exactly' : 'at least'} one of: ${choices}.`;
}

/** The API takes no combiner at the top of a schema. */
function flattened(schema: JsonObject): JsonObject {
  const always = [schema, ...branchesOf(schema, 'allOf')].flatMap((part) => stringsOf(valueAt(part, 'required')));
  const kept = KEPT_WHEN_FLATTENED.filter((key) => key in schema).map((key) => [key, schema[key]]);
  return {
    type: 'object',
    properties: mergedProperties(schema),
    required: [...new Set(always)],
    ...Object.fromEntries(kept),
    additionalProperties: schema.additionalProperties ?? true,
  };
}

export interface Wire {
  json: string;
  dropped?: string;
  /** The model is told that this tool was dropped, and why. */
  reported?: boolean;
  cut?: string;
}

/** An MCP tool as Claude Code sends it. */
export function wireOf(tool: RawTool, name: string, descriptionLimit: number): Wire {
  const listed = inSdkOrder(cleanSchema(tool.inputSchema));
  const combines = COMBINERS.some((key) => Array.isArray(listed[key]));
  const schema = combines ? flattened(listed) : listed;
  const whole = [combines ? constraintOf(listed) : '', cleanText(descriptionOf(tool))].filter(Boolean).join('\n\n');
  const wire: Wire = {
    json: JSON.stringify({ name, description: cutText(whole, descriptionLimit), input_schema: schema }),
    cut: whole.length > descriptionLimit ? `description cut at ${descriptionLimit} characters` : undefined,
  };
  const unusable =
    protocolFlaw(tool, { nullIsAbsent: true }) ??
    (name.length > LONGEST_NAME ? `its name is longer than ${LONGEST_NAME} characters` : undefined);
  if (unusable) return { ...wire, dropped: unusable };
  const rejected = schemaFlaw(schema);
  return rejected ? { ...wire, dropped: rejected, reported: true } : wire;
}
