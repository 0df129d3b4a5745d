// What an Edit, a Move, a Remove and Slim leave alone, and the trust that a moved entry needs, in every client.
import fs from 'node:fs';
import path from 'node:path';
import { parse, stringify } from 'smol-toml';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { makeScratch, type Scratch } from '../../../e2e/support/scratch.ts';
import { PROGRAMS, Workbench } from '../../../e2e/support/workbench.ts';
import type { Pair, ServerSpec } from '../../../shared/base/server-spec.ts';
import type { Change } from '../../../shared/changes/change.ts';
import type { Scope } from '../../../shared/inventory/inventory.ts';
import { type JsonObject, valueAt } from '../../base/json.ts';
import { createSession } from '../../desktop/session/session.ts';
import { isToml } from '../../files/toml/parse.ts';
import { entryForForm } from '../changes/drafted-spec.ts';
import { entryAt } from '../read/entries.ts';

type Client = ConstructorParameters<typeof Workbench>[1];
type Stdio = Extract<ServerSpec, { transport: 'stdio' }>;

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
  scratch.write('home/.grok/trusted_folders.toml', stringify({ folders: { [scratch.project]: { trusted: true } } }));
  scratch.write('home/.gemini/trustedFolders.json', { [scratch.project]: 'TRUST_FOLDER' });
  scratch.write('home/.codex/config.toml', stringify({ projects: { [scratch.project]: { trust_level: 'trusted' } } }));
});
afterEach(() => scratch.remove());

const stdio = (args: string[], env: Pair[] = []): Stdio => ({ transport: 'stdio', command: 'run', args, env });
const REMOTE: ServerSpec = { transport: 'http', url: 'http://127.0.0.1:9/mcp', headers: [['X-Team', 'a']] };
const remove: Change = { kind: 'entry', action: 'remove', name: 's' };
const slim = (mode: 'trim' | 'off'): Change => ({
  kind: 'slim',
  name: 's',
  settings: { mode, groups: [], descriptions: [], unwrapped: [] },
});

async function withServer(client: Client, scope: Scope, spec: ServerSpec): Promise<Workbench> {
  const bench = new Workbench(scratch, client);
  expect((await bench.apply([{ kind: 'entry', action: 'add', name: 's', scope, spec }])).refusals).toEqual([]);
  return bench;
}

async function written(bench: Workbench) {
  const snapshot = await bench.load();
  const place = snapshot.setup.entries.placeOf('s');
  if (!place) throw new Error('The entry is gone.');
  const { entries } = snapshot.setup;
  return { ...place, entries, entry: entryAt(snapshot, place), spec: entries.specOf(entryAt(snapshot, place)) };
}

/** As a person would in an editor, behind Tare's back. */
async function byHand(bench: Workbench, spec: ServerSpec, more: JsonObject = {}): Promise<void> {
  const { file, path: keys, entries } = await written(bench);
  const text = fs.readFileSync(file, 'utf8');
  const value = isToml(file) ? parse(text) : JSON.parse(text);
  Object.assign(valueAt(value, ...keys) as JsonObject, entries.fieldsOf(spec), more);
  fs.writeFileSync(file, isToml(file) ? stringify(value) : JSON.stringify(value, null, 2));
}

const refusal = async (bench: Workbench, change: Change) => {
  const before = scratch.snapshot();
  const { refusals } = await bench.apply([change]);
  expect(scratch.snapshot()).toEqual(before);
  return refusals[0];
};

const WITH_PROJECT = [
  'claude-code',
  'opencode-1',
  'opencode-2',
  'codex',
  'gemini',
  'grok',
  'cursor',
  'vscode',
] as const;

