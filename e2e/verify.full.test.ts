import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createSession } from '../electron/desktop/session/session.ts';
import { installIn } from './clients/bench.ts';
import { listingServer } from './clients/configure.ts';
import { binaryOf, PROGRAMS } from './clients/harness/programs.ts';
import { entryOf, makeScratch, REFERENCE_SERVERS, tare } from './support/scratch.ts';

const inputSchema = { type: 'object', properties: { text: { type: 'string' } } };
const NOTES = listingServer({
  tools: ['add', 'find', 'drop.all'].map((name) => ({ name, description: `The ${name} tool.`, inputSchema })),
  instructions: 'Notes are short.',
});

function open(program) {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const { client, version } = PROGRAMS[program];
  const [bin, temporary] = [installIn(scratch, program), path.join(scratch.root, 'tmp')];
  fs.mkdirSync(temporary);
  const env = { PATH: `${bin}:${scratch.env.PATH}`, TMPDIR: temporary, ANTHROPIC_API_KEY: 'the-real-key' };
  const run = (...args) =>
    tare(scratch, ['--client', client, '--client-version', version, '--counter', 'o200k', ...args], env);
  const log = path.join(scratch.root, 'started');
  return {
    scratch,
    env,
    run,
    /** A command that leaves a trace, and then runs `argv`. */
    traced: (argv = ['true']) => ['/bin/sh', '-c', `echo started >> ${log} && exec "$@"`, 'sh', ...argv],
    /** Puts a script in the program's place. */
    replace(script) {
      const file = path.join(bin, path.basename(binaryOf(program)));
      fs.rmSync(file);
      if (script)
        fs.writeFileSync(file, `#!/bin/sh\n[ "$1" = --version ] && exec echo ${version}\n${script}\n`, { mode: 0o755 });
    },
    /** Also checks that the run left no trace: no changed file, no started server or hook, no scratch folder. */
    async verify(...args) {
      const before = scratch.snapshot();
      const { status, stdout, stderr } = await run('verify', '--json', ...args);
      expect(scratch.snapshot()).toEqual(before);
      const report = JSON.parse(stdout);
      const having = (result) => report.tools.filter((tool) => tool.result === result).map((tool) => tool.wireName);
      const sentAs = (name) => report.tools.find((tool) => tool.wireName === name)?.sent.presence;
      const odd = report.tools?.filter((tool) => tool.result !== 'match');
      const told = `${stderr}${JSON.stringify([odd, report.kinds, report.unseen])}`;
      const kinds = Object.fromEntries(report.kinds.map((check) => [check.kind, check]));
      return { status, stderr, report, having, sentAs, kinds, told };
    },
  };
}

const markdown = (name, more = {}) =>
  `---\n${Object.entries({ name, description: `Use it for "${name}": its notes, lists and plans.`, ...more })
    .map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`)
    .join('')}---\nDo it well.\n`;
const rules = (topic) => `# On ${topic}\n\n${`Keep ${topic} short and plain.\n`.repeat(20)}`;

/** Every kind matches, nothing but `unseen` is left out, and the figure is the one that `tare list` has. */
async function expectWholeRequest({ report, told }, run, kinds, unseen) {
  const results = report.kinds.map(({ kind, result }) => `${kind} ${result}`);
  expect(results, told).toEqual(['builtins', 'mcp', ...kinds, 'prompt'].map((kind) => `${kind} match`));
  expect(report.unseen.slice(1), told).toEqual(unseen.map((text) => expect.stringContaining(text)));
  const { totals, items } = JSON.parse((await run('list', '--json')).stdout);
  const left = items.filter(({ name }) => unseen.some((end) => name.endsWith(end)));
  expect(report.request.expected).toBe(left.reduce((sum, { upfront }) => sum - (upfront ?? 0), totals.request));
  expect(Math.abs(report.request.sent / report.request.expected - 1), told).toBeLessThan(0.02);
}

