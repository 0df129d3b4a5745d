import { describe, expect, onTestFinished, test } from 'vitest';
import { newPerson, pull, TOOLS, trackedFiles } from '../support/people.ts';
import { tare } from '../support/scratch.ts';
import { flagsFor, on, type Program } from '../support/workbench.ts';

const OPENCODE = 'home/.config/opencode/opencode.json';
const MEMORY = { mcp: { memory: { type: 'local', command: ['memory'] } } };
const HEX = '9f8e7d6c5b4a39281706f5e4d3c2b1a098765432';

function person(program: Program, files: Record<string, object | string> = {}) {
  const someone = newPerson(program);
  onTestFinished(someone.scratch.remove);
  for (const [file, contents] of Object.entries(files)) someone.scratch.write(file, contents);
  return someone;
}

const moveToProject = (name: string) =>
  ({ kind: 'entry', action: 'change', name, was: 'user', scope: 'project', fields: [] }) as const;
const messageOf = ({ refusals }) => refusals.map(({ message }) => message).join('\n');

describe.each(['opencode-1', 'opencode-2'] as const)('%s', (program) => {
  const shell = (autonomy) =>
    ({ kind: 'autonomy', server: null, name: program === 'opencode-1' ? 'bash' : 'shell', autonomy }) as const;

  test.each([
    ['asks', 'allow'],
    ['runs', 'ask'],
  ])("setting bash to %s keeps my patterns out of the team's file", async (autonomy, now) => {
    const bash = { '*': now, 'git push *': 'allow', 'curl -H "Authorization: Bearer abc123def456" *': 'allow' };
    const me = person(program, { [OPENCODE]: { permission: { bash } } });
    const review = await me.bench.apply([shell(autonomy)], undefined, ['loosen']);
    expect(review).toMatchObject({ refusals: [], scope: 'project' });
    expect(JSON.stringify(trackedFiles(me))).not.toMatch(/git push|curl/);
    expect(await me.bench.tool(null, shell(autonomy).name)).toMatchObject({ autonomy });
  });

  test("my deny of single commands outlasts a change that the team's file cannot hold", async () => {
    const me = person(program, { [OPENCODE]: { permission: { bash: { 'rm *': 'deny' } } } });
    expect(messageOf(await me.bench.apply([shell('asks')], 'project'))).toMatch(/"rm \*".*Use the user scope/);
    expect(await me.bench.apply([shell('asks')])).toMatchObject({ refusals: [], scope: 'user' });
    expect(trackedFiles(me)).toEqual({});
    expect((await me.bench.load()).setup.verdict(shell('asks')).byArgument?.get('rm *')).toBe('refused');
  });

  test.each([undefined, 'project'] as const)('with new tools off in scope %s, a teammate still asks', async (scope) => {
    const me = person(program, { 'project/opencode.json': MEMORY });
    const teammate = person(program, { [OPENCODE]: { permission: { 'memory_*': 'ask' } } });
    await me.bench.listed(TOOLS);
    expect(messageOf(await me.bench.apply([{ kind: 'new-tools', name: 'memory', enabled: false }], scope))).toBe('');
    pull(teammate, me);
    expect(await (await teammate.bench.listed(TOOLS)).tool('memory', 'erase')).toMatchObject({ autonomy: 'asks' });
    await me.bench.listed([...TOOLS, 'fresh']);
    const held = scope ? { arrived: ['fresh'] } : { arrived: [] };
    expect((await me.bench.inventory()).servers).toMatchObject([{ newTools: 'off', ...held }]);
    expect(await me.bench.denied()).toEqual(scope ? [] : ['memory_fresh']);
  });

  test("a tool that comes back under the team's wildcard still asks for a teammate", async () => {
    const me = person(program, { 'project/opencode.json': { ...MEMORY, permission: { 'memory_*': 'deny' } } });
    const teammate = person(program, { [OPENCODE]: { permission: { '*': 'ask' } } });
    await (await me.bench.listed(TOOLS)).apply([on('memory', 'erase')]);
    pull(teammate, me);
    expect(await (await teammate.bench.listed(TOOLS)).tool('memory', 'erase')).toMatchObject({
      enabled: true,
      autonomy: 'asks',
    });
  });
});

