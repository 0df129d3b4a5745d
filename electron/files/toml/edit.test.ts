import { diffArrays } from 'diff';
import fc from 'fast-check';
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { diffOf } from '../diff.ts';
import type { Edited, JsonEdit } from '../edits/edits.ts';
import { splicesBetween } from '../splices.ts';
import { editToml, sectionAt } from './edit.ts';
import { parseToml } from './parse.ts';
import { patchToml } from './patch.ts';

const SAMPLE = `# mine
model = 'x'   # why
since = 1979-05-27T07:32:00Z
ratio = 1.0
big = 9007199254740993

[mcp_servers.a]  # first
command = "a"
disabled_tools = [
  "old", # keep
]

[mcp_servers."b.c d"]
command = "b"
env = { K = "v" }

# the end
[other]
dotted.key = 0x1F
`;

const LISTS = [
  ['mcp_servers', 'a', 'disabled_tools'],
  ['mcp_servers', 'b.c d', 'disabled_tools'],
  ['mcp_servers', 'new', 'disabled_tools'],
  ['disabled_mcp_tools', 'a'],
  ['disabled_mcp_servers'],
];
const step = (state: Edited, edit: JsonEdit) => editToml(state, state.ownership, [edit]);
const from = (text: string | null): Edited => ({ text, ownership: [], inverse: [] });
const listAt = (text: string | null, path: string[]) =>
  path.reduce((value, key) => value?.[key], parseToml(text ?? '').value);