describe.each([...WITH_PROJECT, 'windsurf', 'claude-desktop'] as const)(
  'a hand edit under a draft, in %s',
  (client) => {
    test('survives an Edit of other fields', async () => {
      const bench = await withServer(
        client,
        'user',
        stdio(
          ['a', 'b'],
          [
            ['MODE', 'x'],
            ['OLD', 'y'],
          ],
        ),
      );
      const edit = await bench.draftEdit('s', () => stdio(['a', 'c', '-v'], [['MODE', 'z']]));
      await byHand(
        bench,
        stdio(
          ['-q', 'a', 'b', '--new'],
          [
            ['MODE', 'x'],
            ['OLD', 'y'],
            ['API_TOKEN', 'swordfish'],
          ],
        ),
        { note: 'mine' },
      );
      expect((await bench.apply([edit])).refusals).toEqual([]);
      expect(await written(bench)).toMatchObject({
        spec: stdio(
          ['-q', 'a', 'c', '-v', '--new'],
          [
            ['MODE', 'z'],
            ['API_TOKEN', 'swordfish'],
          ],
        ),
        entry: { note: 'mine' },
      });
    });
  },
);

describe.each(WITH_PROJECT)('a Move in %s', (client) => {
  test("takes a hand edit along, and asks for trust in the project's entry as it then stands", async () => {
    const bench = await withServer(client, 'project', stdio(['a']));
    const move = await bench.draftMove('s', 'user');
    expect((await refusal(bench, move))?.asks).toMatchObject({ name: 's', command: 'run a' });
    await bench.trusting();
    const edited = stdio(['a', 'b'], [['API_TOKEN', 'swordfish']]);
    await byHand(bench, edited, { note: 'mine' });
    const again = await refusal(bench, move);
    expect(again?.asks?.command).toBe('run a b');
    expect(JSON.stringify(again)).not.toContain('swordfish');
    await bench.trusting();
    expect((await bench.apply([move])).refusals).toEqual([]);
    expect(await written(bench)).toMatchObject({ spec: edited, entry: { note: 'mine' } });
    expect((await bench.inventory()).servers).toMatchObject([{ source: { scope: 'user' }, shadows: [] }]);
  });
});

describe('a hand edit of the same field', () => {
  const token = (value: string): Pair[] => [['API_TOKEN', value]];
  test.each<[string, ServerSpec, ServerSpec, ServerSpec]>([
    ['env.MODE', stdio([], [['MODE', 'x']]), stdio([], [['MODE', 'y']]), stdio([], [['MODE', 'z']])],
    ['env.API_TOKEN', stdio([], token('first-one')), stdio([], token('typed-one')), stdio([], token('rotated-one'))],
    ['env.API_TOKEN', stdio([], token('first-one')), stdio([]), stdio([], token('rotated-one'))],
    ['env.API_TOKEN', stdio([]), REMOTE, stdio([], token('swordfish'))],
    ['args', stdio(['--port', '80']), stdio([]), stdio(['--port', '81'])],
    ['args', stdio([]), stdio(['--port', '80']), stdio(['--port', '81'])],
    ['args', stdio(['--token', 'first-one']), stdio(['--token', 'typed']), stdio(['--token', 'rotated-one'])],
    ['headers.X-Team', REMOTE, { ...REMOTE, headers: [] }, { ...REMOTE, headers: [['X-Team', 'b']] }],
  ])('is refused by its name, %s', async (field, start, drafted, edited) => {
    const bench = await withServer('claude-code', 'user', start);
    const edit = await bench.draftEdit('s', () => drafted);
    await byHand(bench, edited);
    expect((await refusal(bench, edit))?.message).toContain(`${field} has been changed in ${scratch.home}`);
  });

  test('is no conflict where both say the same, and a rotated secret stays beside a new argument', async () => {
    const bench = await withServer('claude-code', 'user', stdio(['--token', 'first-one'], [['MODE', 'x']]));
    const edit = await bench.draftEdit('s', () => stdio(['--token', '••••', '-v'], [['MODE', 'y']]));
    await byHand(bench, stdio(['--token', 'rotated-one'], [['MODE', 'y']]));
    const fields = edit.kind === 'entry' && edit.action === 'change' ? edit.fields : [];
    expect(entryForForm('s', await bench.load(), fields)?.drafted).toEqual(
      stdio(['--token', '••••', '-v'], [['MODE', 'y']]),
    );
    await bench.apply([edit]);
    expect((await written(bench)).spec).toEqual(stdio(['--token', 'rotated-one', '-v'], [['MODE', 'y']]));
  });

  test('of two masked arguments, the one that is removed goes', async () => {
    const bench = await withServer('claude-code', 'user', stdio(['--key', 'first-one', '-v', '--key', 'second-one']));
    await bench.apply([await bench.draftEdit('s', () => stdio(['-v', '--key', '••••']))]);
    expect((await written(bench)).spec).toEqual(stdio(['-v', '--key', 'second-one']));
  });

  test('an entry that was moved by hand is not moved back', async () => {
    const bench = await withServer('claude-code', 'user', stdio([]));
    const edit = await bench.draftEdit('s', () => stdio(['-v']));
    await bench.apply([await bench.draftMove('s', 'local')]);
    expect((await refusal(bench, edit))?.message).toContain('since this was drafted');
  });
});