async function claudeWithNotes(settings = {}) {
  const bench = open('claude-code');
  bench.scratch.write('home/.claude.json', { mcpServers: { notes: entryOf(bench.traced(NOTES)) } });
  bench.scratch.write('home/.claude/settings.json', settings);
  expect((await bench.run('list', '--connect')).status).toBe(0);
  return bench;
}

const processesWith = (mark) =>
  fs
    .readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .filter((pid) => {
      try {
        return fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(mark);
      } catch {
        return false;
      }
    });

describe('it exits 0, and starts no real server, hook or helper', () => {
  test('claude-code, with servers of every scope, a plugin, a remote one and items', async () => {
    const { scratch, run, traced, replace, verify } = open('claude-code');
    const trace = traced()
      .map((word) => `'${word}'`)
      .join(' ');
    const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: trace }] }] };
    const remote = await listenAsRemote();
    scratch.write('home/.claude.json', {
      mcpServers: { memory: entryOf(traced(REFERENCE_SERVERS.memory)), remote: { type: 'http', url: remote } },
      projects: {
        [scratch.project]: { mcpServers: { whole: { ...entryOf(traced([...NOTES, 'whole'])), alwaysLoad: true } } },
      },
    });
    scratch.write('project/.mcp.json', { mcpServers: { notes: entryOf(traced(NOTES)) } });
    scratch.write('home/.claude/settings.json', { hooks, apiKeyHelper: trace, enabledPlugins: { 'kit@shop': true } });
    scratch.write('home/kit/.mcp.json', { jot: entryOf(traced([...NOTES, 'jot'])) });
    scratch.write('home/kit/hooks/hooks.json', { hooks });
    scratch.write('home/shop/.claude-plugin/marketplace.json', { plugins: [{ name: 'kit', source: './kit' }] });
    scratch.write('home/.claude/plugins/known_marketplaces.json', {
      shop: { source: { source: 'github', repo: 'a/shop' }, installLocation: path.join(scratch.home, 'shop') },
    });
    scratch.write('home/.claude/plugins/installed_plugins.json', {
      plugins: { 'kit@shop': [{ installPath: path.join(scratch.home, 'kit') }] },
    });
    const mcpServers = [{ own: entryOf(traced(NOTES)) }];
    const files = {
      'home/.claude/CLAUDE.md': `${rules('answers')}@~/style.md @~/.env`,
      'home/style.md': rules('style'),
      'home/.env': 'TOKEN=the-real-key',
      'home/.claude/skills/plan/SKILL.md': markdown('plan', { hooks }),
      'home/.claude/skills/idle/SKILL.md': markdown('idle'),
      'home/.claude/output-styles/brief.md': markdown('brief'),
      'home/kit/skills/jot/SKILL.md': markdown('jot'),
      'home/kit/agents/scribe.md': markdown('scribe'),
      'project/CLAUDE.md': rules('commits'),
      'project/CLAUDE.local.md': rules('drafts'),
      'project/.claude/settings.json': { outputStyle: 'brief' },
      'project/.claude/commands/ship.md': 'Ship the release.',
      'project/.claude/agents/critic.md': markdown('critic', { tools: 'Read', hooks, mcpServers }),
    };
    for (const [file, contents] of Object.entries(files)) scratch.write(file, contents);
    expect((await run('list', '--connect', '--trust')).status).toBe(0);
    const items = ['--skill', 'idle', '--subagent', 'Plan', '--file', path.join(scratch.project, 'CLAUDE.local.md')];
    for (const off of [['memory', 'read_graph'], ['notes'], ['--builtin', 'WebFetch'], items])
      expect((await run('off', ...off)).status).toBe(0);
    // What the copy must not have stops the client.
    replace(`grep -rqE 'echo started|the-real-key' "$HOME" . && exit 9\nexec ${binaryOf('claude-code')} "$@"`);

    const verified = await verify();
    const { status, report, having, sentAs, told } = verified;
    expect(status, told).toBe(0);
    await expectWholeRequest(verified, run, ['instructions', 'skill', 'subagent', 'other'], ['.env', 'Hooks']);
    expect(having('match'), told).toHaveLength(report.tools.length);
    expect(report.isolated).toBe(true);
    expect(report.unseen.join()).toContain('Connectors');
    const names = [
      'whole__add',
      'memory__open_nodes',
      'remote__add',
      'plugin_kit_jot__add',
      'memory__read_graph',
      'notes__add',
    ];
    expect(names.map((name) => sentAs(`mcp__${name}`))).toEqual(['whole', 'line', 'line', 'line', 'absent', 'absent']);
    expect(sentAs('WebFetch')).toBe('absent');
  });

  test('claude-code, with policies that know servers by their commands', async () => {
    const { scratch, run, traced, verify } = open('claude-code');
    const [kept, denied, unnamed] = ['kept', 'denied', 'unnamed'].map((name) => traced([...NOTES, name]));
    const mcpServers = { kept: entryOf(kept), denied: entryOf(denied), unnamed: entryOf(unnamed) };
    scratch.write('home/.claude.json', { mcpServers });
    expect((await run('list', '--connect')).status).toBe(0);
    const allowedMcpServers = [{ serverCommand: kept }, { serverCommand: denied }];
    scratch.write('home/.claude/settings.json', { allowedMcpServers, deniedMcpServers: [{ serverCommand: denied }] });
    const { status, sentAs, told } = await verify();
    expect(status, told).toBe(0);
    expect(Object.keys(mcpServers).map((name) => sentAs(`mcp__${name}__add`))).toEqual(['line', 'absent', 'absent']);

    // No copy can rewrite a managed list.
    const managed = scratch.write('system/claude-code/managed-settings.json', {
      deniedMcpServers: [{ serverCommand: kept }],
    });
    expect(await verify()).toMatchObject({ status: 3, stderr: expect.stringContaining(managed) });
  });

  test.each([
    ['opencode-1', ['whole']],
    ['opencode-2', ['line', 'search']],
  ])('%s, with items, and rules in two files', async (program, forms) => {
    const { scratch, run, traced, verify } = open(program);
    const local = (argv) => ({ type: 'local', command: traced(argv) });
    const plugin = scratch.write(
      'home/plugin.js',
      `(await import('node:fs')).writeFileSync('${scratch.root}/ran', '');`,
    );
    scratch.write('home/.config/opencode/opencode.json', {
      plugin: [plugin],
      permission: { '*': 'ask' },
      instructions: ['docs/*.md', scratch.write('home/style.md', rules('style'))],
      skills: { paths: ['~/more'] },
      mcp: {
        memory: local(REFERENCE_SERVERS.memory),
        everything: local(REFERENCE_SERVERS.everything),
        notes: local(NOTES),
      },
    });
    const files = {
      'home/.config/opencode/AGENTS.md': rules('answers'),
      'home/more/plan/SKILL.md': markdown('plan'),
      'home/.claude/skills/idle/SKILL.md': markdown('idle'),
      'project/AGENTS.md': rules('commits'),
      'project/docs/tests.md': rules('tests'),
      'project/.opencode/skills/ship/SKILL.md': markdown('ship'),
      'project/.opencode/agents/critic.md': markdown('critic', { mode: 'subagent' }),
    };
    for (const [file, contents] of Object.entries(files)) scratch.write(file, contents);
    expect((await run('list', '--connect')).status).toBe(0);
    for (const off of [
      ['--skill', 'idle', '--subagent', 'explore'],
      ['memory', 'read_graph', '--scope', 'project'],
      ['notes', '--scope', 'user'],
      ['--builtin', 'webfetch'],
    ])
      expect((await run('off', ...off)).status).toBe(0);

    const verified = await verify();
    const { status, report, having, sentAs, told } = verified;
    expect(status, told).toBe(0);
    await expectWholeRequest(verified, run, ['instructions', 'skill', 'subagent'], ['plugin.js']);
    expect(having('learnt'), told).toEqual([]);
    expect(having('match')).toContain(program === 'opencode-1' ? 'task' : 'subagent');
    expect(['memory_read_graph', 'notes_add', 'webfetch'].map(sentAs)).toEqual(['absent', 'absent', 'absent']);
    const served = report.tools.filter(({ server }) => server !== null);
    expect(new Set(served.map(({ result }) => result))).toEqual(new Set(['match']));
    expect(new Set(served.map(({ sent }) => sent.presence))).toEqual(new Set([...forms, 'absent']));
  });
});

