// In code mode the model reads a tool's schemas as TypeScript.
import { isObject, isString, itemsOf, type JsonObject, pointerOf, stringsOf, valueAt } from '../../base/json.ts';
import type { Allowance } from '../kit/pricing/allowance.ts';
import { hasAny, sortedEntries } from './schema.ts';

const LONGEST_TYPE = 16_000;
const MOST_REFERENCES = 32;
const MOST_NESTED = 2;

function commentsOf(schema: unknown): string[] {
  const text = valueAt(schema, 'description');
  const lines = isString(text) ? text.split('\n').map((line) => line.trim()) : [];
  return lines.filter(Boolean).map((line) => `// ${line}`);
}

class TooLong extends Error {}

class TypeWriter {
  /** How often each reference is being spelled out. */
  private readonly open = new Map<unknown, number>();
  private followed = 0;
  /** No more than the length of the whole type. */
  private written = 0;

  constructor(
    private readonly root: unknown,
    private readonly allowance: Allowance,
  ) {}

  /** Stops as soon as the type is sure to be too long for Codex. */
  write(schema: unknown): string {
    const before = this.written;
    const type = this.allowance.visit(schema, () => this.spelt(schema));
    // An unknown may yet be left out.
    this.written = before + (type === 'unknown' ? 0 : type.length);
    if (this.written > LONGEST_TYPE) throw new TooLong();
    return type;
  }

  private spelt(schema: unknown): string {
    if (!isObject(schema)) return schema === false ? 'never' : 'unknown';
    if (schema.$ref !== undefined) return this.reference(schema);
    const literals = schema.const === undefined ? itemsOf(schema.enum) : [schema.const];
    if (literals.length > 0) return literals.map((value) => JSON.stringify(value)).join(' | ');
    const choices = itemsOf(schema.anyOf ?? schema.oneOf);
    if (choices.length > 0) return choices.map((choice) => this.write(choice)).join(' | ');
    const parts = itemsOf(schema.allOf).map((part) => this.write(part));
    if (parts.length > 0) return intersection(parts);
    const types = stringsOf([schema.type].flat());
    if (types.length > 0) return types.map((type) => this.typed(type, schema)).join(' | ');
    if (hasAny(schema, ['properties', 'additionalProperties', 'required'])) return this.record(schema);
    return hasAny(schema, ['items', 'prefixItems']) ? this.list(schema) : 'unknown';
  }

  private reference({ $ref, ...beside }: JsonObject): string {
    const pointer = pointerOf($ref);
    const nested = this.open.get($ref) ?? 0;
    let target = 'unknown';
    if (pointer && nested < MOST_NESTED && (nested === 0 || this.followed < MOST_REFERENCES)) {
      this.followed += 1;
      this.open.set($ref, nested + 1);
      target = this.followed > LONGEST_TYPE ? target : this.write(valueAt(this.root, ...pointer));
      this.open.set($ref, nested);
    }
    const known = [target, this.write(beside)].filter((type) => type !== 'unknown');
    return known.length > 1 ? known.map((type) => `(${type})`).join(' & ') : (known[0] ?? 'unknown');
  }

  private typed(type: string, schema: JsonObject): string {
    if (type === 'object') return this.record(schema);
    if (type === 'array') return this.list(schema);
    if (type === 'integer') return 'number';
    return ['string', 'number', 'boolean', 'null'].includes(type) ? type : 'unknown';
  }

  private list({ items, prefixItems }: JsonObject): string {
    if (items !== undefined) return `Array<${this.write(items)}>`;
    const places = itemsOf(prefixItems).map((item) => this.write(item));
    return places.length > 0 ? `[${places.join(', ')}]` : 'unknown[]';
  }

  private record(schema: JsonObject): string {
    const required = new Set(stringsOf(schema.required));
    const properties = sortedEntries(schema.properties);
    this.allowance.spend(properties.length);
    const lines = properties.flatMap(([name, property]) => {
      const key = /^[A-Za-z_$][\w$]*$/.test(name) ? name : JSON.stringify(name);
      return [...commentsOf(property), `${key}${required.has(name) ? '' : '?'}: ${this.write(property)};`];
    });
    const others = schema.additionalProperties ?? properties.length === 0;
    if (others !== false) lines.push(`[key: string]: ${this.write(others)};`);
    if (lines.length === 0) return '{}';
    const described = properties.some(([, property]) => valueAt(property, 'description'));
    return described ? `{\n${lines.map((line) => `  ${line}\n`).join('')}}` : `{ ${lines.join(' ')} }`;
  }
}

const intersection = (parts: string[]): string =>
  parts.map((part) => (part.includes(' | ') ? `(${part})` : part)).join(' & ');

function typeOf(schema: unknown, allowance: Allowance): string {
  try {
    const type = new TypeWriter(schema, allowance).write(schema);
    return Buffer.byteLength(type) > LONGEST_TYPE ? 'unknown' : type;
  } catch (error) {
    if (error instanceof TooLong) return 'unknown';
    throw error;
  }
}

/** What follows a tool's description. `input` is the schema as sent, and `output` as the server gave it. */
export function declarationOf(name: string, input: JsonObject, output: unknown, allowance: Allowance): string {
  const structured = typeOf(output, allowance);
  const result = structured === 'unknown' ? 'CallToolResult' : `CallToolResult<${structured}>`;
  const declared = `declare const tools: { ${name}(args: ${typeOf(input, allowance)}): Promise<${result}>; };`;
  return `exec tool declaration:\n\`\`\`ts\n${declared}\n\`\`\``;
}