test("an entry that reads a file of mine would stop a teammate's OpenCode 1, and stays mine", async () => {
  const entry = { type: 'local', command: ['s'], environment: { KEY: '{file:~/key}' } };
  const me = person('opencode-1', { [OPENCODE]: { mcp: { s: entry } }, 'home/key': 'x' });
  expect(messageOf(await me.bench.apply([moveToProject('s')]))).toMatch(
    /for a teammate.*names a file that is not there/,
  );
});

test('Gemini CLI: my trust in a server does not become the trust of the team', async () => {
  const me = person('gemini', { 'home/.gemini/settings.json': { mcpServers: { s: { command: 's', trust: true } } } });
  expect(messageOf(await me.bench.apply([moveToProject('s')]))).toMatch(/For a teammate.*take away the question/);
});

test("Gemini CLI: a list of tools that ask would replace a teammate's, so it goes to my own file", async () => {
  const me = person('gemini');
  const review = await me.bench.apply([{ kind: 'autonomy', server: null, name: 'read_file', autonomy: 'asks' }]);
  expect([review.scope, trackedFiles(me)]).toEqual(['user', {}]);
  expect(await me.bench.tool(null, 'read_file')).toMatchObject({ autonomy: 'asks' });
});

test.each([
  [{ type: 'http', url: 'https://x.test/s/NjQ4ZTk1ZjMtYTJiNy00YzFkLThlOWYtMDFhMmIzYzRkNWU2/mcp' }, true],
  [{ type: 'http', url: 'https://x.test/3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5c/mcp' }, true],
  [{ command: 's', args: [HEX.slice(8)] }, true],
  [{ command: 's', env: { SLACK_WEBHOOK_URL: 'https://chat.test/in/abc' } }, true],
  [{ command: 's', keyThatTareDoesNotKnow: { password: 'hunter' } }, true],
  [{ command: 's', env: { AUTH_MODE: 'oauth' } }, false],
  [{ command: 'uvx', args: ['--from', `git+https://x.test/a/b@${HEX}`, 's'] }, false],
])('moving %j to the project is refused, and masked: %s', async (entry, isSecret) => {
  const me = person('claude-code', { 'home/.claude.json': { mcpServers: { s: entry } } });
  const review = await me.bench.apply([moveToProject('s')]);
  expect(/looks secret, and .*\.mcp\.json reaches your team/.test(messageOf(review))).toBe(isSecret);
  expect(JSON.stringify(review.files).includes('••••')).toBe(isSecret);
  expect('.mcp.json' in trackedFiles(me)).toBe(!isSecret);
});

test('a key stays masked in a change and its undoing, however far its flag stands from it', async () => {
  const args = `"--api-key",${'\n// rotated each month'.repeat(6)}\n"open-sesame", "--header", "X-API-Key: second-word"`;
  const me = person('opencode-1', { [OPENCODE]: `{"mcp": {"s": {"type": "local", "command": ["s", ${args}]\n}}}` });
  for (const command of [['off', 's', '--scope=user'], ['undo']]) {
    const { status, stdout } = await tare(me.scratch, [...command, ...flagsFor('opencode-1')]);
    expect([status, stdout]).toEqual([0, expect.stringContaining('••••')]);
    expect(stdout).not.toMatch(/open-sesame|second-word/);
  }
});

