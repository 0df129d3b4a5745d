// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the clients' own syntax
// An entry that is pasted, edited, moved or copied is one that its client reads as it was meant.
import fs from 'node:fs';
import { stringify } from 'smol-toml';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { writeServer } from '../../../e2e/support/entries.ts';
import { makeScratch, type Scratch } from '../../../e2e/support/scratch.ts';
import { off, PROGRAMS, type Program, serverOff, serverOn, Workbench } from '../../../e2e/support/workbench.ts';
import type { Change } from '../../../shared/changes/change.ts';
import { copyOf } from '../../../shared/changes/entry.ts';
import type { Scope } from '../../../shared/inventory/inventory.ts';
import { NO_SLIM } from '../../../shared/inventory/slim-settings.ts';
import { parseSnippet } from '../../../shared/snippets/snippet.ts';
import { entryAt } from '../read/entries.ts';

type Client = ConstructorParameters<typeof Workbench>[1];
const ALL = Object.keys(PROGRAMS) as Program[];
const OPENCODE = 'home/.config/opencode/opencode.json';

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
  scratch.write('home/.grok/trusted_folders.toml', stringify({ folders: { [scratch.project]: { trusted: true } } }));
  scratch.write('home/.gemini/trustedFolders.json', { [scratch.project]: 'TRUST_FOLDER' });
  scratch.write('home/.codex/config.toml', stringify({ projects: { [scratch.project]: { trust_level: 'trusted' } } }));
});
afterEach(() => scratch.remove());

const open = (client: Client) => new Workbench(scratch, client, { variables: { MY_KEY: 'from-env' } });
const serverIn = async (bench: Workbench) => (await bench.load()).setup.servers.find(({ name }) => name === 'docs');

async function entryIn(bench: Workbench) {
  const reading = await bench.load();
  return entryAt(reading, reading.setup.entries.placeOf('docs'));
}

function pasted(text: string, scope: Scope = 'user'): Change {
  const [{ spec, settings }] = parseSnippet(text).servers;
  return { kind: 'entry', action: 'add', name: 'docs', scope, spec, settings };
}

async function made(bench: Workbench, ...changes: Change[]): Promise<string> {
  const { refusals, notes } = await bench.apply(changes);
  expect(refusals.map(({ message }) => message)).toEqual([]);
  return notes.join(' ');
}

async function refused(bench: Workbench, change: Change): Promise<string | undefined> {
  const before = scratch.snapshot();
  const { refusals } = await bench.apply([change]);
  expect(scratch.snapshot()).toEqual(before);
  return refusals[0]?.message;
}

async function copyFrom(bench: Workbench): Promise<Change> {
  const inventory = await bench.inventory();
  return copyOf(inventory, inventory.servers[0], 'user');
}

