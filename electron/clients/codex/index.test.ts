import path from 'node:path';
import { parse } from 'smol-toml';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { makeScratch, type Scratch } from '../../../e2e/support/scratch.ts';
import { off, on, PROGRAMS, plainTool, serverOff, serverOn, Workbench } from '../../../e2e/support/workbench.ts';
import { ConfigFiles } from '../../files/config-files.ts';
import { siteIn } from '../kit/config/starting.ts';
import { read } from './setup.ts';

const USER = 'home/.codex/config.toml';
const PROJECT = 'project/.codex/config.toml';
const NOTES = '# My servers\n[mcp_servers.notes] # for work\ncommand = "notes"\n';

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
});
afterEach(() => scratch.remove());

const trust = () => `\n[projects.${JSON.stringify(scratch.project)}]\ntrust_level = "trusted"\n`;
const notesIn = (file) => parse(scratch.read(file) ?? '').mcp_servers?.notes;

async function benchWith(user, project?, options = {}) {
  scratch.write(USER, user);
  if (project !== undefined) scratch.write(PROJECT, project);
  return new Workbench(scratch, 'codex', options).listed(['a', 'b', 'c']);
}

describe('reading', () => {
  test("a project's keys merge into the user's entry, and its lists replace the user's", async () => {
    const user = `${NOTES}disabled_tools = ["a"]\nenabled = false\nenv = { A = "1" }\n${trust()}`;
    const bench = await benchWith(user, '[mcp_servers.notes]\nenabled = true\ndisabled_tools = ["b"]\nenv.B = "2"\n');
    const [server] = (await bench.load()).setup.servers;
    expect(server).toMatchObject({ starts: true, source: { scope: 'user' }, launch: { env: { A: '1', B: '2' } } });
    expect(server?.fromProject).toContain('env = {"A":"1","B":"2"}');
    expect((await bench.load()).setup.verdict({ server: 'notes', name: 'a' }).offBy).toBeNull();
    expect((await bench.load()).setup.verdict({ server: 'notes', name: 'b' }).offBy?.scope).toBe('project');
  });

  test.each([
    ['linux', 'codex', ['mcp__notes__a']],
    ['win32', 'OpenAI/Codex', []],
  ] as const)('on %s, a managed_config.toml in %s switches off %j', (platform, folder, denied) => {
    scratch.write(USER, NOTES);
    scratch.write(`system/${folder}/managed_config.toml`, '[mcp_servers.notes]\ndisabled_tools = ["a"]\n');
    // Paths that both systems take for absolute, whichever runs the test.
    class EitherSlash extends ConfigFiles {
      override json(file: string) {
        return super.json(path.join(scratch.root, file.replace(/^.*@/, '').replaceAll('\\', '/')));
      }
    }
    const site = siteIn(
      { ...scratch.environment, platform, home: '/@/home', systemDir: '/@/system' },
      '/@/project',
      new EitherSlash(),
    );
    const setup = read(site, PROGRAMS.codex.clientVersion);
    const tool = { server: 'notes', name: 'a' };
    expect(setup.servers).toHaveLength(1);
    expect(setup.verdict(tool).offBy ? [setup.wireName(tool)] : []).toEqual(denied);
  });

  test('the deny list beats the allow list, and neither has wildcards', async () => {
    const bench = await benchWith(`${NOTES}enabled_tools = ["a", "b", "c*"]\ndisabled_tools = ["b", "*"]\n`);
    expect(await bench.denied()).toEqual(['mcp__notes__b', 'mcp__notes__c']);
  });

  test('an untrusted folder gets a notice, counts no servers and has no project scope', async () => {
    const parent = `[projects.${JSON.stringify(scratch.root)}]\ntrust_level = "trusted"\n`;
    const { servers, scopes, problems } = await (await benchWith(parent, NOTES)).inventory();
    expect(servers).toEqual([]);
    expect(scopes.map(({ scope }) => scope)).toEqual(['user']);
    expect(problems).toMatchObject([{ kind: 'notice', message: expect.stringContaining('does not trust') }]);
  });

  test('project files count from the root down, and CODEX_HOME moves the user file', async () => {
    scratch.write('elsewhere/config.toml', `model = "gpt-5.5"\n${trust()}`);
    scratch.write('project/inner/.codex/config.toml', '[mcp_servers.notes]\ncommand = "nearer"\n');
    const variables = { CODEX_HOME: `${scratch.root}/elsewhere` };
    const bench = await benchWith('', NOTES, { variables, project: path.join(scratch.project, 'inner') });
    expect(await bench.inventory()).toMatchObject({
      model: { id: 'gpt-5.5', window: 272_000 },
      servers: [{ command: 'nearer', shadows: [{ file: path.join(scratch.root, PROJECT) }] }],
    });
  });

  test.each([
    ['[mcp_servers.notes]\nenabled = false\n', 'no "command" or "url"'],
    [`${NOTES}url = "http://localhost"\n`, '"url" does not go with "command"'],
    [`${NOTES}env = { PORT = 1 }\n`, '"env" has to be a table of strings'],
    ['[[[', 'does not parse'],
  ])('%j stops Codex', async (text, cause) => {
    const { problems } = await (await benchWith(text)).inventory();
    expect(problems).toMatchObject([{ kind: 'broken', message: expect.stringContaining(cause) }]);
    expect(problems[0]?.message).toContain('Codex will not start');
  });

  test('headers come from the variables that an entry names, and stay secret', async () => {
    const entry =
      '[mcp_servers.far]\nurl = "http://localhost"\nbearer_token_env_var = "FAR_TOKEN"\nenv_http_headers = { X = "UNSET" }\n';
    const bench = await benchWith(entry, undefined, { variables: { FAR_TOKEN: 'sk-0123456789abcdef' } });
    const { setup, inventory } = await bench.load();
    expect(setup.servers[0]?.launch).toMatchObject({ headers: { Authorization: 'Bearer sk-0123456789abcdef' } });
    expect(inventory.servers[0]?.warnings).toEqual([expect.stringContaining('UNSET')]);
    expect(JSON.stringify(inventory)).not.toContain('0123456789');
  });

  test.each([
    ['gpt-6.3-astra', '["direct"]', { deferred: { tokens: 0 }, line: expect.stringContaining('declare const') }],
    ['gpt-6.3-astra', '["code_mode"]', { line: null, json: expect.stringContaining('"type":"function"') }],
    ['openai/gpt-5.5', '[]', { line: expect.stringContaining('"defer_loading":true') }],
    ['local', '["direct"]', { dropped: expect.stringContaining('omit_tools_from') }],
  ])('%s with omit_tools_from = %s', async (model, omitted, priced) => {
    const bench = await benchWith(`model = "${model}"\n${NOTES}omit_tools_from = ${omitted}\n`);
    expect((await bench.load()).details.get('["notes","a"]')).toMatchObject(priced);
  });
});

