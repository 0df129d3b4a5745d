import { once } from '../../../shared/base/once.ts';
import { memoized } from '../../base/collections.ts';
import { entriesOf, isObject, itemsOf, type JsonObject, stringsOf, valueAt } from '../../base/json.ts';
import type { RawTool } from '../../mcp/protocol/listing.ts';
import { descriptionOf } from '../../mcp/protocol/mcp-tools.ts';
import type { Allowance } from '../kit/pricing/allowance.ts';
import { commentFor } from './signature-comment.ts';

const UNKNOWN = 'unknown';
const DEEPEST = 8;
/** Of bringing one into scope, against the allowance. */
const DEFINITION_COST = 4;
const LONGEST_SUMMARY = 120;
const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;
const SCALARS = new Map([
  ['string', 'string'],
  ['number', 'number'],
  ['integer', 'number'],
  ['boolean', 'boolean'],
  ['null', 'null'],
]);

interface Scope {
  /** Also sets the indentation, so an array's items stand one step further in than it. */
  depth: number;
  definitions: ReadonlyMap<string, unknown>;
  /** The definitions being spelled out, to stop at a cycle. */
  open: readonly string[];
  allowance: Allowance;
}

const deeper = (scope: Scope): Scope => ({ ...scope, depth: scope.depth + 1 });

const without = (schema: JsonObject, ...keys: string[]): JsonObject =>
  Object.fromEntries(Object.entries(schema).filter(([key]) => !keys.includes(key)));

function intersection(types: string[]): string {
  const known = types.filter((type) => type !== UNKNOWN);
  if (known.length < 2) return known[0] ?? UNKNOWN;
  return known.map((type) => (type.includes(' | ') ? `(${type})` : type)).join(' & ');
}

/** The definition that a `$ref` names, unless it is missing or already open. */
function follow(reference: unknown, scope: Scope): { target: unknown; scope: Scope } | undefined {
  const name = /^#\/(?:\$defs|definitions)\/([^/]+)$/
    .exec(String(reference))?.[1]
    ?.replaceAll('~1', '/')
    .replaceAll('~0', '~');
  if (name === undefined || !scope.definitions.get(name) || scope.open.includes(name)) return undefined;
  return { target: scope.definitions.get(name), scope: { ...scope, open: [...scope.open, name] } };
}

const hasDeadEnd = (schema: unknown, scope: Scope): boolean =>
  scope.allowance.visit(schema, () => leadsToDeadEnd(schema, scope));

function leadsToDeadEnd(schema: unknown, scope: Scope): boolean {
  if (!isObject(schema)) return false;
  const followed = schema.$ref === undefined ? null : follow(schema.$ref, scope);
  if (followed === undefined || (followed && hasDeadEnd(followed.target, followed.scope))) return true;
  const parts = [schema.anyOf, schema.oneOf, schema.allOf].flatMap(itemsOf);
  const fields = entriesOf(schema.properties).map(([, field]) => field);
  scope.allowance.spend(fields.length);
  return [...parts, ...fields, schema.items, schema.additionalProperties].some((part) => hasDeadEnd(part, scope));
}

/** Some generators spell a number as "a number, or the text NaN or Infinity". */
function spellsNonFinite(schema: unknown): boolean {
  const values = itemsOf(valueAt(schema, 'enum'));
  const nonFinite = values.length > 0 && values.every((value) => /^(?:NaN|-?Infinity)$/.test(String(value)));
  return valueAt(schema, 'type') === 'string' && nonFinite;
}

function unionType(schema: JsonObject, all: unknown[], scope: Scope): string {
  const isNumber = (option: unknown): boolean => valueAt(option, 'type') === 'number';
  const options = all.some(isNumber) ? all.filter((option) => !spellsNonFinite(option)) : all;
  if (options.length > 0 && options.every(isNumber)) return 'number';
  const isBare = (index: number, type: string, inner: string): boolean =>
    valueAt(options[index], 'type') === type && valueAt(options[index], inner) === undefined;
  if (options.length === 2 && isBare(0, 'object', 'properties') && isBare(1, 'array', 'items')) return '{}';
  const types = options.map((option) => typeOf(option, deeper(scope)));
  if (types.includes(UNKNOWN)) return UNKNOWN;
  return intersection([types.join(' | '), typeOf(without(schema, 'anyOf', 'oneOf'), deeper(scope))]);
}

