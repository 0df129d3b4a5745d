import { isObject, isString, type JsonObject, pointerOf, valueAt } from '../../base/json.ts';
import type { RawTool } from '../../mcp/protocol/listing.ts';
import { DEFINITIONS, holdingOf, keywords, mapSchemas } from './subschemas.ts';

/** Without `$schema`, the protocol says 2020-12 and many clients assume draft-07. */
const KNOWN_DIALECT = /^https?:\/\/json-schema\.org\/(draft-07|draft\/2019-09|draft\/2020-12)\/schema#?$/;
const DIALECTS_DIFFER = keywords(
  'prefixItems additionalItems unevaluatedItems unevaluatedProperties minContains maxContains dependencies ' +
    'dependentRequired dependentSchemas format contentEncoding contentMediaType contentSchema $id id $vocabulary',
);
/** Draft-07 ignores what stands beside a `$ref`, and later dialects apply it. */
const HARMLESS_BESIDE_REF = keywords(
  '$ref $schema $defs definitions $comment title description default examples deprecated readOnly writeOnly',
);
/** With these, a reference can lead somewhere that its text does not say. */
const REDIRECTS = keywords('$anchor $dynamicAnchor $dynamicRef $recursiveAnchor $recursiveRef');
const ROOT_ONLY = keywords('$id id $schema');
const DATA = keywords('const enum default examples example description title $comment pattern');

function dialectsDifferOn(keyword: string, schema: JsonObject): boolean {
  if (keyword === 'items') return Array.isArray(schema.items);
  if (keyword === 'exclusiveMinimum' || keyword === 'exclusiveMaximum') return typeof schema[keyword] !== 'number';
  if (keyword === '$ref') return Object.keys(schema).some((other) => !HARMLESS_BESIDE_REF.has(other));
  return DIALECTS_DIFFER.has(keyword);
}

/** Extensions point at definitions too, as OpenAPI's `discriminator` does. */
function pointersIn(value: unknown): string[] {
  if (isString(value)) return value.startsWith('#/') ? [value] : [];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(pointersIn) : [];
}

/** What a schema can reach from its root. Throws where that cannot be told. */
class Reach {
  /** For each `$defs` or `definitions` object, the names in use. */
  readonly used = new Map<unknown, Set<string>>();
  needsDialect = false;
  private readonly schemas = new Set<unknown>();

  constructor(private readonly root: JsonObject) {
    // A set's loop also visits what is added on the way.
    for (const schema of this.schemas.add(root)) if (isObject(schema)) this.visit(schema);
  }

  private visit(schema: JsonObject): void {
    for (const [keyword, value] of Object.entries(schema)) {
      if (REDIRECTS.has(keyword) || (ROOT_ONLY.has(keyword) && schema !== this.root)) throw new Error(keyword);
      this.needsDialect ||= dialectsDifferOn(keyword, schema);
      if (DEFINITIONS.has(keyword) || DATA.has(keyword)) continue;
      const holding = holdingOf(keyword, value);
      if (keyword === '$ref') this.follow(value);
      else if (holding === null) for (const pointer of pointersIn(value)) this.follow(pointer);
      else for (const inner of holding === 'one' ? [value] : Object.values(value as object)) this.schemas.add(inner);
    }
  }

  private follow(reference: unknown): void {
    const steps = pointerOf(reference);
    if (!steps) throw new Error('not a local pointer');
    // Validators disagree on whether an encoded slash divides.
    if (/%2f/i.test(String(reference))) throw new Error('an ambiguous pointer');
    let schema: unknown = this.root;
    for (let at = 0; at < steps.length; at++) {
      const keyword = steps[at] ?? '';
      const value = valueAt(schema, keyword);
      const holding = holdingOf(keyword, value);
      const key = holding === 'one' ? '' : steps[++at];
      if (holding === null || key === undefined) throw new Error('not a schema');
      if (holding === 'one') schema = value;
      else schema = Array.isArray(value) ? value[Number(key)] : valueAt(value, key);
      if (!isObject(schema) && typeof schema !== 'boolean') throw new Error('not a schema');
      if (DEFINITIONS.has(keyword)) this.used.set(value, (this.used.get(value) ?? new Set<string>()).add(key));
      this.schemas.add(schema);
    }
  }
}

const letters = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, '');

function pruned(schema: JsonObject, names: readonly string[], reach: Reach): JsonObject {
  const kept: [string, unknown][] = [];
  for (let [keyword, value] of Object.entries(schema)) {
    if (keyword === 'title' && isString(value) && names.map(letters).includes(letters(value))) continue;
    if (keyword === '$schema' && !reach.needsDialect && isString(value) && KNOWN_DIALECT.test(value)) continue;
    if (DEFINITIONS.has(keyword) && isObject(value)) {
      const used = reach.used.get(value);
      if (!used) continue;
      value = Object.fromEntries(Object.entries(value).filter(([name]) => used.has(name)));
    }
    kept.push([keyword, mapSchemas(keyword, value, (inner, name) => pruned(inner, name ? [name] : [], reach))]);
  }
  return Object.fromEntries(kept);
}

/** Accepts exactly what `schema` does. One that cannot be trimmed safely comes back as it is. */
export function trimSchema(schema: unknown, toolName: string): unknown {
  if (!isObject(schema)) return schema;
  try {
    // Python's SDK titles every input schema "<tool>Arguments".
    return pruned(schema, [toolName, `${toolName}Arguments`], new Reach(schema));
  } catch {
    return schema;
  }
}

export const trimTool = (tool: RawTool): RawTool =>
  isObject(tool.inputSchema) ? { ...tool, inputSchema: trimSchema(tool.inputSchema, tool.name) } : tool;