const jsonc = (key: string, command: string) => `{
  "${key}": {
    // about s
    "s": {
      ${command} [
        // the package
        "pkg", // pinned
        "--flag"
      ]
    }, // beside s
    // about t
    "t": { ${command} ["a", "b"] }
  }
}
`;
const OPENCODE = jsonc('mcp', '"type": "local", "command":');
const PLAIN = '"command": "run", "args":';

const TOML = `# about s
[mcp_servers.s] # beside s
command = "run"
args = [
  # the package
  "pkg", # pinned
  "--flag"
]

# about t
[mcp_servers.t]
command = "run"
args = ["a", "b"]
`;

describe.each<[Client, string, string]>([
  ['codex', 'project/.codex/config.toml', TOML],
  ['grok', 'project/.grok/config.toml', TOML.replaceAll('\n', '\r\n')],
  ['opencode-1', 'project/opencode.jsonc', OPENCODE],
  ['opencode-2', 'project/opencode.json', OPENCODE.replaceAll('\n', '\r\n')],
  ['gemini', 'project/.gemini/settings.json', jsonc('mcpServers', PLAIN)],
  ['vscode', 'project/.vscode/mcp.json', jsonc('servers', PLAIN)],
])('comments in %s', (client, file, text) => {
  const eol = text.includes('\r') ? '\r\n' : '\n';
  const open = () => {
    scratch.write(file, text);
    return new Workbench(scratch, client).trusting();
  };
  const appending = (shown: ServerSpec) => ({ ...(shown as Stdio), args: [...(shown as Stdio).args, '-v'] });

  test('stay, with the layout, when an argument is added or Slim comes and goes', async () => {
    const bench = await open();
    await bench.apply([await bench.draftEdit('s', appending), await bench.draftEdit('t', appending)]);
    const longer = text.replace(/( *)"--flag"/, `$1"--flag",${eol}$1"-v"`).replace('"b"]', '"b", "-v"]');
    expect(scratch.read(file)).toBe(longer);
    expect((await bench.apply([slim('trim')])).refusals).toEqual([]);
    expect(scratch.read(file)).toMatch(/"--",\s+(?:"run",\s+)?(?:\/\/|#) the package\s+"pkg", (?:\/\/|#) pinned/);
    fs.appendFileSync(path.join(scratch.root, file), eol);
    await bench.apply([slim('off')]);
    expect(scratch.read(file)).toBe(longer + eol);
  });

  test.each(['removed', 'moved'])('go along with an entry that is %s, and undo brings them back', async (label) => {
    const bench = await open();
    const before = scratch.snapshot();
    const change = label === 'moved' ? await bench.draftMove('s', 'user') : remove;
    expect((await bench.apply([change])).refusals).toEqual([]);
    expect(scratch.read(file)).toBe(text.replace(/ *(?:\/\/|#) about s.*?(?= *(?:\/\/|#) about t)/s, ''));
    if (label === 'moved') {
      const target = fs.readFileSync((await written(bench)).file, 'utf8');
      expect(target.match(/(?<=(?:\/\/|#) )[\w ]+/g)?.sort()).toEqual(['about s', 'beside s', 'pinned', 'the package']);
      expect(target).toMatch(/about s\s+(?:"s"|\[mcp_servers\.s\])/);
    }
    await bench.undo();
    expect(scratch.snapshot()).toEqual(before);

    await bench.apply([change]);
    fs.appendFileSync(path.join(scratch.root, file), eol);
    await bench.undo();
    expect(scratch.read(file)).toBe(text + eol);
  });
});

test('a comment is not taken into a file of a client that may reject it', async () => {
  scratch.write('project/.cursor/mcp.json', jsonc('mcpServers', PLAIN));
  const bench = await new Workbench(scratch, 'cursor').trusting();
  const { notes } = await bench.apply([await bench.draftMove('s', 'user')]);
  expect(JSON.parse(scratch.read('home/.cursor/mcp.json') ?? '').mcpServers.s.args).toEqual(['pkg', '--flag']);
  expect(notes.join()).toContain('without any comments');
});

test("Slim keeps the comments of a remote entry's other keys", async () => {
  const file = 'home/.config/opencode/opencode.json';
  const text =
    '{"mcp": {"s": {\n  "type": "remote",\n  "url": "http://127.0.0.1:9/mcp", // there\n  // slow\n  "timeout": 9000\n}}}';
  scratch.write(file, text);
  const bench = new Workbench(scratch, 'opencode-1');
  await bench.apply([slim('trim')]);
  expect(scratch.read(file)).toMatch(/"serve".*\],\n {2}\/\/ slow\n {2}"timeout": 9000/s);
  await bench.apply([slim('off')]);
  expect(scratch.read(file)).toBe(text);
});

describe("an untrusted project's server", () => {
  const marker = () => path.join(scratch.root, 'started');
  const open = () =>
    withServer('claude-code', 'project', {
      ...stdio(['-e', 'require("fs").writeFileSync(process.argv[1], "")', marker()]),
      command: process.execPath,
    });

  test('is started by no draft until it is trusted', async () => {
    const bench = await open();
    const session = createSession(scratch.environment, PROGRAMS['claude-code'], () => {});
    const connect = (...changes: Change[]) =>
      session.connectDraft({ draft: { changes, scope: 'local', consents: [] } });
    const withVariable = (shown: ServerSpec) => ({ ...(shown as Stdio), env: [['MODE', 'x']] as Pair[] });
    await connect(await bench.draftEdit('s', withVariable));
    await connect(await bench.draftEdit('s', withVariable), slim('trim'));
    await connect(await bench.draftEdit('s', withVariable, 'local'));
    await connect(await bench.draftMove('s', 'user'), slim('trim'));
    const { refusals } = await connect(await bench.draftMove('s', 'user'));
    expect(fs.existsSync(marker())).toBe(false);
    await session.trust({ fingerprints: refusals.flatMap(({ asks }) => asks?.untrusted?.fingerprint ?? []) });
    await connect(await bench.draftMove('s', 'user'));
    expect(fs.existsSync(marker())).toBe(true);
    await session.close();
  });

  test('stays untrusted behind Slim, and is copied to another client only once trusted', async () => {
    const bench = await open();
    await bench.apply([slim('trim')]);
    expect((await bench.inventory()).servers).toMatchObject([{ state: 'untrusted', slim: { mode: 'trim' } }]);
    const other = new Workbench(scratch, 'opencode-2');
    const from = { client: 'claude-code', version: PROGRAMS['claude-code'].clientVersion };
    const copy: Change = { kind: 'entry', action: 'copy', name: 's', scope: 'project', from, off: [] };
    expect((await refusal(other, copy))?.asks?.source.file).toBe(path.join(scratch.project, '.mcp.json'));
    await bench.trusting();
    expect((await refusal(other, { ...copy, scope: 'user' }))?.message).toContain('would start unasked');
    expect((await other.apply([copy])).refusals).toEqual([]);
  });
});