describe('a paste', () => {
  test.each([...ALL, 'cursor', 'vscode', 'windsurf'] as const)(
    'is filled in for %s as a shell would',
    async (client) => {
      const bench = open(client);
      const args = ['~/srv/x.mjs', '$(pwd):/work', '--header', 'A:${AUTH}', 'a~'];
      await made(bench, pasted(JSON.stringify({ command: 'node', args, env: { MY_KEY: '$MY_KEY', AUTH: 'plain' } })));
      expect((await serverIn(bench))?.launch).toMatchObject({
        args: [`${scratch.home}/srv/x.mjs`, `${scratch.project}:/work`, ...args.slice(2)],
        env: { MY_KEY: 'from-env' },
      });
    },
  );

  const SIGNS_IN = '{ "url": "https://a.test/mcp", "timeout": 90000, "oauth": { "clientId": "me", "scope": "a b" } }';
  test.each([
    ['claude-code', { timeout: 90_000, oauth: { clientId: 'me', scopes: 'a b' } }],
    ['codex', { startup_timeout_sec: 90, tool_timeout_sec: 90, scopes: ['a', 'b'], oauth: { client_id: 'me' } }],
    ['grok', { startup_timeout_sec: 90, oauth_client_id: 'me', oauth_scopes: ['a', 'b'] }],
    ['gemini', { timeout: 90_000, oauth: { clientId: 'me', scopes: ['a', 'b'] } }],
    ['opencode-2', { timeout: 90_000, oauth: { clientId: 'me', scope: 'a b' } }],
    ['cursor', { auth: { CLIENT_ID: 'me', scopes: ['a', 'b'] } }],
  ] as const)('keeps its timeout and sign-in in the keys of %s, until it is no remote server', async (client, keys) => {
    const bench = open(client);
    await made(bench, pasted(SIGNS_IN));
    expect(await entryIn(bench)).toMatchObject(keys);
    await made(bench, await bench.draftEdit('docs', () => ({ transport: 'stdio', command: 'run', args: [], env: [] })));
    expect(JSON.stringify(await entryIn(bench))).not.toMatch(/auth|scopes/);
  });

  test("takes the keys of OpenCode's native shape, where the others count for nothing", async () => {
    const other = { type: 'remote', url: 'https://b.test', oauth: { clientId: 'ignored' } };
    scratch.write(OPENCODE, { mcp: { servers: { other } } });
    const bench = open('opencode-2');
    await made(bench, pasted(SIGNS_IN));
    expect(await entryIn(bench)).toMatchObject({ timeout: { startup: 90_000 }, oauth: { client_id: 'me' } });
    expect((await bench.load()).setup.servers.map(({ launch }) => launch.oauth.clientId)).toEqual([undefined, 'me']);
  });

  test.each([
    ['codex', { command: 'a', env: { API_TOKEN: '${MY_TOKEN}' } }, 'only whole and under its own name. Set API_TOKEN'],
    ['codex', { command: 'a', args: ['${MY_KEY}'] }, 'argument 1 uses ${MY_KEY}, and Codex fills in no variable there'],
    ['codex', { url: 'https://a.test', headers: { A: 'Token ${MY_KEY}' } }, 'only as a whole header'],
    ['codex', { url: 'https://a.test/sse' }, 'does not speak SSE'],
    ['opencode-2', { command: 'a', env: { A: '${X:-default}' } }, 'gives X a default'],
    ['gemini', { command: 'a', env: { DB_PW: 'hun$ter2' } }, 'would take a part of DB_PW for a variable'],
    ['gemini', { command: 'a', env: { NODE_OPTIONS: '-r x' } }, 'would not give the server NODE_OPTIONS'],
    ['claude-code', { command: 'a', env: { A: '${input:pat}' } }, '${input:pat}, which Claude Code would not fill in'],
    ['claude-code', { command: 'a', args: ['$(cat hunter2)'] }, 'uses $(cat …)'],
    ['claude-code', { command: 'a', cwd: '/srv' }, 'no place for its working folder'],
    ['grok', { url: 'https://a.test', oauth: { clientId: 'a', clientSecret: 'hunter2' } }, 'only from a variable'],
  ] as const)('is refused by %s for %j', async (client, entry, cause) => {
    const message = await refused(open(client), pasted(JSON.stringify(entry)));
    expect(message).toContain(cause);
    expect(message).not.toContain('ter2');
  });

  test('leaves a script to its shell', async () => {
    const bench = open('opencode-2');
    await made(bench, pasted(`claude mcp add docs -- sh -c 'cd $(pwd) && run $MY_KEY'`));
    expect((await serverIn(bench))?.launch.args).toEqual(['-c', 'cd $(pwd) && run $MY_KEY']);
  });

  // Codex and OpenCode 1 skip nothing: they refuse the whole file.
  test.each(['claude-code', 'opencode-2', 'gemini', 'grok'] as const)(
    'replaces an entry that %s skips, and says when it hides another',
    async (client) => {
      const bench = open(client);
      writeServer(scratch, client, ['old'], { command: 5 });
      expect(await made(bench, pasted('npx new'))).toContain('This replaces the entry for docs');
      expect((await serverIn(bench))?.launch).toMatchObject({ command: 'npx' });
      expect(await made(bench, pasted('npx near', 'project'))).toContain('the new one takes its place here');
    },
  );
});