test('one malformed tool drops all of its server, though it is off', async () => {
  const bench = await benchWith(`${NOTES}disabled_tools = ["b"]\n`);
  await bench.listed(['a', { name: 'b' }]);
  expect((await bench.tool('notes', 'a'))?.dropped).toMatch(/whole list because of b: it has no input schema/);
});

describe('switching', () => {
  const forms = {
    commented: (text) => text,
    CRLF: (text) => text.replaceAll('\n', '\r\n'),
    BOM: (text) => `\uFEFF${text}`,
  };
  const cases = Object.entries(forms).flatMap(([form, spell]) =>
    (['user', 'project'] as const).flatMap((scope) =>
      ['', 'disabled_tools = [\n  "a", # too slow\n]\n'].map((list) => ({ form, spell, scope, list })),
    ),
  );

  test.each(cases)('off then on, and undo, give back a $form file in $scope scope ($list)', async (given) => {
    const entry = given.spell(NOTES + given.list + (given.scope === 'user' ? trust() : ''));
    const bench = await (given.scope === 'user' ? benchWith(entry) : benchWith(trust(), entry));
    const [before, denied] = [scratch.snapshot(), await bench.denied()];
    await bench.apply([off('notes', 'b'), off(null, 'view_image')], given.scope, ['override']);
    await bench.apply([off('notes', 'c'), serverOff('notes')], given.scope);
    expect(await bench.denied()).toEqual([...denied, 'mcp__notes__b', 'mcp__notes__c']);
    await bench.apply([on('notes', 'b'), serverOn('notes')], given.scope);
    await bench.apply([on('notes', 'c'), on(null, 'view_image')], given.scope);
    expect(scratch.snapshot()).toEqual(before);

    await bench.apply([off('notes', 'b'), off('notes', 'c'), serverOff('notes')], given.scope, ['override']);
    expect(scratch.snapshot()).not.toEqual(before);
    await bench.undo();
    expect(scratch.snapshot()).toEqual(before);
  });

  test("a switch on the user's own server never goes to the team's file, which would stop a teammate's Codex", async () => {
    const bench = await benchWith(NOTES + trust());
    const { refusals } = await bench.apply([off('notes', 'b')], 'project');
    expect(refusals).toMatchObject([{ message: expect.stringMatching(/for a teammate.*Use the user scope/) }]);
    const review = await bench.apply([off('notes', 'b'), off(null, 'view_image')]);
    expect(review.notes[0]).toMatch(/^The change to b goes to the user scope, and so holds in all your projects/);
    expect([notesIn(USER).disabled_tools, notesIn(PROJECT)]).toEqual([['b'], undefined]);
    expect(scratch.read(PROJECT)).toContain('view_image');
  });

  test("the user's list is not carried into the team's file", async () => {
    const bench = await benchWith(`${NOTES}disabled_tools = ["a"]\n${trust()}`, NOTES);
    const { refusals } = await bench.apply([off('notes', 'b')], 'project');
    expect(refusals).toMatchObject([{ message: expect.stringContaining('your own rules for mcp__notes__a') }]);
    expect((await bench.apply([off('notes', 'b')])).scope).toBe('user');
    expect([notesIn(USER).disabled_tools, scratch.read(PROJECT)]).toEqual([['a', 'b'], NOTES]);
  });

  test('a tool that is off for the user can be on in a project that defines its server', async () => {
    const bench = await benchWith(`${NOTES}disabled_tools = ["a"]\n${trust()}`, NOTES);
    await bench.apply([on('notes', 'a')], 'project', ['override']);
    expect(notesIn(PROJECT)).toEqual({ command: 'notes', disabled_tools: [] });
  });

  test("a switch for the user reaches past the project's list only with consent", async () => {
    const bench = await benchWith(NOTES + trust(), '[mcp_servers.notes]\ndisabled_tools = ["a"]\n');
    const { refusals } = await bench.apply([off('notes', 'b')], 'user');
    expect(refusals).toMatchObject([{ rule: { scope: 'project' }, offers: [{ consents: ['edit'] }] }]);
    await bench.apply([off('notes', 'b')], 'user', ['edit']);
    expect([USER, PROJECT].map((file) => notesIn(file).disabled_tools)).toEqual([['b'], ['a', 'b']]);
  });

  test("a project's own server is never overridden in the user's file, which would stop Codex elsewhere", async () => {
    const bench = await benchWith(trust(), NOTES);
    const { refusals } = await bench.apply([serverOff('notes')], 'user');
    expect(refusals).toMatchObject([{ offers: [{ consents: ['edit'] }] }]);
    await bench.apply([serverOff('notes')], 'user', ['edit']);
    expect(scratch.read(USER)).toBe(trust());
    expect(notesIn(PROJECT).enabled).toBe(false);
  });

  test('an allow list keeps new tools off, and what it left out stays off without it', async () => {
    const bench = await benchWith(NOTES);
    await bench.apply([{ kind: 'new-tools', name: 'notes', enabled: false }]);
    await bench.listed(['a', 'b', 'c', 'd']);
    expect(await bench.denied()).toEqual(['mcp__notes__d']);
    await bench.apply([{ kind: 'new-tools', name: 'notes', enabled: true }]);
    expect(notesIn(USER)).toEqual({ command: 'notes', disabled_tools: ['d'] });
  });

  test('with no rule a read-only tool runs and any other asks, until a rule says otherwise', async () => {
    const bench = await benchWith(NOTES);
    await bench.listed([{ ...plainTool('a'), annotations: { readOnlyHint: true } }, 'b']);
    const autonomies = async () => [
      (await bench.tool('notes', 'a'))?.autonomy,
      (await bench.tool('notes', 'b'))?.autonomy,
    ];
    expect(await autonomies()).toEqual(['runs', 'asks']);
    const to = (name, autonomy) => ({ kind: 'autonomy', server: 'notes', name, autonomy }) as const;
    await bench.apply([to('a', 'asks'), to('b', 'runs')], 'user', ['loosen']);
    expect(await autonomies()).toEqual(['asks', 'runs']);
  });
});

describe('entries', () => {
  test("a variable goes into Codex's own keys", async () => {
    const bench = await benchWith('');
    const headers: [string, string][] = [
      ['Authorization', `Bearer \${TOKEN}`],
      ['X-Team', '{env:TEAM}'],
    ];
    const spec = { transport: 'http', url: 'https://localhost/mcp', headers } as const;
    await bench.apply([{ kind: 'entry', action: 'add', name: 'notes', scope: 'user', spec }]);
    expect(notesIn(USER)).toEqual({
      url: spec.url,
      bearer_token_env_var: 'TOKEN',
      env_http_headers: { 'X-Team': 'TEAM' },
    });
  });

  test("removing a server takes the project's override along, which would stop Codex", async () => {
    const bench = await benchWith(NOTES + trust(), '[mcp_servers.notes]\nenabled = false\n');
    await bench.apply([{ kind: 'entry', action: 'remove', name: 'notes' }]);
    expect(await bench.inventory()).toMatchObject({ servers: [], problems: [] });
  });
});
