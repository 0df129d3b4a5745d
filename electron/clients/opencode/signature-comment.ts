import { entriesOf, isObject, isString, type JsonObject } from '../../base/json.ts';

const LINE_WIDTH = 120;
const COMMENT_MARKS = '/**  */'.length;

const NUMERIC_TAGS = [
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'exclusiveMaximum',
  'multipleOf',
  'minLength',
  'maxLength',
];
/** Zod gives every integer these bounds, and they say nothing. */
const IDLE_BOUNDS: Readonly<Record<string, number>> = {
  minimum: Number.MIN_SAFE_INTEGER,
  maximum: Number.MAX_SAFE_INTEGER,
};

function tagsOf(schema: JsonObject): string {
  const integer = schema.type === 'integer';
  const text = (key: string): string | false => isString(schema[key]) && `@${key} ${schema[key]}`;
  const number = (key: string): string | false =>
    typeof schema[key] === 'number' && !(integer && schema[key] === IDLE_BOUNDS[key]) && `@${key} ${schema[key]}`;
  return [
    schema.deprecated === true && '@deprecated',
    schema.default !== undefined && `@default ${JSON.stringify(schema.default)}`,
    text('format'),
    integer && '@integer',
    ...NUMERIC_TAGS.map(number),
    text('pattern'),
    number('minItems'),
    number('maxItems'),
    schema.uniqueItems === true && '@uniqueItems true',
  ]
    .filter(Boolean)
    .join(' ');
}

/** A schema's description and tags. They share a line where it fits after `taken` columns. */
function linesAbout(schema: unknown, taken: number): string[] {
  if (!isObject(schema)) return [];
  const all = (isString(schema.description) ? schema.description : '').split('\n').map((line) => line.trimEnd());
  const prose = all.slice(Math.max(0, all.findIndex(Boolean)), all.findLastIndex(Boolean) + 1);
  const tags = tagsOf(schema);
  if (tags === '') return prose;
  const [only = ''] = prose;
  const joined = `${only.endsWith('.') ? only : `${only}.`} ${tags}`;
  const fits = prose.length === 1 && !tags.includes('\n') && taken + joined.length + COMMENT_MARKS <= LINE_WIDTH;
  return fits ? [joined] : [...prose, ...tags.split('\n')];
}

function labelled(label: string, schema: unknown, indent: string): string[] {
  return linesAbout(schema, indent.length + label.length + 2).map((line, index) =>
    index === 0 ? `${label}: ${line}` : line && `  ${line}`,
  );
}

/** The doc comment above a field in a catalog signature, with its line break, or nothing. */
export function commentFor(schema: unknown, indent: string): string {
  if (!isObject(schema)) return '';
  const types = [schema.type].flat();
  const valueLabel = entriesOf(schema.properties).length > 0 ? 'Each additional value' : 'Each value';
  const lines = [
    ...linesAbout(schema, indent.length),
    ...(types.includes('array') ? labelled('Each item', schema.items, indent) : []),
    ...(types.includes('object') || schema.properties ? labelled(valueLabel, schema.additionalProperties, indent) : []),
  ].map((line) => line.replaceAll('*/', '* /'));
  const [first] = lines;
  if (first === undefined) return '';
  if (lines.length === 1 && indent.length + first.length + COMMENT_MARKS <= LINE_WIDTH)
    return `${indent}/** ${first} */\n`;
  return ['/**', ...lines.map((line) => (line ? ` * ${line}` : ' *')), ' */']
    .map((line) => `${indent}${line}\n`)
    .join('');
}