test('an edit keeps every other line, and switching back in any order gives the same bytes', () => {
  const texts = fc.constantFrom(
    null,
    '',
    '# only',
    SAMPLE,
    SAMPLE.replaceAll('\n', '\r\n'),
    SAMPLE.trimEnd(),
    'mcp_servers.a = { command = "a" }\n',
  );
  fc.assert(
    fc.property(texts, fc.shuffledSubarray(LISTS, { minLength: 1 }), fc.nat(4), (text, paths, turn) => {
      const changed = paths.reduce((state, path) => step(state, { op: 'add', path, value: 't' }), from(text));
      for (const path of paths) expect(listAt(changed.text, path)).toContain('t');
      const lines = changed.text?.split(/\r?\n/);
      for (const line of text?.split(/\r?\n/) ?? []) if (!line.startsWith('mcp_servers')) expect(lines).toContain(line);
      if (text?.includes('# the end')) expect(changed.text).toMatch(/# the end\r?\n\[other\]/);
      if (text?.includes('\r')) expect(changed.text).not.toMatch(/[^\r]\n/);
      const rotated = [...paths.slice(turn), ...paths.slice(0, turn)];
      expect(rotated.reduce((state, path) => step(state, { op: 'drop', path, value: 't' }), changed).text).toBe(text);
    }),
    { seed: 6, numRuns: 200 },
  );
});

test("after an outside edit, only Tare's own entry goes", () => {
  const path = ['mcp_servers', 'b.c d', 'enabled'];
  const changed = step(from(SAMPLE), { op: 'set', path, value: false });
  expect(step({ ...changed, text: `# new\n${changed.text}` }, { op: 'release', path }).text).toBe(`# new\n${SAMPLE}`);
});

test('a new table gets a heading', () => {
  expect(step(from(null), { op: 'add', path: LISTS[0] ?? [], value: 't' }).text).toMatch(
    /^\[mcp_servers\.a\]\ndisabled_tools = \[ ?"t" ?\]\n$/,
  );
});

test('an error has its place', () => {
  expect(parseToml('a = 1\nb = \n').error).toMatchObject({ line: 2, cause: expect.not.stringContaining('\n') });
});

const A = ['mcp_servers', 'a'];
const PLAIN = '# top\nmodel = "x"\n\n[mcp_servers.a]\ncommand = "a"\nargs = ["1", "2"]\n\n# next\n[other]\nk = 1\n';
const byLine = (change: (line: string, index: number) => string) =>
  PLAIN.split(/(?<=\n)/)
    .map(change)
    .join('');
const LAYOUTS = {
  plain: PLAIN,
  CRLF: PLAIN.replaceAll('\n', '\r\n'),
  'mixed line ends': byLine((line, index) => (index % 2 ? line.replace('\n', '\r\n') : line)),
  'one CRLF': PLAIN.replace('\n', '\r\n'),
  tabs: PLAIN.replaceAll(' = ', '\t=\t').replace(/^(?=\w)/gm, '\t'),
  'tabs and spaces': byLine((line, index) => (index % 2 ? '\t' : '   ') + line),
  'trailing spaces': PLAIN.replaceAll('\n', ' \t \n'),
  'no spaces': PLAIN.replaceAll(' = ', '=').replaceAll(', ', ','),
  'no last line end': PLAIN.trimEnd(),
  'the entry last, with no line end': '[mcp_servers.a]\r\ncommand = "a"',
  'blank lines': `\n\n${PLAIN.replaceAll('\n', '\n\n\n')}`,
  'spaced and quoted headers': PLAIN.replace('[mcp_servers.a]', `[ 'mcp_servers' . "\\u0061" ]`),
  'dotted keys': 'mcp_servers.a.command = "a"\nmodel = "x"\n',
  'an inline table': '[mcp_servers]\na = {command = "a"}  # mine\nb = { command = "b" }\n',
  'strings that look like tables': `note = """\n[mcp_servers.a]\n# "" x\\"""""\nraw = '''\n]''''\n${PLAIN}`,
  'its own table after an inner one': '[mcp_servers.a.env]\nK = "v"\n[mcp_servers.a]\ncommand = "a"\n[[x]]\nn = 1\n',
};

/** The lines that went and came, each with its line end unless it is the last. */
function changedLines(before: string, after: string | null) {
  const linesIn = (text: string) => (text.endsWith('\n') ? text : `${text}\r\n`).split(/(?<=\n)/);
  const parts = diffArrays(linesIn(before), linesIn(after ?? ''));
  return (['removed', 'added'] as const).map((side) => parts.flatMap((part) => (part[side] ? part.value : [])));
}

test.each(Object.entries(LAYOUTS))('one switch changes one line: %s', (name, text) => {
  const edits: JsonEdit[] = [
    { op: 'add', path: [...A, 'disabled_tools'], value: 't' },
    { op: 'set', path: [...A, 'enabled'], value: false },
    { op: 'set', path: [...A, 'tools', 't', 'approval_mode'], value: 'prompt' },
  ];
  for (const edit of edits) {
    const changed = step(from(text), edit);
    const [went, came] = changedLines(text, changed.text);
    expect([went?.length, came?.length]).toEqual([name === 'an inline table' ? 1 : 0, 1]);
    // With no memory of the earlier text, as after an outside edit.
    const forgetful = { ...changed, ownership: changed.ownership.filter(({ path }) => !path[0]?.startsWith('<')) };
    expect((changed.inverse as JsonEdit[]).reduce(step, forgetful).text).toBe(text);
  }
});

test('a diff shows a line whose end alone has changed', () => {
  const [before, after] = ['a = 1\r\nb = 2\r\n', 'a = 1\nb = 2\r\n'];
  expect(diffOf(before, splicesBetween(before, after), (text) => text)).toContain('-a = 1\n+a = 1\n b = 2');
});

test.each([
  [`['a',"b"]`, ['a', 'new', 'b'], `['a',"new","b"]`],
  [`[ 'a', 'b' ]`, ['new', 'a', 'b'], `[ "new", 'a', 'b' ]`],
  [`[ 'a', 'b' ]`, ['b'], `[ 'b' ]`],
  [`[ 'a', 'b' ]`, ['a'], `[ 'a' ]`],
  [`[ 'a' ]`, [], '[]'],
  [`[\n\t'a', # why\n\t'b',\n]`, ['a', 'new', 'b'], `[\n\t'a', # why\n\t"new",\n\t'b',\n]`],
  [`[\r\n  'a' # why\r\n]`, ['a', 'new'], `[\r\n  'a', # why\r\n  "new"\r\n]`],
  [`[\n  'a', # why\n  'b', # too\n]`, ['x', 'b'], `[\n  "x", # why\n  'b', # too\n]`],
  [`[\n  # these\n  'a', # why\n  'b',\n]`, ['b'], `[\n  # these\n  'b',\n]`],
  [`[\n  '-p', '1', # port\n  'b',\n]`, ['1', 'b'], `[\n  '1', # port\n  'b',\n]`],
  [`[\n  '-p', '1', # port\n  'b',\n]`, ['-p', 'b'], `[\n  '-p', # port\n  'b',\n]`],
  ['[\n]', ['new'], '[\n  "new",\n]'],
  ['[1.0, 0x1F]', [1, 31, 2], '[1.0, 0x1F, 2]'],
])('in the list %j, only the items that differ change on the way to %j', (list, value, expected) => {
  expect(step(from(`args = ${list}\n`), { op: 'put', path: ['args'], value }).text).toBe(`args = ${expected}\n`);
});

test('thousands of items go from a list, and those between them keep their lines', () => {
  const names = Array.from({ length: 5000 }, (_, index) => `t${index}`);
  const listOf = (items: string[]) => `off = [\n${items.map((name) => `  '${name}', # ${name}\n`).join('')}]\n`;
  const [kept, gone] = [0, 1].map((side) => names.filter((_, index) => index % 2 === side));
  const edits = gone?.map((value): JsonEdit => ({ op: 'drop', path: ['off'], value })) ?? [];
  expect(editToml({ text: listOf(names) }, [], edits).text).toBe(listOf(kept ?? []));
});

const OLD = '# [mcp_servers.old]\n# command = "old"\n';
const ENTRY = `# About a,\n# at length.\n[mcp_servers.a] # beside\n# inside\ncommand = 'a'\nwait = 1.0\n# args = []\n\n[mcp_servers.a.env]\nK = "v"\n`;
const OTHER = '# About b.\n[mcp_servers.b]\ncommand = "b"\n';
const remove: JsonEdit = { op: 'delete', path: A, withComments: true };

test.each([
  [`${ENTRY}\n${OTHER}`, OTHER],
  [`${OTHER}\n${ENTRY}`, OTHER],
  [`#:schema x\n${OLD}${ENTRY}${OTHER}`, `#:schema x\n${OLD}${OTHER}`],
  [`# All of them.\n\n${ENTRY}\n${OTHER}`, `# All of them.\n\n${OTHER}`],
  ['[mcp_servers]\n# About a.\na = { command = "a" }\nb = {}\n', '[mcp_servers]\nb = {}\n'],
])('a removed entry takes its own comments along, and no others: %j', (text, expected) => {
  expect(step(from(text), remove).text).toBe(expected);
});

test('an entry arrives as it was written, on a move and on an undo after another edit', () => {
  const text = `${ENTRY}\n${OTHER}`;
  const arrive: JsonEdit = { op: 'put', path: A, value: listAt(text, A), section: sectionAt(text, A) };
  const moved = step(from(OTHER), arrive);
  expect(moved.text).toBe(`${OTHER}\n${ENTRY}`);
  const undone = (state: Edited) =>
    editToml({ text: `# new\n\n${state.text}` }, state.ownership, state.inverse as JsonEdit[]).text;
  expect(undone(moved)).toBe(`# new\n\n${OTHER}`);
  expect(undone(step(from(text), remove))).toBe(`# new\n\n${text}`);
});

test('any value can be reached from any other, in each way of writing tables', () => {
  const key = fc.constantFrom('a', 'b', 'c d');
  const { table } = fc.letrec<{ table: Record<string, unknown>; value: unknown }>((tie) => ({
    table: fc.dictionary(key, tie('value'), { minKeys: 1, maxKeys: 3, noNullPrototype: true }),
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(1, 'x', '#]"', true),
      fc.array(fc.nat(3), { maxLength: 4 }),
      tie('table'),
      fc.array(tie('table'), { maxLength: 3 }),
    ),
  }));
  const pairs = (value: object, prefix = ''): string[] =>
    Object.entries(value).flatMap(([name, item]) =>
      item.constructor === Object ? pairs(item, `${prefix}"${name}".`) : `${prefix}"${name}" = ${inline(item)}`,
    );
  const inline = (value: unknown): string => {
    if (Array.isArray(value)) return `[ # (\n${value.map(inline).join(' # ,\n, ')} ]`;
    return typeof value === 'object' ? `{${pairs(value ?? {}).join(',')}}` : JSON.stringify(value);
  };
  const spellings = [
    stringify,
    (value: object) => pairs(value).join('\r\n'),
    (value: object) =>
      Object.entries(value)
        .map(([name, item]) => `'${name}'=${inline(item)}\n`)
        .join(''),
  ];
  fc.assert(
    fc.property(table, table, fc.constantFrom(...spellings), (before, after, spelled) => {
      expect(parseToml(patchToml(spelled(before), before, after, [])).value).toEqual(after);
    }),
    { seed: 11, numRuns: 1500 },
  );
});

test.each([`a = ${'['.repeat(3000)}${']'.repeat(3000)}`, `${'a.'.repeat(3000)}a = 1`, `[${'a.'.repeat(300)}a]`])(
  'nesting too deep meets the stated limit: %#',
  (text) => expect(parseToml(text).error?.cause).toBe('it nests more than 200 deep, the most that Tare reads'),
);

test('a table is taken back though its text has put its keys in another order', () => {
  const value = { command: 'x', env: { A: '1' }, enabled: true };
  const { text, inverse } = editToml({ text: 'a = 1\n' }, [], [{ op: 'put', path: ['servers', 's'], value }]);
  expect(editToml({ text: `# mine\n${text}` }, [], inverse).text).not.toContain('command');
});
