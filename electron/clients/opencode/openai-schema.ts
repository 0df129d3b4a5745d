import { entriesOf, isObject, isString, type JsonObject, stringsOf } from '../../base/json.ts';

const TYPES = ['string', 'number', 'boolean', 'integer', 'object', 'array', 'null'];
const COMBINERS = ['anyOf', 'oneOf', 'allOf'];

/** For a schema with no type: the first row with a keyword that it uses. */
const IMPLIED_TYPES: ReadonlyArray<readonly [string, string[]]> = [
  ['object', ['properties', 'required', 'additionalProperties']],
  ['array', ['items', 'prefixItems']],
  ['string', ['enum', 'const', 'format']],
  ['number', ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf']],
];

const eachValue = (map: unknown): unknown =>
  isObject(map) ? Object.fromEntries(entriesOf(map).map(([name, part]) => [name, forOpenAi(part)])) : undefined;

/** The keywords that survive, in the order in which they are sent. */
function keptKeywords(schema: JsonObject): JsonObject {
  const { $ref, description, items, additionalProperties: extra } = schema;
  const kept: JsonObject = {
    $ref: isString($ref) ? $ref : undefined,
    description: isString(description) ? description : undefined,
    enum: 'const' in schema ? [schema.const] : Array.isArray(schema.enum) ? schema.enum : undefined,
    properties: eachValue(schema.properties),
    required: Array.isArray(schema.required) ? stringsOf(schema.required) : undefined,
    items: forOpenAi(items),
    additionalProperties: typeof extra === 'boolean' ? extra : forOpenAi(extra),
    ...Object.fromEntries(
      COMBINERS.map((key) => [key, Array.isArray(schema[key]) ? forOpenAi(schema[key]) : undefined]),
    ),
    $defs: eachValue(schema.$defs),
    definitions: eachValue(schema.definitions),
  };
  return Object.fromEntries(Object.entries(kept).filter(([, value]) => value !== undefined));
}

/** A schema as OpenCode 1 cuts it down for OpenAI's own API. */
export function forOpenAi(schema: unknown): unknown {
  if (typeof schema === 'boolean') return { type: 'string' };
  if (Array.isArray(schema)) return schema.map(forOpenAi);
  if (!isObject(schema)) return schema;
  const kept = keptKeywords(schema);
  const stated = stringsOf([schema.type].flat()).filter((type) => TYPES.includes(type));
  if (stated.length === 0 && ['$ref', ...COMBINERS].some((key) => key in kept)) return kept;
  const implied = IMPLIED_TYPES.find(([, keywords]) => keywords.some((keyword) => keyword in schema))?.[0];
  const types = stated.length > 0 ? stated : implied ? [implied] : [];
  if (types.length === 0) return {};
  kept.type = types.length === 1 ? types[0] : types;
  if (types.includes('object')) kept.properties ??= {};
  if (types.includes('array')) kept.items ??= { type: 'string' };
  return kept;
}
