import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { JsoncDocument } from '../jsonc/document.ts';
import { parseJsonc } from '../jsonc/parse.ts';
import type { JsonEdit as Edit, OwnershipRecord } from './edits.ts';
import { editJsonc } from './jsonc-edit.ts';

const DENY = ['permissions', 'deny'];
const add = (value: string): Edit => ({ op: 'add', path: DENY, value });
const drop = (value: string): Edit => ({ op: 'drop', path: DENY, value });

/** Each edit in a write of its own, as a person switching one tool at a time. */
function edited(start: string | null, ...edits: Edit[]): string | null {
  let state: { text: string | null; ownership: OwnershipRecord[] } = { text: start, ownership: [] };
  for (const edit of edits) state = editJsonc(state, state.ownership, [edit], {});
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
  expect(editJsonc({ text: commented }, first.ownership, [drop('x')], {}).text).toContain('// mine');
  const extended = first.text?.replace('{', '{"model":"m",') ?? '';
  expect(parseJsonc(editJsonc({ text: extended }, first.ownership, [drop('x')], {}).text ?? '').value).toEqual({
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

const COMMENTED = '[\n  // runner\n  "npx", // pinned\n  "-y",\n  /* the server */ "pkg" // last\n]';

test.each([
  ['["a", "b"]', ['a', 'b', 'c'], '["a", "b", "c"]'],
  ['["a","b"]', ['a', 'x', 'b'], '["a","x","b"]'],
  ['[ /* one */ "a", "b" ]', ['x', 'a', 'b'], '[ "x", /* one */ "a", "b" ]'],
  ['["a", /* two */ "b"]', ['a', 'x'], '["a", /* two */ "x"]'],
  [COMMENTED, ['npx', '-y', 'pkg', '-v'], COMMENTED.replace(' // last', ', // last\n  "-v"')],
  [COMMENTED, ['tare', '--', 'npx', '-y', 'pkg'], COMMENTED.replace('[', '[\n  "tare",\n  "--",')],
  [COMMENTED, ['npx', '-q', '-y', 'pkg'], COMMENTED.replace('"-y"', '"-q",\n  "-y"')],
  [COMMENTED, ['npx', 'pkg'], COMMENTED.replace('\n  "-y",', '')],
  [COMMENTED, ['bunx', '-y', 'pkg'], COMMENTED.replace('npx', 'bunx')],
])('changing %j to %j touches only those items', (items, to, expected) => {
  const wrap = (text: string) => `{"list": ${text}}`;
  const from = parseJsonc(items).value as string[];
  expect(edited(wrap(items), { op: 'items', path: ['list'], from, to })).toBe(wrap(expected));
  expect(edited(wrap(items), { op: 'put', path: ['list'], value: to })).toBe(wrap(expected));
});

test('any change to a list gives that list and keeps every comment', () => {
  const comments = (text: string) => text.match(/\/\* c|\/\/ [de]/g);
  fc.assert(
    fc.property(list, fc.array(fc.constantFrom('a', 'b\\', '//', 'x', 'y'), { maxLength: 6 }), (items, to) => {
      const before = `{"list":${items}}`;
      const from = parseJsonc(items).value as string[];
      const after = edited(before, { op: 'items', path: ['list'], from, to }) ?? '';
      expect(parseJsonc(after).value).toEqual({ list: to });
      expect(comments(after)).toEqual(comments(before));
    }),
    { seed: 3, numRuns: 500 },
  );
});

test("an earlier release's record of a wrapped command can still be taken back", () => {
  const lead: Edit = { op: 'lead', path: ['list'], remove: ['tare', '--'], insert: [] };
  expect(edited('{"list": ["tare", "--", "npx", "-v"]}', lead)).toBe('{"list": ["npx", "-v"]}');
  expect(() => edited('{"list": ["npx"]}', lead)).toThrow('has been changed since');
});

const take = (key: string): Edit => ({ op: 'delete', path: [key], withComments: true });

test.each([
  [
    'above and beside',
    '{\n  "a": 1, // of a\n  // of s\n  /* too */\n  "s": 2, // and\n  // of z\n  "z": 3\n}',
    '{\n  "a": 1, // of a\n  // of z\n  "z": 3\n}',
  ],
  ['the last', '{\n  "a": 1,\n  // of s\n  "s": 2 // and\n  // the end\n}', '{\n  "a": 1\n  // the end\n}'],
  ['trailing spaces', '{ \n  "a": 1, \n  // of s \n  "s": 2, \n  "z": 3 \n}', '{ \n  "a": 1, \n  "z": 3 \n}'],
  ['the only one', '{ // all\n  // of s\n  "s": 2\n}', '{ // all\n}'],
  ['a heading', '{\n  // heading\n\n  // of s\n  "s": 2,\n  "z": 3\n}', '{\n  // heading\n\n  "z": 3\n}'],
  [
    'an entry commented out',
    '{\n  // "old": {\n  // },\n  // of s\n  "s": 2,\n  "z": 3\n}',
    '{\n  // "old": {\n  // },\n  "z": 3\n}',
  ],
  [
    'blank lines',
    '{\r\n  "a": 1,\r\n\r\n  // of s\r\n  "s": 2,\r\n\r\n  "z": 3\r\n}',
    '{\r\n  "a": 1,\r\n\r\n  "z": 3\r\n}',
  ],
  ['blank lines, the first', '{\n  "s": 2,\n\n  "z": 3\n}', '{\n  "z": 3\n}'],
  ['blank lines, the last', '{\n  "a": 1,\n\n  "s": 2\n}', '{\n  "a": 1\n}'],
  ['one line', '{ "a": 1, /* of s */ "s": 2, /* of z */ "z": 3 }', '{ "a": 1, /* of z */ "z": 3 }'],
])('a key takes its own comments along: %s', (_name, before, after) => {
  expect(edited(before, take('s'))).toBe(after);
});

const object = container('{', '}', optional(fc.constant('"s" : [1]'), ['"a":1', '"z":{}']));

test('a key that left with its comments comes back with every byte, also after an edit elsewhere', () => {
  fc.assert(
    fc.property(object, (before) => {
      const { s: _gone, ...rest } = parseJsonc(before).value as Record<string, unknown>;
      const { text, ownership, inverse } = editJsonc({ text: before }, [], [take('s')], {});
      expect(parseJsonc(text ?? '').value).toEqual(rest);
      expect(editJsonc({ text: `// mine\n${text}` }, ownership, inverse, {}).text).toBe(`// mine\n${before}`);
    }),
    { seed: 4, numRuns: 500 },
  );
});

test('a key brings its comments into any object, and comes back into one that has changed', () => {
  const others = container('{', '}', fc.subarray(['"m":1', '"z":{}']));
  fc.assert(
    fc.property(object, others, (source, target) => {
      const { root } = new JsoncDocument(source);
      const member = root.find('s');
      if (!member) return;
      const comments = root.commentsOf(member);
      const { inverse } = editJsonc({ text: source }, [], [take('s')], {});
      for (const edits of [[{ op: 'put', path: ['s'], value: [1], comments } satisfies Edit], inverse]) {
        const after = edited(target, ...edits) ?? '';
        expect(parseJsonc(after).value).toEqual({ ...(parseJsonc(target).value as object), s: [1] });
        const count = (text: string) => text.match(/\/\* c|\/\/ [de]/g)?.length ?? 0;
        expect(count(after)).toBeGreaterThanOrEqual(count(target) + comments.above.length + comments.beside.length);
      }
    }),
    { seed: 5, numRuns: 500 },
  );
});