/** A definition is spelled out wherever it is named, and its comments are most of that work. */
const commentsOn = once((field: JsonObject) => memoized((indent: string) => commentFor(field, indent)));

function objectType(schema: JsonObject, scope: Scope): string {
  const indent = '  '.repeat(scope.depth + 1);
  const required = new Set(stringsOf(schema.required));
  const fields = entriesOf(schema.properties).map(([name, field]) => {
    const key = (IDENTIFIER.test(name) ? name : JSON.stringify(name)) + (required.has(name) ? '' : '?');
    const comment = scope.open.length > 0 && isObject(field) ? commentsOn(field)(indent) : commentFor(field, indent);
    const head = `${comment}${indent}${key}: `;
    scope.allowance.spend(head.length);
    return `${head}${typeOf(field, deeper(scope))},\n`;
  });
  if (isObject(schema.additionalProperties)) {
    fields.push(`${indent}[key: string]: ${typeOf(schema.additionalProperties, deeper(scope))},\n`);
  }
  return fields.length === 0 ? '{}' : `{\n${fields.join('')}${indent.slice(2)}}`;
}

const typeOf = (schema: unknown, scope: Scope): string => scope.allowance.visit(schema, () => spelt(schema, scope));

function spelt(schema: unknown, outer: Scope): string {
  if (!isObject(schema) || outer.depth > DEEPEST) return UNKNOWN;
  const own = [...entriesOf(schema.definitions), ...entriesOf(schema.$defs)];
  const scope = own.length === 0 ? outer : { ...outer, definitions: new Map([...outer.definitions, ...own]) };
  if (scope !== outer) scope.allowance.spend(scope.definitions.size * DEFINITION_COST);
  if (schema.$ref) {
    const followed = follow(schema.$ref, scope);
    if (!followed) return UNKNOWN;
    return intersection([typeOf(followed.target, followed.scope), typeOf(without(schema, '$ref'), deeper(scope))]);
  }
  const literals = schema.const === undefined ? schema.enum : [schema.const];
  if (Array.isArray(literals)) {
    const choices = literals.map((literal) => JSON.stringify(literal)).join(' | ');
    scope.allowance.spend(choices.length);
    return choices;
  }
  const options = schema.anyOf ?? schema.oneOf;
  if (Array.isArray(options)) return unionType(schema, options, scope);
  if (Array.isArray(schema.allOf)) {
    if (schema.allOf.some((part) => hasDeadEnd(part, { ...scope, open: [] }))) return UNKNOWN;
    return intersection([without(schema, 'allOf'), ...schema.allOf].map((part) => typeOf(part, deeper(scope))));
  }
  if (Array.isArray(schema.type))
    return schema.type.map((type) => typeOf({ ...schema, type }, deeper(scope))).join(' | ');
  if (schema.type === 'array') return `Array<${typeOf(schema.items, deeper(scope))}>`;
  return (
    SCALARS.get(String(schema.type)) ??
    (schema.type === 'object' || schema.properties ? objectType(schema, scope) : UNKNOWN)
  );
}

/** Advice prices one listing several times over, and this is most of the work. */
const spelledOut = new WeakMap<RawTool, string | undefined>();

function typesOf(tool: RawTool, allowance: Allowance): string | undefined {
  const top: Scope = { depth: 0, definitions: new Map(), open: [], allowance };
  const { inputSchema, outputSchema } = tool;
  const spell = (): string => {
    const input = typeOf(inputSchema, top);
    return `(${input === '{}' ? '' : input}): Promise<${typeOf(outputSchema, top)}>`;
  };
  if (!spelledOut.has(tool)) spelledOut.set(tool, allowance.within([inputSchema, outputSchema], spell));
  return spelledOut.get(tool);
}

/**
 * A tool's entry in OpenCode 2's catalog: a TypeScript call signature and the start of its description.
 * Undefined where that takes more than the allowance.
 */
export function catalogLine(tool: RawTool, path: readonly string[], allowance: Allowance): string | undefined {
  const types = typesOf(tool, allowance);
  if (types === undefined) return undefined;
  const callee = path.map((step) => (IDENTIFIER.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`)).join('');
  const first = descriptionOf(tool).split('\n', 1)[0]?.trim() ?? '';
  const summary = first.length > LONGEST_SUMMARY ? `${first.slice(0, LONGEST_SUMMARY - 3)}...` : first;
  return `  - tools${callee}${types}${summary && ` // ${summary}`}`;
}