async function listenAsRemote() {
  const server = http.createServer(async (request, response) => {
    if (request.method !== 'POST') return void response.writeHead(405).end();
    const { id, method, params } = await json(request);
    if (id === undefined) return void response.writeHead(202).end();
    const greeting = {
      protocolVersion: params?.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'r', version: '1' },
    };
    const result = method === 'initialize' ? greeting : { tools: [{ name: 'add', inputSchema }] };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ jsonrpc: '2.0', id, result }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}/mcp`;
}

test('it exits 1 where the client ignores rules, cuts a description and passes over a file', async () => {
  const { scratch, replace, verify, run } = await claudeWithNotes({
    permissions: { deny: ['mcp__notes__find', 'Agent(Plan)'] },
    skillOverrides: { idle: 'off' },
    env: { ENABLE_TOOL_SEARCH: 'false' },
  });
  scratch.write('home/.claude/skills/idle/SKILL.md', markdown('idle'));
  const file = scratch.write('project/CLAUDE.md', rules('commits'));
  replace(
    `rm -f CLAUDE.md "$HOME/.claude/settings.json"\nCLAUDE_CODE_MAX_MCP_DESCRIPTION_LENGTH=14 exec ${binaryOf('claude-code')} "$@"`,
  );
  const { status, having, kinds, told } = await verify();
  expect(status, told).toBe(1);
  expect(kinds, told).toMatchObject({
    instructions: { result: 'differs', sent: 0, faults: [{ name: file, result: 'missing' }] },
    skill: { result: 'differs', faults: [{ name: 'idle', result: 'off-yet-sent' }] },
    subagent: { result: 'differs', faults: [{ name: 'Plan', result: 'off-yet-sent' }] },
  });
  expect(having('off-yet-sent')).toEqual(['mcp__notes__find']);
  expect(having('differs')).toEqual(['mcp__notes__drop_all']);
  const { stdout } = await run('verify');
  expect(stdout).toMatch(/^mcp__notes__find +not sent +\d+ +OFF YET SENT/m);
  expect(stdout).toMatch(/^Whole request( +[\d,]+){2}.*^skill +idle +OFF YET SENT/ms);
});

test("a version's own built-ins are learnt, and priced from then on", async () => {
  const { replace, verify, run } = await claudeWithNotes();
  const builtins = async () => {
    const { builtins: all } = JSON.parse((await run('list', '--json')).stdout);
    return Object.fromEntries(all.map(({ name, upfront }) => [name, upfront]));
  };
  const before = await builtins();
  // An older model gets longer built-ins, and some more, as another release might.
  replace(`exec ${binaryOf('claude-code')} "$@" --model claude-sonnet-4-5`);
  const first = await verify();
  expect(first.status, first.told).toBe(0);
  expect(first.having('learnt')).toContain('Bash');

  const after = await builtins();
  expect(after.Bash).toBeGreaterThan(before.Bash);
  for (const { name, sent } of first.report.tools.filter(({ result }) => result === 'learnt'))
    expect(after[name], name).toBe(sent.tokens);
  const second = await verify();
  expect(second.having('learnt'), second.told).toEqual([]);
});

describe('it exits 3', () => {
  test('while a server has not been listed', async () => {
    const { scratch, traced, verify, run } = open('claude-code');
    scratch.write('home/.claude.json', { mcpServers: { notes: entryOf(traced(NOTES)) } });
    expect(await verify()).toMatchObject({ status: 3, report: { outcome: 'incomplete', unlisted: ['notes'] } });
    expect((await run('verify', '--connect')).status).toBe(0);
  });

  const server = { type: 'local', command: ['true'] };
  test.each([
    [
      'claude-code',
      'claude-code/managed-settings.json',
      { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'true' }] }] } },
    ],
    ['claude-code', 'claude-code/managed-settings.json', { env: { ANTHROPIC_BASE_URL: 'http://127.0.0.1:1' } }],
    ['claude-code', 'claude-code/managed-mcp.json', { mcpServers: { firm: { command: 'true' } } }],
    ['opencode-1', 'opencode/opencode.json', { mcp: { firm: server } }],
    ['opencode-2', '../tmp/opencode.json', { mcp: { above: server } }],
  ])('without running %s, where %s has %j', async (program, file, contents) => {
    const { scratch, replace, verify } = open(program);
    replace(`touch ${scratch.root}/ran`);
    const written = scratch.write(`system/${file}`, contents);
    const { status, stderr } = await verify();
    expect(status).toBe(3);
    expect(stderr).toContain(written);
  });

  test('where the client is missing, or of another version', async () => {
    const { replace, verify } = open('claude-code');
    replace('');
    expect(await verify()).toMatchObject({ status: 3, stderr: expect.stringContaining('claude is not on the PATH') });
    const other = open('claude-code');
    const { status, stderr } = await other.verify('--client-version', '2.0.1');
    expect(status).toBe(3);
    expect(stderr).toContain(`is version ${PROGRAMS['claude-code'].version}`);
  });

  test.each(['claude-code', 'opencode-2'])(
    "with the output of a %s that sends no request, and has none of the user's variables",
    async (program) => {
      const { replace, verify } = open(program);
      replace('echo "Please sign in, $HOME $ANTHROPIC_API_KEY"; exit 7');
      const { status, stderr } = await verify();
      expect(status).toBe(3);
      // The copy has the user's own layout, below its folder.
      expect(stderr).toMatch(/Please sign in, \S+\/tare-verify-\w+\//);
      expect(stderr).not.toContain('the-real-key');
    },
  );

  const hang = (scratch) =>
    `trap '' TERM; echo 'Still thinking'; setsid sh -c 'sleep 600; : ${scratch.root}/idle' & sleep 600`;

  test('with the output of a client that hangs, and leaves nothing running', async () => {
    const { scratch, replace, verify } = open('claude-code');
    replace(hang(scratch));
    const { status, stderr } = await verify('--timeout', '6');
    expect(status).toBe(3);
    expect(stderr).toMatch(/did not finish within 6 seconds.*Still thinking/s);
    expect(processesWith(scratch.root)).toEqual([]);
  });

  // Told that it is on macOS, Tare makes no namespace, and has to end the processes itself.
  test.each(['linux', 'darwin'])('and the window can cancel such a run, as on %s', async (platform) => {
    const { scratch, replace, env } = open('claude-code');
    replace(hang(scratch));
    const environment = { ...scratch.environment, platform, variables: { ...scratch.env, ...env } };
    const session = createSession(environment, { client: 'claude-code' }, () => {});
    onTestFinished(() => session.close());
    const verifying = session.verify({});
    await vi.waitUntil(() => processesWith(`${scratch.root}/idle`).length > 0, 60_000);
    await session.cancelConnect({});
    await session.cancelJob({ job: 'connectDraft' });
    expect(await Promise.race([verifying, session.getView({}).then(() => 'running')])).toBe('running');
    expect(processesWith(`${scratch.root}/idle`)).not.toEqual([]);
    await session.cancelJob({ job: 'verify' });
    expect(await verifying).toMatchObject({
      outcome: 'not-run',
      summary: 'Verify was cancelled.',
      isolated: platform === 'linux',
    });
    expect(processesWith(scratch.root)).toEqual([]);
    expect(fs.readdirSync(env.TMPDIR)).toEqual([]);
  });
});
