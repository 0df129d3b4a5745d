import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { JsonEdit as Edit, Mark } from './edits.ts';
import { editJsonc } from './jsonc-edit.ts';
import { parseJsonc } from './jsonc-parse.ts';

const DENY = ['permissions', 'deny'];
const add = (value: string): Edit => ({ op: 'add', path: DENY, value });
const drop = (value: string): Edit => ({ op: 'drop', path: DENY, value });

/** Each edit in a write of its own, as a person switching one tool at a time. */
function edited(start: string | null, ...edits: Edit[]): string | null {
  let state: { text: string | null; marks: Mark[] } = { text: start, marks: [] };
  for (const edit of edits) state = editJsonc(state, state.marks, [edit], {});
  return state.text;
}

describe('an addition follows the style of the file', () => {
  test.each([
    ['one line', '{"permissions":{"deny":["a"]}}', '{"permissions":{"deny":["a","x"]}}'],
    ['spaced', '{ "model": "m" }', '{ "model": "m", "permissions": {"deny": ["x"]} }'],
    [
      'tabs and CRLF',
      '{\r\n\t"a": 1\r\n}',
      '{\r\n\t"a": 1,\r\n\t"permissions": {\r\n\t\t"deny": [\r\n\t\t\t"x"\r\n\t\t]\r\n\t}\r\n}',
    ],
    [
      'comment after the last item',
      '{"permissions":{"deny":[\n  "a" // why\n]}}',
      '{"permissions":{"deny":[\n  "a", // why\n  "x"\n]}}',
    ],
    ['trailing comma', '{"permissions":{"deny":[\n  "a",\n]}}', '{"permissions":{"deny":[\n  "a",\n  "x",\n]}}'],
    ['only a comment', '// mine', '// mine\n{\n  "permissions": {\n    "deny": [\n      "x"\n    ]\n  }\n}\n'],
    [
      'duplicate keys',
      '{"permissions":{},"permissions":{"deny":["a"]}}',
      '{"permissions":{},"permissions":{"deny":["a","x"]}}',
    ],
  ])('%s', (_name, before, after) => {
    expect(edited(before, add('x'))).toBe(after);
    expect(edited(before, add('x'), drop('x'))).toBe(before);
  });
});

test.each([
  ['["a","b"]', 'b', '["a"]'],
  ['["a", "b", "c"]', 'a', '["b", "c"]'],
  ['[\n  "a", // one\n  "b" // two\n]', 'b', '[\n  "a" // one\n  // two\n]'],
  ['[\n  "a", // one\n  "b"]', 'b', '[\n  "a" // one\n  ]'],
  ['["a" /* , */, "b"]', 'a', '[/* , */ "b"]'],
])('removing from %j keeps the comments and stays valid', (list, item, rest) => {
  const wrap = (text: string) => `{"permissions":{"deny":${text}}}`;
  expect(edited(wrap(list), drop(item))).toBe(wrap(rest));
});

test('a container that Tare made stays once a person has put something in it', () => {
  const first = editJsonc({ text: null }, [], [add('x')], {});
  const commented = first.text?.replace('"x"', '"x" // mine') ?? '';
  expect(editJsonc({ text: commented }, first.marks, [drop('x')], {}).text).toContain('// mine');
  const extended = first.text?.replace('{', '{"model":"m",') ?? '';
  expect(parseJsonc(editJsonc({ text: extended }, first.marks, [drop('x')], {}).text ?? '').value).toEqual({
    model: 'm',
  });
});

const gap = fc
  .array(fc.constantFrom(' ', '\n', '\r\n', '\t', '\n    ', '/* c, "] */', '// d, }\n', '// e \r\n'), { maxLength: 3 })
  .map((parts) => parts.join(''));

function container(open: string, close: string, members: fc.Arbitrary<string[]>) {
  return fc.tuple(members, fc.infiniteStream(gap), fc.boolean()).map(([items, gaps, trailing]) => {
    const next = () => gaps.next().value;
    const inside = items.map((item) => next() + item + next()).join(',');
    return open + inside + (trailing && items.length > 0 ? ',' : '') + next() + close;
  });
}

const list = container('[', ']', fc.subarray(['"a"', '"b\\\\"', '"é\\""', '"//"']));
const optional = (member: fc.Arbitrary<string>, others: string[]) =>
  fc
    .tuple(fc.option(member), fc.subarray(others), fc.nat(2))
    .map(([own, rest, at]) => (own ? rest.toSpliced(at, 0, own) : rest));
const permissions = container(
  '{',
  '}',
  optional(
    list.map((text) => `"deny":${text}`),
    ['"ask": []', '"k": -1.5e3'],
  ),
);
const file = fc.oneof(fc.constantFrom(null, '', '\n', '/* only */'), {
  weight: 12,
  arbitrary: fc
    .tuple(
      gap,
      container(
        '{',
        '}',
        optional(
          permissions.map((text) => `"permissions" : ${text}`),
          ['"n":null', '"__proto__":{}'],
        ),
      ),
      gap,
    )
    .map((parts) => parts.join('')),
});

test('switching back, in any order, gives the same bytes', () => {
  const names = fc.shuffledSubarray(['x', 'y', 'z', 'k'], { minLength: 1 });
  fc.assert(
    fc.property(file, names, fc.nat(3), fc.boolean(), (text, order, turn, asKeys) => {
      const put = (name: string): Edit =>
        asKeys ? { op: 'set', path: ['permissions', name], value: 'deny' } : add(name);
      const back = (name: string): Edit => (asKeys ? { op: 'release', path: ['permissions', name] } : drop(name));
      const value = parseJsonc(edited(text, ...order.map(put)) ?? '').value;
      if (asKeys) expect(value).toMatchObject({ permissions: Object.fromEntries(order.map((name) => [name, 'deny'])) });
      else expect(value).toMatchObject({ permissions: { deny: expect.arrayContaining(order) } });
      const rotated = [...order.slice(turn), ...order.slice(0, turn)];
      expect(edited(text, ...order.map(put), ...rotated.map(back))).toBe(text);
    }),
    { seed: 1, numRuns: 1500 },
  );
});

test("removing a person's item keeps every other item and every comment", () => {
  const comments = (text: string) => text.match(/\/\* c|\/\/ [de]/g);
  fc.assert(
    fc.property(list, fc.constantFrom('a', 'b\\', '//'), (items, item) => {
      const before = `{"permissions":{"deny":${items}}}`;
      const after = edited(before, drop(item)) ?? '';
      const deny = (parseJsonc(items).value as string[]).filter((other) => other !== item);
      expect(parseJsonc(after).value).toEqual({ permissions: { deny } });
      expect(comments(after)).toEqual(comments(before));
    }),
    { seed: 2, numRuns: 1000 },
  );
});
