// clients/saved-forms.test.ts holds the encodings against the real clients.
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { encodings } from './clients/encodings.ts';
import { makeScratch, type Scratch } from './support/scratch.ts';
import { off, on, serverOff, serverOn, Workbench } from './support/workbench.ts';

const FORMS = {
  'CRLF line ends': (text) => text.replaceAll('\n', '\r\n'),
  'mixed line ends': (text) => text.replaceAll(',\n', ',\r\n'),
  tabs: (text) => text.replaceAll('  ', '\t'),
  'one line': (text) => `${JSON.stringify(JSON.parse(text))}\n`,
  'no final newline': (text) => text.trimEnd(),
  'duplicate keys': (text) => text.replace(/^ {2}("\w+": )\{$/gm, '  $1{ "stale": {} },\n$&'),
  'a trailing comma': (text) => text.replace(/\n\}\n$/, ',\n}\n'),
  'a comment': (text) => `// mine\n${text}`,
  ...encodings,
};
const BLANKS = {
  nothing: '',
  'only a byte order mark': '\uFEFF',
  'only white space': ' \n',
  'only a comment': '// mine\n',
};

const strict = (kind) => ({ 'a trailing comma': kind, 'a comment': kind, 'only a comment': kind, 'UTF-16BE': kind });
const stdio = (name) => ({ mcpServers: { [name]: { command: 'x' }, t: { command: 't' } } });
const local = (name) => ({ mcp: { [name]: { type: 'local', command: ['x'] }, t: { type: 'local', command: ['t'] } } });
const openCode = {
  file: 'project/opencode.json',
  contents: { ...local('s'), permission: { s_a: 'deny' } },
  beside: { 'home/.config/opencode/opencode.json': { mcp: { u: { type: 'local', command: ['u'] } } } },
  changes: [off('u', 'b'), on('u', 'b')],
  scope: 'project',
};

/** `problems` has the forms that the client does not load. `changes` go to the file itself, where Tare writes to it. */
const FILES = [
  {
    program: 'claude-code',
    file: 'home/.claude/settings.json',
    contents: { permissions: { deny: ['mcp__s__a'] }, model: 'opus' },
    beside: { 'home/.claude.json': stdio('s') },
    changes: [off('s', 'b'), on('s', 'b')],
    scope: 'user',
    problems: strict('ignored'),
  },
  {
    program: 'claude-code',
    file: 'home/.claude.json',
    contents: { mcpServers: { s: { command: 's' } }, numStartups: 3 },
    beside: { 'project/.mcp.json': stdio('u') },
    changes: [serverOff('u'), serverOn('u')],
    scope: 'local',
    problems: { ...strict('broken'), 'UTF-16LE': 'broken' },
  },
  {
    program: 'claude-code',
    file: 'project/.mcp.json',
    contents: stdio('s'),
    problems: { ...strict('ignored'), 'UTF-16LE': 'ignored' },
  },
  {
    program: 'claude-code',
    file: 'system/claude-code/managed-settings.json',
    contents: { permissions: { deny: ['mcp__s__a'] }, model: 'opus' },
    beside: { 'home/.claude.json': stdio('s') },
    problems: strict('broken'),
  },
  {
    program: 'opencode-1',
    ...openCode,
    problems: { 'UTF-16LE': 'broken', 'UTF-16BE': 'broken', 'only white space': 'notice', 'only a comment': 'notice' },
  },
  { program: 'opencode-2', ...openCode, problems: { 'UTF-16LE': 'ignored', 'UTF-16BE': 'ignored' } },
];

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
});
afterEach(() => scratch.remove());

async function resultOf(bench: Workbench) {
  const { servers, tools } = await (await bench.listed(['a', 'b'])).inventory();
  return [
    ...servers.map(({ name, starts }) => `${name} ${starts}`),
    ...tools.filter(({ server }) => server !== null).map(({ wireName, enabled }) => `${wireName} ${enabled}`),
  ];
}

/** Whether `after` is `before` with bytes added, and none changed. */
function onlyAdds(before: Buffer, after: Buffer) {
  let kept = 0;
  for (const byte of after) if (byte === before[kept]) kept += 1;
  return kept === before.length && after.length > before.length;
}

