import { type OutputUnit, type Schema, Validator } from '@cfworker/json-schema';
import { isObject, isString, type JsonObject, valueAt } from '../../base/json.ts';
import { unlessSlow } from '../../base/watchdog.ts';
import { keywords, mapSchemas } from './subschemas.ts';
import { trimSchema } from './trim.ts';

const MAX_CAUSES = 4;
/** References can make one check last for years, and every other call waits behind it. */
const PATIENCE_MS = 250;
/** Left to the server. Formats and patterns vary by language, a pattern can stall, and `multipleOf` rounds. */
const UNCHECKED = keywords('format pattern multipleOf');
/** Under these, leaving a check out can refuse more. */
const INVERTING = keywords('not if maxContains');
/** The validator misreads these, or dialects disagree on them. */
const UNSUPPORTED = keywords('$dynamicRef $recursiveRef patternProperties unevaluatedProperties unevaluatedItems');

/** A copy, since the validator marks the schema that it is given. It accepts at least what the original does. */
function lenient(schema: JsonObject): JsonObject {
  if (Object.keys(schema).some((keyword) => UNSUPPORTED.has(keyword))) return {};
  const kept = Object.entries(schema).flatMap(([keyword, value]): [string, unknown][] => {
    if (UNCHECKED.has(keyword) || INVERTING.has(keyword)) return [];
    if (keyword.startsWith('exclusiveM') && typeof value !== 'number') return [];
    // OpenAPI's way of allowing null.
    if (schema.nullable === true && (keyword === 'type' || keyword === 'enum')) return [];
    if (keyword === 'required' && Array.isArray(value)) {
      const hasDefault = (name: unknown): boolean =>
        isString(name) && valueAt(schema.properties, name, 'default') !== undefined;
      return [[keyword, value.filter((name) => !hasDefault(name))]];
    }
    if (keyword === 'oneOf' && 'anyOf' in schema) return [];
    return [[keyword === 'oneOf' ? 'anyOf' : keyword, mapSchemas(keyword, value, lenient)]];
  });
  return Object.fromEntries(kept);
}

/** The validator asks `key in value`, which would find "constructor" in every object. */
function bare(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(bare);
  if (!isObject(value)) return value;
  const copy: JsonObject = Object.create(null);
  for (const [key, inner] of Object.entries(value)) copy[key] = bare(inner);
  return copy;
}

function causesOf(errors: readonly OutputUnit[]): string {
  // A property that fails its own schema is also reported as an additional one.
  const failed = new Set(errors.filter(({ keyword }) => keyword !== 'false').map((unit) => unit.instanceLocation));
  const causes = errors.flatMap(({ keyword, instanceLocation, error }) => {
    const place = decodeURI(instanceLocation.slice(2));
    if (keyword === 'false') return failed.has(instanceLocation) ? [] : [`${place}: Not allowed here.`];
    if (/^(properties|additionalProperties|items|prefixItems|allOf|\$ref)$/.test(keyword)) return [];
    return [place ? `${place}: ${error}` : error];
  });
  return [...new Set(causes)].slice(0, MAX_CAUSES).join(' ') || 'They do not match the schema.';
}

/** Says what is wrong with some arguments, or null. Where it cannot tell, the server decides. */
export type Check = (args: unknown) => string | null;

function unboundedCheckFor(schema: unknown): Check {
  let validator: Validator | undefined;
  return (args) => {
    try {
      const trimmed = validator ? undefined : trimSchema(schema, '');
      // Draft-07 ignores what stands beside a `$ref`, which is the lenient reading.
      validator ??= new Validator((isObject(trimmed) ? lenient(trimmed) : {}) as Schema, '7', false);
      const { valid, errors } = validator.validate(bare(args));
      return valid ? null : causesOf(errors);
    } catch {
      return null;
    }
  };
}

export function checkFor(schema: unknown): Check {
  const check = unboundedCheckFor(schema);
  // Without these, no part of a schema is held against one value twice, and a call is spared the watchdog.
  if (!/"(?:\$ref|\$?id)":"/.test(JSON.stringify(schema) ?? '')) return check;
  let gaveUp = false;
  return (args) => {
    const cause = gaveUp ? null : unlessSlow(() => check(args), PATIENCE_MS);
    gaveUp ||= cause === undefined;
    return cause ?? null;
  };
}