test("a team's profile names my own servers only when I say so", async () => {
  const me = person('opencode-1', {
    'project/opencode.json': MEMORY,
    [OPENCODE]: { mcp: { diary: MEMORY.mcp.memory } },
  });
  await me.bench.listed(TOOLS);
  const save = (...more) =>
    tare(me.scratch, ['profile', 'save', 'core', '--scope=project', ...more, ...flagsFor('opencode-1')]);
  expect((await save()).stderr).toMatch(/Left out.*diary.*--with-personal/s);
  expect(trackedFiles(me)['.tare.json']).toMatch(/^(?!.*diary).*memory/s);
  await save('--with-personal');
  expect(trackedFiles(me)['.tare.json']).toContain('diary');
});

test('Grok Build: one rule covers the shell and its monitor, so neither runs unasked without the other', async () => {
  const me = person('grok');
  const shell = (await me.bench.inventory()).tools.find(({ name }) => /terminal|bash|shell/i.test(name));
  const runs = (name) => ({ kind: 'autonomy', server: null, name, autonomy: 'runs' }) as const;
  expect(messageOf(await me.bench.apply([runs(shell.name)], 'user', ['loosen']))).toContain('also change monitor');
  expect(messageOf(await me.bench.apply([runs(shell.name), runs('monitor')], 'user', ['loosen']))).toBe('');
});

describe('Codex', () => {
  const DOCS = '[mcp_servers.docs]\ncommand = "docs"\n';
  const off = { kind: 'tool', server: 'docs', name: TOOLS[0], enabled: false } as const;
  function trusting(own = '') {
    const me = person('codex', { 'project/.codex/config.toml': DOCS });
    me.scratch.write(
      'home/.codex/config.toml',
      `${own}[projects.${JSON.stringify(me.scratch.project)}]\ntrust_level = "trusted"\n`,
    );
    return me;
  }

  test.each([off, { kind: 'new-tools', name: 'docs', enabled: false } as const])(
    "a project's first list replaces a teammate's own only with a yes: $kind",
    async (change) => {
      const me = trusting();
      await me.bench.listed(TOOLS);
      expect((await me.bench.apply([change])).refusals).toMatchObject([{ offers: [{ consents: ['override'] }] }]);
      expect(me.scratch.read('project/.codex/config.toml')).toBe(DOCS);
      expect(await me.bench.apply([change], undefined, ['override'])).toMatchObject({ refusals: [], scope: 'project' });
    },
  );

  test('a list that the team has already needs no yes, and a server that I define too stays my matter', async () => {
    const me = trusting(DOCS);
    await me.bench.listed(TOOLS);
    expect(await me.bench.apply([off])).toMatchObject({ refusals: [], scope: 'user' });
    await me.bench.undo();
    await me.bench.apply([off], 'project', ['override']);
    expect(await me.bench.apply([{ ...off, name: 'erase' }])).toMatchObject({ refusals: [], scope: 'project' });
  });

  test('an undo that would stop the client is refused', async () => {
    const me = trusting();
    const spec = { transport: 'stdio', command: 'mine', args: [], env: [] };
    await me.bench.apply([{ kind: 'entry', action: 'add', name: 'mine', scope: 'user', spec }]);
    me.scratch.write('project/.codex/config.toml', `${DOCS}[mcp_servers.mine]\nenabled = false\n`);
    const bytes = me.scratch.snapshot();
    await expect(me.bench.undo()).rejects.toThrow(/Cannot undo: This would break .*config\.toml/);
    expect(me.scratch.snapshot()).toEqual(bytes);
  });
});

test('an undo does not switch on the tools of a server that its change never named', async () => {
  const me = person('opencode-1', { [OPENCODE]: MEMORY });
  await me.bench.listed(TOOLS);
  await me.bench.apply([{ kind: 'new-tools', name: 'memory', enabled: false }], 'user');
  const config = JSON.parse(me.scratch.read(OPENCODE));
  me.scratch.write(OPENCODE, { ...config, mcp: { ...config.mcp, memory_work: MEMORY.mcp.memory } });
  await me.bench.listed(TOOLS);
  await expect(me.bench.undo()).rejects.toThrow(/Cannot undo: This would also change memory_work_/);
});
