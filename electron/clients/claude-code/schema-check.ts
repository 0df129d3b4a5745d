import { entriesOf, isObject, isString, itemsOf, type JsonObject } from '../../base/json.ts';

const TYPES = ['array', 'boolean', 'integer', 'null', 'number', 'object', 'string'];
const isType = (value: unknown): boolean => isString(value) && TYPES.includes(value);
const isUnique = (list: unknown[]): boolean => new Set(list).size === list.length;

const SUBSCHEMA = ['items', 'additionalProperties', 'not', 'contains', 'propertyNames', 'if', 'then', 'else'];
const SUBSCHEMA_LISTS = ['allOf', 'anyOf', 'oneOf', 'prefixItems'];
const SUBSCHEMA_MAPS = ['properties', 'patternProperties', '$defs', 'definitions', 'dependentSchemas'];

/** What JSON Schema 2020-12 asks of each keyword's value. */
const KEYWORDS: ReadonlyArray<readonly [string[], string, (value: unknown) => boolean]> = [
  [['title', 'description', 'format', 'pattern', '$ref', '$comment'], 'a string', isString],
  [
    ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'],
    'a number',
    (value) => typeof value === 'number',
  ],
  [
    ['minLength', 'maxLength', 'minItems', 'maxItems', 'minProperties', 'maxProperties'],
    'a whole number',
    (value) => Number.isInteger(value) && Number(value) >= 0,
  ],
  [['uniqueItems', 'deprecated', 'readOnly', 'writeOnly'], 'true or false', (value) => typeof value === 'boolean'],
  [['enum', 'examples'], 'an array', Array.isArray],
  [SUBSCHEMA_LISTS, 'an array with at least one item', (value) => itemsOf(value).length > 0],
  [SUBSCHEMA_MAPS, 'an object', isObject],
  [
    ['required'],
    'an array of distinct names',
    (value) => Array.isArray(value) && value.every(isString) && isUnique(value),
  ],
  [
    ['type'],
    'one of the allowed type names',
    (value) => isType(value) || (itemsOf(value).length > 0 && itemsOf(value).every(isType)),
  ],
];

const CHECKS = new Map(
  KEYWORDS.flatMap(([keywords, expected, passes]) =>
    keywords.map((keyword) => [keyword, { expected, passes }] as const),
  ),
);

function childrenOf(keyword: string, value: unknown): [string, unknown][] {
  if (SUBSCHEMA.includes(keyword)) return [[keyword, value]];
  if (SUBSCHEMA_LISTS.includes(keyword)) return itemsOf(value).map((item, index) => [`${keyword}/${index}`, item]);
  return SUBSCHEMA_MAPS.includes(keyword) ? entriesOf(value).map(([name, item]) => [`${keyword}/${name}`, item]) : [];
}

/** By the schema's own keys, which are far fewer than the keywords. */
function flawIn(schema: unknown, path: string): string | undefined {
  if (typeof schema === 'boolean') return undefined;
  if (!isObject(schema)) return `${path} must be a schema`;
  for (const keyword of Object.keys(schema)) {
    const check = CHECKS.get(keyword);
    if (check && !check.passes(schema[keyword])) return `${path}/${keyword} must be ${check.expected}`;
    for (const [step, child] of childrenOf(keyword, schema[keyword])) {
      const flaw = flawIn(child, `${path}/${step}`);
      if (flaw) return flaw;
    }
  }
  return undefined;
}

/** Why Claude Code holds that the API would turn this input schema down, if so. */
export function schemaFlaw(schema: JsonObject): string | undefined {
  const key = entriesOf(schema.properties).find(([name]) => !/^[a-zA-Z0-9_.-]{1,64}$/.test(name))?.[0];
  if (key !== undefined) return `the property name ${key} has to match /^[a-zA-Z0-9_.-]{1,64}$/`;
  // It lets a schema in any other dialect through unchecked.
  return schema.$schema === undefined || String(schema.$schema).includes('2020-12')
    ? flawIn(schema, 'schema')
    : undefined;
}
