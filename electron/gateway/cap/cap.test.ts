import fc from 'fast-check';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { messagesIn } from '../messages/message.ts';
import { ResultCap } from './cap.ts';
import { Kept } from './kept.ts';
import { Limit } from './limit.ts';

const CAP = 200;
const cap = new ResultCap(CAP);
const WORDS = Array.from({ length: 2000 }, (_, at) => `word${at}`).join(' ');
const IMAGE = { type: 'image', mimeType: 'image/png', data: Buffer.from(WORDS).toString('base64') };

const lineOf = (body: string, tool = {}): string =>
  cap
    .applied(messagesIn(`{"jsonrpc":"2.0", "id":1, ${body}}\n`), {
      tool: { name: 't', ...tool },
      reader: 'read_result',
    })
    .line.toString();
const resultOf = (result: object, tool = {}) => JSON.parse(lineOf(`"result":${JSON.stringify(result)}`, tool)).result;
const textBlock = (text: string) => ({ type: 'text', text });

test('any blocks end up within the cap, with their ends, their images and whole characters', () => {
  const unit = fc.constantFrom('🦊', '𠮷', '漢', 'a', ' ', '\n', '"', '1', 'word ');
  const text = fc.tuple(fc.string({ unit }), fc.nat(150)).map(([part, times]) => part.repeat(times));
  fc.assert(
    fc.property(fc.array(fc.oneof(text.map(textBlock), fc.constant(IMAGE))), (content) => {
      const textIn = (blocks) => blocks.flatMap((block) => block.text ?? []).join('\n');
      const cut = resultOf({ content }).content;
      if (countTokens(textIn(content)) <= CAP) return void expect(cut).toEqual(content);
      expect(countTokens(textIn(cut))).toBeLessThanOrEqual(CAP);
      expect(textIn(cut)).not.toMatch(/\p{Cs}/u);
      const [head, tail, ...more] = textIn(cut).split(/\n\[Tare cut .*\]\n/);
      expect([textIn(content).startsWith(head), textIn(content).endsWith(tail), more]).toEqual([true, true, []]);
      expect(cut.filter(({ data }) => data)).toEqual(content.filter(({ data }) => data));
    }),
  );
});

test('a text is over the cap by its last token, however many pieces it is counted in', () => {
  const tokens = countTokens(WORDS);
  expect([new Limit(tokens).allows(WORDS), new Limit(tokens - 1).allows(WORDS)]).toEqual([true, false]);
});

test('one word of 20 MB, an embedded resource and an error are cut too', () => {
  const resource = { type: 'resource', resource: { uri: 'file:///a', text: WORDS } };
  const texts = [
    resultOf({ content: [textBlock('x'.repeat(20_000_000))] }).content[0].text,
    resultOf({ content: [resource] }).content[0].resource.text,
    JSON.parse(lineOf(`"error":{"code":1,"message":"${WORDS}"}`)).error.message,
  ];
  for (const text of texts) {
    expect(text).toContain('call this server');
    expect(countTokens(text)).toBeLessThanOrEqual(CAP);
  }
});

test('structured content keeps the digits of its numbers, its images, and the members that its schema requires', () => {
  const rows = Array.from({ length: 500 }, (_, at) => `{"id":9007199254740993${at}}`);
  const json = `{"shot":${JSON.stringify(IMAGE)},"rows":[${rows}],"total":500,"more":[${rows}]}`;
  const line = lineOf(`"result":{"structuredContent":${json}}`, { outputSchema: { required: ['shot', 'total'] } });
  const { shot, ...others } = JSON.parse(line).result.structuredContent;
  expect(shot.data).toBe(IMAGE.data);
  expect(others).toMatchObject({ total: 500, tare_cut: expect.stringContaining('read_result') });
  expect(countTokens(JSON.stringify(others))).toBeLessThanOrEqual(CAP);
  expect(line).toContain(rows.at(-1));
});

test.each([
  [
    'that would be invalid',
    { text: WORDS },
    { outputSchema: { properties: { text: { pattern: '^[\\w ]+$' } }, additionalProperties: false } },
  ],
  [
    'that could not say so',
    { all: [...WORDS].map(() => 1) },
    { outputSchema: { properties: { all: {} }, additionalProperties: false } },
  ],
  ["that a tool's view would draw", { text: WORDS }, { _meta: { ui: { resourceUri: 'ui://view' } } }],
])('structured content gets no cut %s, and the text still does', (_why, structuredContent, tool) => {
  const result = resultOf({ content: [textBlock(WORDS)], structuredContent }, tool);
  expect(result.structuredContent).toEqual(structuredContent);
  expect(result.content[0].text).toContain('Tare cut');
});

test('the oldest results make room, and no text of a result pushes out another of the same', () => {
  const kept = new Kept(10);
  const ids = ['aaaa', 'bbbb', 'cccc'].map((text) => kept.forResult()(text));
  expect(ids.map((id) => kept.get(id))).toEqual([undefined, 'bbbb', 'cccc']);
  const keep = kept.forResult();
  const id = keep('dddddd');
  expect([keep('dddddd'), keep('eeeeee'), kept.get(id)]).toEqual([id, undefined, 'dddddd']);
});
