// What OpenCode 1 does to a schema for some makers' models, whichever provider serves them.
import { isObject, itemsOf, type JsonObject, valueAt } from '../../base/json.ts';

const COMBINERS = ['anyOf', 'oneOf', 'allOf'];
const MEANINGFUL =
  'type properties items prefixItems enum const $ref additionalProperties patternProperties required not if then else'.split(
    ' ',
  );

/** Rebuilds every object in a value, innermost first. */
function everyObject(value: unknown, change: (object: JsonObject) => JsonObject): unknown {
  if (Array.isArray(value)) return value.map((item) => everyObject(item, change));
  if (!isObject(value)) return value;
  return change(Object.fromEntries(Object.entries(value).map(([key, item]) => [key, everyObject(item, change)])));
}

const combines = (schema: JsonObject): boolean => COMBINERS.some((key) => Array.isArray(schema[key]));

/** A reference stands alone, and a tuple is an array of its first item. */
function forKimi(schema: JsonObject): JsonObject {
  if (typeof schema.$ref === 'string') return { $ref: schema.$ref };
  return Array.isArray(schema.items) ? { ...schema, items: schema.items[0] ?? {} } : schema;
}

function withOneType(schema: JsonObject): JsonObject {
  const { type, ...rest } = schema;
  if (!Array.isArray(type)) return schema;
  const others = type.filter((name) => name !== 'null');
  if (others.length === 0) return { ...schema, type: 'null' };
  return {
    ...rest,
    anyOf: others.map((name) => ({ type: name })),
    ...(others.length < type.length && { nullable: true }),
  };
}

function forGemini(given: JsonObject): JsonObject {
  const keys = Object.keys(given);
  // A number becomes a string with its choices, but only where the type is written before them.
  const numeric = (given.type === 'integer' || given.type === 'number') && keys.indexOf('type') < keys.indexOf('enum');
  const listed = Array.isArray(given.enum)
    ? { ...given, enum: given.enum.map(String), ...(numeric && { type: 'string' }) }
    : given;
  const schema = withOneType(listed);
  if (schema.type === 'object' && schema.properties && Array.isArray(schema.required)) {
    return {
      ...schema,
      required: itemsOf(schema.required).filter((name) => valueAt(schema.properties, String(name)) !== undefined),
    };
  }
  if (!schema.type || schema.type === 'object' || combines(schema)) return schema;
  const { properties: _properties, required: _required, ...plain } = schema;
  if (schema.type !== 'array') return plain;
  const items = plain.items ?? {};
  const vague = isObject(items) && !combines(items) && !MEANINGFUL.some((key) => key in items);
  return { ...plain, items: vague ? { ...items, type: 'string' } : items };
}

export function forModel(schema: unknown, modelId: string): unknown {
  const kimi = /kimi/i.test(modelId) ? everyObject(schema, forKimi) : schema;
  return modelId.includes('gemini') ? everyObject(kimi, forGemini) : kimi;
}