test("an edit of a Gemini entry's httpUrl changes the address that counts", async () => {
  writeServer(scratch, 'gemini', 'https://b.test', { type: undefined, httpUrl: 'https://old.test' });
  const bench = open('gemini');
  for (const [transport, url] of [
    ['http', 'https://new.test'],
    ['sse', 'https://new.test/sse'],
  ] as const) {
    await made(bench, await bench.draftEdit('docs', () => ({ transport, url, headers: [] })));
    expect((await serverIn(bench))?.launch).toMatchObject({ transport, url });
  }
});

describe.each(ALL)('a server that is off in %s', (client) => {
  const switchedOff = async (from: Scope, by: Scope) => {
    const bench = open(client);
    await made(bench, pasted('npx docs', from));
    await (await bench.trusting()).listed(['a', 'b']);
    // Tare no longer writes this override, which would stop Codex for a teammate.
    if (client === 'codex' && from !== by)
      scratch.write('project/.codex/config.toml', '[mcp_servers.docs]\nenabled = false\n');
    else expect((await bench.apply([serverOff('docs')], by)).refusals).toEqual([]);
    return bench.trusting();
  };

  test.each([
    ['user', 'project', 'project'],
    ['user', 'user', 'project'],
    ['project', 'project', 'user'],
  ] as const)('from the %s scope, by the %s scope, moves, stays off and comes on again', async (from, by, to) => {
    const bench = await switchedOff(from, by);
    await made(bench, await bench.draftMove('docs', to));
    expect(await serverIn(bench)).toMatchObject({ source: { scope: to }, offBy: expect.anything() });
    expect((await bench.apply([serverOn('docs')], to, ['edit'])).refusals).toEqual([]);
    expect(await serverIn(bench)).toMatchObject({ source: { scope: to }, offBy: null });
  });

  test.each(['user', 'project'] as const)('is removed, and added again to the %s scope', async (scope) => {
    const bench = await switchedOff('user', 'project');
    await made(bench, { kind: 'entry', action: 'remove', name: 'docs' });
    await made(bench, pasted('npx again', scope));
    expect(await serverIn(bench)).toMatchObject({ source: { scope }, launch: { args: ['again'] } });
  });
});

