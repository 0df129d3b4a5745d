import { Ajv } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { trimSchema } from './trim.ts';

const DRAFT_07 = 'http://json-schema.org/draft-07/schema#';
const DRAFT_2020 = 'https://json-schema.org/draft/2020-12/schema';

test('drops what says nothing, and keeps the order, data and a property named title', () => {
  const data = { title: 'title', $ref: '#/$defs/Unused' };
  const trimmed = trimSchema(
    {
      $schema: DRAFT_07,
      $defs: { A: { title: 'A', items: { $ref: '#/$defs/b~1c' } }, 'b/c': true, Unused: { $ref: '#/$defs/Unused' } },
      title: 'get_pageArguments',
      properties: { title: { title: 'Title', default: data }, page_id: { title: 'Which', $ref: '#/$defs/A' } },
      type: 'object',
    },
    'get_page',
  );
  expect(JSON.stringify(trimmed)).toBe(
    JSON.stringify({
      $defs: { A: { items: { $ref: '#/$defs/b~1c' } }, 'b/c': true },
      properties: { title: { default: data }, page_id: { title: 'Which', $ref: '#/$defs/A' } },
      type: 'object',
    }),
  );
});

test.each([
  { items: [{ type: 'string' }] },
  { dependencies: { a: ['b'] } },
  { exclusiveMinimum: true },
  { $ref: '#', maxLength: 1 },
  { format: 'uri' },
])('keeps the dialect for %j', (a) => {
  expect(trimSchema({ $schema: DRAFT_07, properties: { a } }, 't')).toHaveProperty('$schema');
});

test.each([{ $ref: 'other.json' }, { $ref: '#/$defs/gone' }, { $ref: '#name' }, { $id: 'a' }, { $dynamicRef: '#a' }])(
  'leaves a schema with %j as it is',
  (a) => {
    const schema = { $defs: { unused: {} }, properties: { a } };
    expect(trimSchema(schema, 't')).toBe(schema);
  },
);

const key = fc.constantFrom('a', 'title', '$defs');
const value = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom<unknown>(0, 2, 'a', 'title', null, { title: 'a' }),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(key, tie('value'), { noNullPrototype: true }),
  ),
})).value;

function schemas(dialect: string, references: string[], depth: number): fc.Arbitrary<object> {
  const leaves: object[] = [
    ...['string', 'object', 'array', 'number'].map((type) => ({ type })),
    ...references.map((name) => ({ $ref: `#/definitions/${name}` })),
    { title: 'A' },
    { title: 'Title' },
    { const: { title: 'a' } },
    { exclusiveMinimum: 0 },
    { required: ['title'] },
    { dependencies: { a: ['title'] } },
    { dependentRequired: { a: ['title'] } },
    { unevaluatedProperties: false },
  ];
  const parts: fc.Arbitrary<object>[] = [fc.constantFrom(...leaves)];
  if (depth > 0) {
    const inner = schemas(dialect, references, depth - 1);
    const list = fc.array(inner, { minLength: 1, maxLength: 2 });
    parts.push(
      fc.record({ properties: fc.dictionary(key, inner) }),
      fc.tuple(fc.constantFrom('items', 'not', 'additionalProperties'), inner).map(([name, one]) => ({ [name]: one })),
      fc
        .tuple(fc.constantFrom('oneOf', 'prefixItems', dialect === DRAFT_07 ? 'items' : 'anyOf'), list)
        .map(([name, some]) => ({ [name]: some })),
    );
  }
  return fc.array(fc.oneof(...parts), { minLength: 1, maxLength: 2 }).map((some) => Object.assign({}, ...some));
}

test.each([DRAFT_07, DRAFT_2020])('a trimmed schema accepts what the original does, in %s', (dialect) => {
  const options = { strict: false, validateSchema: false, logger: false, code: { optimize: false } } as const;
  const validators = {
    [DRAFT_07]: new Ajv({ ...options, ignoreKeywordsWithRef: true }),
    [DRAFT_2020]: new Ajv2020(options),
  };
  const definitions = fc.record({ a: schemas(dialect, ['b'], 1), b: schemas(dialect, [], 1) });
  const seen = new Set<string>();
  fc.assert(
    fc.property(schemas(dialect, ['a', 'b'], 2), definitions, fc.array(value, { minLength: 25 }), (body, defs, all) => {
      const original = { $schema: dialect, ...body, definitions: defs };
      const trimmed = trimSchema(original, 'a') as object;
      const before = validators[dialect as typeof DRAFT_07].compile(original);
      const verdicts = all.map((one) => before(one));
      // With no dialect named, a client may assume either.
      for (const [assumed, validator] of Object.entries(validators)) {
        if ('$schema' in trimmed && assumed !== dialect) continue;
        const after = validator.compile(trimmed);
        expect(all.map((one) => after(one))).toEqual(verdicts);
      }
      for (const verdict of verdicts) seen.add(`${verdict} ${'$schema' in trimmed} ${'definitions' in trimmed}`);
    }),
    { seed: 6, numRuns: Number(process.env.PROPERTY_RUNS ?? 150) },
  );
  expect(seen.size).toBe(8);
});
