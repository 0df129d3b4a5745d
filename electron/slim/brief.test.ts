import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { presentIn } from '../../build/slim/reach.ts';
import { sampleOf } from '../../build/slim/sample.ts';
import { Router } from './route.ts';
import { lineOf } from './schemas/line.ts';

const described = (type: unknown, more = {}) => ({
  type,
  description: 'Explained at some length. '.repeat(4),
  ...more,
});
const EDIT = {
  name: 'edit_file',
  description: 'Change a file, e.g. a note. DEPRECATED: use patch_file.',
  annotations: { destructiveHint: true },
  inputSchema: {
    type: 'object',
    $defs: {
      Edit: {
        type: 'object',
        properties: { oldText: described('string'), times: described('integer') },
        required: ['oldText'],
      },
    },
    properties: {
      path: described('string'),
      edits: described('array', { items: { $ref: '#/$defs/Edit' } }),
      dryRun: described('boolean', { default: false }),
      eol: { anyOf: [{ enum: ['lf', 'crlf'] }, { type: 'null' }] },
      owner: described(['string', 'integer']),
      labels: described('object', { additionalProperties: { type: 'string' } }),
      zone: described('string', { enum: Array.from({ length: 60 }, (_, at) => `zone-${at}`) }),
    },
    required: ['path', 'edits', 'dryRun'],
  },
};
const SMALL = { name: 'ping', description: 'Pings. Twice.', inputSchema: { type: 'object', properties: {} } };
const presented = presentIn('brief', [EDIT, SMALL]);
const call = (args: unknown) => new Router(presented).route('edit_file', args);
const VALID = { path: 'a', edits: [{ oldText: 'x' }] };

test('a tool keeps its name, hints, warning and every argument, and a small one stays whole', () => {
  expect(presented.tools.map(({ name }) => name)).toEqual(['edit_file', 'ping', 'describe_tool']);
  expect(presented.tools.slice(0, 2)).toEqual([
    {
      ...EDIT,
      description: 'Change a file, e.g. a note (deprecated)',
      inputSchema: {
        type: 'object',
        properties: {
          path: { type: 'string' },
          edits: { type: 'array', items: { type: 'object' }, description: '[{oldText, times?: integer}]' },
          dryRun: { type: 'boolean' },
          eol: { type: 'string', enum: ['lf', 'crlf'] },
          owner: { anyOf: [{ type: 'string' }, { type: 'integer' }] },
          labels: { type: 'object' },
          zone: { type: 'string' },
        },
        required: ['path', 'edits'],
      },
    },
    SMALL,
  ]);
  expect(new Ajv().validate(presented.tools[0].inputSchema, sampleOf(EDIT.inputSchema))).toBe(true);
});

test('a server with nothing to shorten gets no further tool', () => {
  expect(presentIn('brief', [SMALL]).tools).toEqual([SMALL]);
});

test("a group's line has the whole signature, with one nested level and the warning", () => {
  expect(lineOf(EDIT)).toBe(
    "edit_file(path, edits: [{oldText, times?: integer}], dryRun?: boolean, eol?: 'lf'|'crlf', owner?: string|integer, labels?: object, zone?): Change a file, e.g. a note (deprecated)",
  );
});

test.each([
  [{ ...VALID, dry_run: true }, 'no argument "dry_run". The nearest is "dryRun"'],
  [{ ...VALID, edits: [{ oldText: 'x', Times: 2 }] }, 'no argument "edits/0/Times". The nearest is "times"'],
  [{ ...VALID, zone: 'mars' }, 'zone: '],
  [undefined, 'required property "path"'],
])('%j is answered with the whole definition, and never reaches the server', (args, cause) => {
  const { result } = call(args);
  expect(result.isError).toBe(true);
  for (const part of [cause, EDIT.description, 'zone-59']) expect(result.content[0].text).toContain(part);
});

test('free-form names pass, and so does what Gemini CLI adds', () => {
  const args = { ...VALID, labels: { any: 'thing' }, wait_for_previous: true };
  expect(call(args)).toMatchObject({ kind: 'call', name: 'edit_file', arguments: args });
});

test('the arguments of each alternative are all shown and all taken', () => {
  const branch = (name: string) => ({ type: 'object', properties: { [name]: described('string') }, required: [name] });
  const either = { name: 'open', inputSchema: { oneOf: [branch('path'), branch('url'), branch('id')] } };
  const shown = presentIn('brief', [either]);
  const text = { type: 'string' };
  expect(shown.tools[0].inputSchema).toEqual({ type: 'object', properties: { path: text, url: text, id: text } });
  expect(new Router(shown).route('open', { url: 'x' }).kind).toBe('call');
});