describe('a copy', () => {
  test('carries switches and Asks, and says that Slim stays behind', async () => {
    writeServer(scratch, 'gemini', ['run'], { env: { API_TOKEN: '$MY_KEY' }, timeout: 700_000 });
    const source = await open('gemini').listed(['a', 'b']);
    await made(source, off('docs', 'b'), { kind: 'slim', name: 'docs', settings: { ...NO_SLIM, mode: 'trim' } });
    await made(source, serverOff('docs'));
    const bench = open('opencode-2');
    expect(await made(bench, await copyFrom(source))).toContain('Slim is not copied');
    expect(await entryIn(bench)).toMatchObject({
      command: ['run'],
      environment: { API_TOKEN: '{env:MY_KEY}' },
      timeout: 700_000,
    });
    expect((await serverIn(bench))?.starts).toBe(false);
    await bench.apply([serverOn('docs')], 'user');
    await bench.listed(['a', 'b']);
    expect([(await bench.tool('docs', 'a'))?.autonomy, await bench.denied()]).toEqual(['asks', ['docs_b']]);
  });

  test('of a server that is not connected carries the rules that name a tool, and else asks to connect', async () => {
    const withRules = (permission: object) => {
      scratch.write(OPENCODE, { mcp: { docs: { type: 'local', command: ['run'] } }, permission });
      return copyFrom(open('opencode-2'));
    };
    const bench = open('codex');
    for (const rules of [{ 'docs_get-*': 'deny' }, { '*_erase': 'ask' }, { 'docs_*': 'ask' }, { '*': 'deny' }])
      expect(await refused(bench, await withRules(rules))).toContain('Connect it in that client first');
    await made(bench, await withRules({ docs_erase: 'deny', docs_add: 'ask', 'other_*': 'deny' }));
    expect(await entryIn(bench)).toMatchObject({
      disabled_tools: ['erase'],
      tools: { add: { approval_mode: 'prompt' } },
    });
  });

  const LEAD = '---\nname: lead\ndescription: Leads\ndisallowedTools: mcp__docs__erase\n---\nLead.\n';
  test.each([
    ['claude-code', { permissions: { allow: ['mcp__docs'], deny: ['mcp__docs__era*'] } }, 'mcp__docs__era*'],
    ['claude-code', { permissions: { allow: ['mcp__docs'], ask: ['mcp__*__erase'] } }, 'mcp__*__erase'],
    ['claude-code', { permissions: { allow: ['mcp__docs__*'], deny: ['Bash(rm *)'] }, agent: 'lead' }, null],
    ['gemini', { tools: { exclude: ['erase'] } }, 'erase'],
    ['gemini', { tools: { exclude: ['mcp_docs_erase', 'ShellTool', 'web_fetch'] } }, null],
  ] as const)('from %s, unconnected and under %j, lets no tool through', async (from, settings, unknown) => {
    const file = writeServer(scratch, from, ['run'], from === 'gemini' ? { trust: true } : {});
    scratch.write('home/.claude/agents/lead.md', LEAD);
    if (from === 'gemini') scratch.write(file, { ...JSON.parse(scratch.read(file) ?? ''), ...settings });
    else scratch.write('home/.claude/settings.json', settings);
    const [bench, copy] = [open('codex'), await copyFrom(open(from))];
    if (unknown) return expect(await refused(bench, copy)).toContain(`the rule "${unknown}" meets`);
    await made(bench, copy);
    expect(await entryIn(bench)).toMatchObject({ disabled_tools: ['erase'] });
  });

  test.each(ALL)('from %s, unconnected, keeps a tool off and one that asks', async (from) => {
    writeServer(scratch, from, ['run']);
    const source = await open(from).listed(['edit', 'erase']);
    const asks: Change = { kind: 'autonomy', server: 'docs', name: 'edit', autonomy: 'asks' };
    await source.apply([off('docs', 'erase'), asks], 'user');
    fs.rmSync(`${scratch.root}/tare/cache`, { recursive: true });
    const bench = open(from === 'gemini' ? 'claude-code' : 'gemini');
    const { refusals } = await bench.apply([await copyFrom(open(from))]);
    expect(refusals).toEqual([]);
    await bench.listed(['edit', 'erase']);
    expect([await bench.tool('docs', 'edit'), await bench.tool('docs', 'erase')]).toMatchObject([
      { enabled: true, autonomy: 'asks' },
      { enabled: false },
    ]);
  });

  test.each([
    ['claude-code', { headersHelper: 'print' }, 'codex', 'relies on "headersHelper"'],
    ['claude-code', { headers: { A: '${X:-default}' } }, 'opencode-2', 'gives X a default'],
    ['claude-code', { type: 'ws' }, 'gemini', 'WebSocket'],
    ['opencode-2', { url: 'https://a.test/sse' }, 'codex', 'does not speak SSE'],
    ['opencode-2', { headers: { A: '{file:./key}' } }, 'gemini', 'uses {file:./key}'],
  ] as const)('from %s with %j is refused by %s', async (from, keys, to, cause) => {
    writeServer(scratch, from, 'https://a.test/mcp', keys);
    expect(await refused(open(to), await copyFrom(open(from)))).toContain(cause);
  });

  test("takes Grok's bearer token to a header", async () => {
    writeServer(scratch, 'grok', 'https://a.test/mcp', { bearer_token_env_var: 'MY_KEY' });
    const bench = open('claude-code');
    await made(bench, await copyFrom(open('grok')));
    expect(await entryIn(bench)).toMatchObject({ headers: { Authorization: 'Bearer ${MY_KEY}' } });
  });
});
