import { entriesOf, isObject, itemsOf, type JsonObject, pointerOf, stringsOf, valueAt } from '../../base/json.ts';

/** A longer list of choices costs more than asking for it when it is needed. */
const LONGEST_CHOICES = 160;

const targetOf = (reference: unknown, root: unknown): unknown =>
  pointerOf(reference)?.reduce((at, key) => (Array.isArray(at) ? at[Number(key)] : valueAt(at, key)), root);

const branchesOf = (schema: JsonObject): unknown[] => [...itemsOf(schema.anyOf), ...itemsOf(schema.oneOf)];
const choicesOf = (schema: JsonObject): unknown[] | undefined =>
  'const' in schema ? [schema.const] : Array.isArray(schema.enum) ? schema.enum : undefined;
const typeOfValue = (value: unknown): string =>
  value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;

function typesOf(schema: JsonObject): string[] {
  const stated = stringsOf([schema.type].flat());
  if (stated.length > 0) return stated;
  return choicesOf(schema)?.map(typeOfValue) ?? (schema.properties ? ['object'] : schema.items ? ['array'] : []);
}

/**
 * What a value may look like, with references followed and alternatives merged. It allows at least what the schema
 * does. Each level is worked out only when it is asked for, so a schema may refer to itself.
 */
export class Shape {
  /** Empty where any will do. */
  readonly types: string[];
  readonly required: ReadonlySet<string>;
  /** Every schema that may apply, and those that apply for certain. */
  private readonly parts: JsonObject[];
  private readonly certain: JsonObject[];
  private readonly leaves: JsonObject[];
  private knownFields: ReadonlyMap<string, Shape> | undefined;
  private knownItems: Shape | undefined;

  /** `schemas` are alternatives. */
  constructor(
    schemas: readonly unknown[],
    private readonly root: unknown,
  ) {
    this.parts = this.reach(schemas, branchesOf);
    this.certain = this.reach(schemas.length === 1 ? schemas : [], (schema) => {
      const others = branchesOf(schema).filter((branch) => valueAt(branch, 'type') !== 'null');
      return others.length === 1 ? others : [];
    });
    this.leaves = this.parts.filter((part) => !('$ref' in part || 'allOf' in part) && branchesOf(part).length === 0);
    const isTyped = this.certain.some((part) => typesOf(part).length > 0);
    const takesAny = !isTyped && this.leaves.some((leaf) => typesOf(leaf).length === 0);
    this.types = takesAny ? [] : [...new Set(this.parts.flatMap(typesOf))];
    // Some schemas require an argument that has a default, which their servers then fill in.
    const isNeeded = (name: string): boolean =>
      this.certain.every((part) => valueAt(part.properties, name, 'default') === undefined);
    this.required = new Set(this.certain.flatMap((part) => stringsOf(part.required)).filter(isNeeded));
  }

  /** Undefined where there are none, or too many to show. */
  get choices(): unknown[] | undefined {
    const lists = this.leaves.filter(({ type }) => type !== 'null').map(choicesOf);
    const all = this.certain.map(choicesOf).find(Boolean) ?? (lists.every(Boolean) ? lists.flat() : []);
    const choices = [...new Set(all)].filter((choice) => choice !== null);
    return choices.length > 0 && JSON.stringify(choices).length <= LONGEST_CHOICES ? choices : undefined;
  }

  get fields(): ReadonlyMap<string, Shape> {
    if (this.knownFields) return this.knownFields;
    const declared = new Map<string, unknown[]>();
    for (const [name, schema] of this.parts.flatMap((part) => entriesOf(part.properties))) {
      if (schema !== false) declared.set(name, [...(declared.get(name) ?? []), schema]);
    }
    for (const name of this.required) if (!declared.has(name)) declared.set(name, [{}]);
    this.knownFields = new Map([...declared].map(([name, schemas]) => [name, new Shape(schemas, this.root)]));
    return this.knownFields;
  }

  get items(): Shape {
    const listsOf = (part: JsonObject): unknown[] => [...itemsOf(part.prefixItems), ...[part.items ?? {}].flat()];
    this.knownItems ??= new Shape(
      this.parts.filter((part) => typesOf(part).includes('array')).flatMap(listsOf),
      this.root,
    );
    return this.knownItems;
  }

  /** Whether its author means it to take names that it does not declare. Saying nothing does not mean that. */
  get isOpen(): boolean {
    const invites = (part: JsonObject): boolean =>
      [
        'additionalProperties',
        'unevaluatedProperties',
        'patternProperties',
        'if',
        'dependentSchemas',
        'dependencies',
      ].some((keyword) => part[keyword]);
    const isFreeForm = (leaf: JsonObject): boolean =>
      leaf.properties === undefined && !this.certain.includes(leaf) && typesOf(leaf).includes('object');
    const declares = this.parts.some((part) => part.properties !== undefined);
    return !declares || this.types.length === 0 || this.parts.some(invites) || this.leaves.some(isFreeForm);
  }

  /** What cannot be followed stands for any value. */
  private reach(schemas: readonly unknown[], alternatives: (schema: JsonObject) => unknown[]): JsonObject[] {
    const found = new Set(schemas);
    // A set's loop also visits what is added on the way.
    for (const schema of found) {
      if (!isObject(schema)) continue;
      const referred = '$ref' in schema ? [targetOf(schema.$ref, this.root)] : [];
      for (const inner of [...referred, ...itemsOf(schema.allOf), ...alternatives(schema)]) found.add(inner);
    }
    return [...found].map((schema) => (isObject(schema) ? schema : {}));
  }
}

export const shapeOf = (schema: unknown): Shape => new Shape([schema], schema);
