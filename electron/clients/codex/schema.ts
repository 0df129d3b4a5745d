// Codex reads an input schema into a type of its own, which keeps few keywords and has a fixed order.
import { entriesOf, isObject, isString, itemsOf, type JsonObject, pointerOf, valueAt } from '../../base/json.ts';

const TYPES = ['string', 'number', 'boolean', 'integer', 'object', 'array', 'null'];
const UNIONS = ['anyOf', 'oneOf', 'allOf'];
const TABLES = ['$defs', 'definitions'];
const DEEPEST = 3;

const TELLS: readonly [type: string, keywords: string[]][] = [
  ['object', ['properties', 'required', 'additionalProperties']],
  ['array', ['items', 'prefixItems']],
  ['string', ['enum', 'const', 'format']],
  ['number', ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf']],
];

export class UnreadableSchema extends Error {}

export const hasAny = (schema: JsonObject, keys: readonly string[]): boolean =>
  keys.some((key) => schema[key] !== undefined);

export const sortedEntries = (table: unknown): [string, unknown][] =>
  entriesOf(table).sort(([a], [b]) => Number(a > b) - Number(a < b));

const mapTable = (table: unknown, change: (schema: unknown) => unknown): JsonObject | undefined =>
  isObject(table) ? Object.fromEntries(sortedEntries(table).map(([key, value]) => [key, change(value)])) : undefined;

/** Null counts as absent. */
function checked(schema: JsonObject, key: string, passes: (value: unknown) => boolean): unknown {
  const value = schema[key] ?? undefined;
  if (value !== undefined && !passes(value)) throw new UnreadableSchema(`Codex cannot read "${key}" in its schema`);
  return value;
}

function typesOf(schema: JsonObject): string[] {
  const stated = [schema.type].flat().filter((type): type is string => isString(type) && TYPES.includes(type));
  if (stated.length > 0 || hasAny(schema, ['$ref', ...UNIONS])) return stated;
  return TELLS.filter(([, keywords]) => hasAny(schema, keywords))
    .slice(0, 1)
    .map(([type]) => type);
}

function normalise(schema: unknown): JsonObject {
  if (typeof schema === 'boolean') return { type: 'string' };
  if (!isObject(schema)) throw new UnreadableSchema('Codex cannot read a part of its schema that is no object');
  const types = typesOf(schema);
  if (types.length === 0 && !hasAny(schema, ['$ref', ...UNIONS])) return {};
  const items = schema.items ?? (types.includes('array') ? true : undefined);
  const extra = schema.additionalProperties ?? undefined;
  const union = (key: string): unknown => checked(schema, key, Array.isArray) && itemsOf(schema[key]).map(normalise);
  return {
    $ref: checked(schema, '$ref', isString),
    type: types.length > 1 ? types : types[0],
    description: checked(schema, 'description', isString),
    enum: schema.const === undefined ? checked(schema, 'enum', Array.isArray) : [schema.const],
    items: items === undefined ? undefined : normalise(items),
    minItems: checked(schema, 'minItems', (value) => Number.isInteger(value) && Number(value) >= 0),
    properties: mapTable(checked(schema, 'properties', isObject) ?? (types.includes('object') && {}), normalise),
    required: checked(schema, 'required', (value) => Array.isArray(value) && value.every(isString)),
    additionalProperties: extra === undefined || typeof extra === 'boolean' ? extra : normalise(extra),
    ...Object.fromEntries(UNIONS.map((key) => [key, union(key)])),
    ...Object.fromEntries(TABLES.map((key) => [key, mapTable(schema[key], normalise)])),
  };
}

/** Rebuilds a schema from the top down. Where `visit` gives an empty one, all below it goes. */
function rewrite(root: unknown, visit: (schema: JsonObject, depth: number) => JsonObject, depth = 0): JsonObject {
  const child = (schema: unknown): unknown => (isObject(schema) ? rewrite(schema, visit, depth + 1) : schema);
  const rebuilt = entriesOf(visit(isObject(root) ? root : {}, depth)).map(([key, value]) => {
    if (key === 'properties' || TABLES.includes(key)) return [key, mapTable(value, child)];
    if (UNIONS.includes(key)) return [key, value && itemsOf(value).map(child)];
    return [key, key === 'items' || key === 'additionalProperties' ? child(value) : value];
  });
  return Object.fromEntries(rebuilt);
}

function definitionOf({ $ref }: JsonObject): [table: string, name: string] | undefined {
  const [table = '', name] = pointerOf($ref) ?? [];
  return TABLES.includes(table) && name !== undefined ? [table, name] : undefined;
}

const withoutTables = (schema: JsonObject): JsonObject => ({ ...schema, $defs: undefined, definitions: undefined });

function withoutUnusedDefinitions(root: JsonObject): JsonObject {
  const used = new Set<unknown>([withoutTables(root)]);
  // A set is iterated through what is added to it on the way.
  for (const reached of used) {
    rewrite(reached, (schema) => {
      const definition = definitionOf(schema);
      if (definition) used.add(valueAt(root, ...definition));
      return schema;
    });
  }
  const tables = TABLES.map((key) => {
    const kept = entriesOf(root[key]).filter(([, schema]) => used.has(schema));
    return [key, kept.length > 0 ? Object.fromEntries(kept) : undefined];
  });
  return { ...root, ...Object.fromEntries(tables) };
}

const isCompound = (schema: JsonObject): boolean =>
  hasAny(schema, ['$ref', 'items', 'properties', 'additionalProperties', ...UNIONS]);

/** What goes from a schema that is too large, step by step until it fits. */
const CUTS: readonly [string, (root: JsonObject) => JsonObject][] = [
  ['descriptions', (root) => rewrite(root, (schema) => ({ ...schema, description: undefined }))],
  ['definitions', (root) => rewrite(withoutTables(root), (schema) => (definitionOf(schema) ? {} : schema))],
  ['deeper levels', (root) => rewrite(root, (schema, depth) => (depth >= DEEPEST && isCompound(schema) ? {} : schema))],
  ['unions', (root) => rewrite(root, (schema) => (hasAny(schema, UNIONS) ? {} : schema))],
];

/** The schema as Codex sends it, and what it lost for being over `maxBytes`. Throws where Codex drops the tool. */
export function sentSchema(inputSchema: unknown, maxBytes: number): { schema: JsonObject; lost: string[] } {
  if (!isObject(inputSchema) || inputSchema.type === 'null') throw new UnreadableSchema('it has no input schema');
  let schema = withoutUnusedDefinitions(normalise({ ...inputSchema, properties: inputSchema.properties ?? {} }));
  const lost: string[] = [];
  for (const [what, cut] of CUTS) {
    const before = JSON.stringify(schema);
    if (Buffer.byteLength(before) <= maxBytes) break;
    schema = cut(schema);
    if (JSON.stringify(schema) !== before) lost.push(what);
  }
  return { schema, lost };
}
