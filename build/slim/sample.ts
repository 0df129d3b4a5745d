import { entriesOf, isObject, isString, itemsOf, stringsOf, valueAt } from '../../electron/base/json.ts';

const DEPTH_OF_OPTIONAL = 3;
const MAX_DEPTH = 20;

const numberOr = (value: unknown, otherwise: number): number => (typeof value === 'number' ? value : otherwise);

/** A value for a schema, with its optional properties too. It ignores patterns and formats, as the gateway does. */
export function sampleOf(schema: unknown, root: unknown = schema, depth = 0): unknown {
  if (!isObject(schema) || depth > MAX_DEPTH) return 'x';
  const below = (inner: unknown): unknown => sampleOf(inner, root, depth + 1);
  if (isString(schema.$ref)) return below(valueAt(root, ...schema.$ref.split('/').slice(1)));
  if ('const' in schema) return schema.const;
  if (Array.isArray(schema.enum)) return schema.enum[0];
  const { anyOf, oneOf, allOf, ...rest } = schema;
  const parts = [...itemsOf(anyOf ?? oneOf).slice(0, 1), ...itemsOf(allOf)];
  if (parts.length > 0) {
    const samples = [rest, ...parts].map(below);
    return isObject(samples.at(-1)) ? Object.assign({}, ...samples.filter(isObject)) : samples.at(-1);
  }
  switch ([schema.type].flat()[0] ?? (schema.properties ? 'object' : 'string')) {
    case 'object': {
      const optional = depth < DEPTH_OF_OPTIONAL ? entriesOf(schema.properties).map(([name]) => name) : [];
      const names = [...optional, ...stringsOf(schema.required)];
      return Object.fromEntries(names.map((name) => [name, below(valueAt(schema.properties, name))]));
    }
    case 'array': {
      const tuple = schema.prefixItems ?? schema.items;
      if (Array.isArray(tuple)) return tuple.map(below);
      return Array.from({ length: numberOr(schema.minItems, 1) }, () => below(schema.items));
    }
    case 'number':
    case 'integer':
      return Math.min(
        numberOr(schema.minimum, numberOr(schema.exclusiveMinimum, 0) + 1),
        numberOr(schema.maximum, Number.POSITIVE_INFINITY),
      );
    case 'boolean':
      return true;
    case 'null':
      return null;
    default:
      return 'x'.repeat(numberOr(schema.minLength, 1));
  }
}
