import { isObject, type JsonObject } from '../../base/json.ts';

export const keywords = (list: string): ReadonlySet<string> => new Set(list.split(' '));

export const DEFINITIONS = keywords('$defs definitions');
const BY_NAME = keywords('properties patternProperties dependentSchemas dependencies $defs definitions');
const DIRECT = keywords(
  'items prefixItems additionalItems unevaluatedItems contains additionalProperties unevaluatedProperties ' +
    'propertyNames allOf anyOf oneOf not if then else contentSchema',
);

/** How a keyword's value holds schemas. Null where it is data, whatever keys it has. */
export function holdingOf(keyword: string, value: unknown): 'one' | 'list' | 'named' | null {
  if (BY_NAME.has(keyword)) return isObject(value) ? 'named' : null;
  if (!DIRECT.has(keyword)) return null;
  return Array.isArray(value) ? 'list' : 'one';
}

/** A keyword's value with each schema in it replaced. `name` is that of a property or a definition. */
export function mapSchemas(
  keyword: string,
  value: unknown,
  change: (schema: JsonObject, name?: string) => unknown,
): unknown {
  const holding = holdingOf(keyword, value);
  const changed = (schema: unknown, name?: string): unknown => (isObject(schema) ? change(schema, name) : schema);
  if (holding === null) return value;
  if (Array.isArray(value)) return value.map((schema) => changed(schema));
  if (holding === 'one') return changed(value);
  const hasNames = keyword === 'properties' || DEFINITIONS.has(keyword);
  return Object.fromEntries(
    Object.entries(value as JsonObject).map(([key, schema]) => [key, changed(schema, hasNames ? key : undefined)]),
  );
}