describe.each(FILES)('$program, $file', ({ program, file, contents, beside = {}, changes, scope, problems }) => {
  const clean = `${JSON.stringify(contents, null, 2)}\n`;
  let bench: Workbench;
  let target: string;
  let results: { absent: string[]; clean: string[] };

  beforeEach(async () => {
    for (const [other, value] of Object.entries(beside)) scratch.write(other, value);
    bench = new Workbench(scratch, program);
    const absent = await resultOf(bench);
    target = scratch.write(file, clean);
    results = { absent, clean: await resultOf(bench) };
    expect(results.clean).not.toEqual(absent);
  });

  /** A notice of a byte order mark only informs. */
  async function complaints() {
    const { problems: all } = await bench.inventory();
    return all.filter(({ kind, message }) => kind !== 'notice' || !message.includes('byte order mark'));
  }

  async function expectRefusal(cause: string) {
    const before = scratch.snapshot();
    const { refusals } = await bench.apply([changes[0]], scope);
    expect(refusals).toMatchObject([{ message: expect.stringContaining(cause) }]);
    expect(scratch.snapshot()).toEqual(before);
  }

  /** Returns the file's bytes while the switch was off. */
  async function offThenOn() {
    const [before, bytes, result] = [scratch.snapshot(), fs.readFileSync(target), await resultOf(bench)];
    const mode = fs.statSync(target).mode;
    await bench.apply([changes[0]], scope);
    const edited = fs.readFileSync(target);
    expect(await resultOf(bench)).not.toEqual(result);
    expect(await complaints()).toEqual([]);
    expect(onlyAdds(bytes, edited)).toBe(true);
    expect(fs.statSync(target).mode).toBe(mode);
    await bench.apply([changes[1]], scope);
    expect(scratch.snapshot()).toEqual(before);
    return edited.toString('latin1');
  }

  const SHAPES = {
    'CRLF line ends': /^(?:.*\r\n)+$/,
    tabs: /^(?:\t*\S.*\n)+$/,
    'one line': /^.*\n$/,
    'no final newline': /\}$/,
  };

  test.each([...Object.keys(FORMS), ...Object.keys(BLANKS)])('with %s', async (form) => {
    scratch.write(file, BLANKS[form] ?? FORMS[form](clean));
    expect(fs.readFileSync(target, 'latin1')).not.toBe(clean);
    const kind = problems[form];
    expect(await resultOf(bench)).toEqual(kind || form in BLANKS ? results.absent : results.clean);
    expect(await complaints()).toMatchObject(kind ? [{ kind, file: target }] : []);
    if (!changes) return;
    if (kind && kind !== 'notice') await expectRefusal(target);
    else if (form === 'a Latin-1 byte') await expectRefusal(`${target} holds bytes that are not valid`);
    else expect(await offThenOn()).toMatch(SHAPES[form] ?? /\{/);
  });

  test('behind a chain of links, with mode 0600', async () => {
    const real = scratch.write('dotfiles/réel.json', clean);
    fs.chmodSync(real, 0o600);
    fs.symlinkSync('réel.json', path.join(scratch.root, 'dotfiles/link'));
    fs.rmSync(target);
    fs.symlinkSync(path.join(scratch.root, 'dotfiles/link'), target);
    expect(await resultOf(bench)).toEqual(results.clean);
    if (changes) await offThenOn();
  });

  test('read-only', async () => {
    fs.chmodSync(target, 0o444);
    expect(await resultOf(bench)).toEqual(results.clean);
    if (changes) await offThenOn();
    expect(fs.statSync(target).mode & 0o777).toBe(0o444);
  });
});

describe.each([
  ['claude-code', '.mcp.json', stdio, ['mcp__donn_es____crire', 'mcp__constructor____proto__']],
  ['opencode-1', 'opencode.json', local, ['donn_es___crire', 'constructor___proto__']],
  ['opencode-2', 'opencode.json', local, ['donn_es___crire', 'constructor___proto__']],
])('names in %s', (program, file, servers, wireNames) => {
  test.each([
    ['données字', 'écrire', wireNames[0]],
    ['constructor', '__proto__', wireNames[1]],
  ])('%s and %s are ordinary, in a folder with a name beyond ASCII', async (server, tool, wireName) => {
    const project = path.dirname(scratch.write(`Büro 项目/${file}`, servers(server)));
    const bench = await new Workbench(scratch, program, { project }).listed([tool, 'b']);
    const before = scratch.snapshot();
    await bench.apply([off(server, tool), serverOff('t')]);
    expect(await bench.denied()).toEqual([wireName]);
    expect((await bench.inventory()).servers).toMatchObject([{ name: server, starts: true }, { starts: false }]);
    await bench.apply([on(server, tool), serverOn('t')]);
    expect(scratch.snapshot()).toEqual(before);
  });

  test('a server called __proto__, which the client drops, is reported and not counted', async () => {
    scratch.write(`project/${file}`, servers('__proto__'));
    const bench = await new Workbench(scratch, program).listed(['a']);
    expect(await bench.inventory()).toMatchObject({
      servers: [{ name: '__proto__' }, { name: 't' }],
      problems: [{ kind: 'notice', message: expect.stringContaining('__proto__') }],
    });
    const { before, after, files } = await bench.apply([serverOff('__proto__')]);
    expect([after, files.length]).toEqual([before, 1]);
  });
});

test.each([
  ['opencode-1', '{"username": "{file:./gone}"}', [{ kind: 'broken', message: expect.stringContaining('./gone') }]],
  ['opencode-1', '// {file:./gone}\n{}', []],
  ['opencode-2', '{"username": "{file:./gone}"}', []],
])('%s with a file that is not there in %j', async (program, text, problems) => {
  scratch.write('project/opencode.json', text);
  expect((await new Workbench(scratch, program).inventory()).problems).toMatchObject(problems);
});
