// Tare and the real client on the same files: which agent starts, which servers load, and what stops it.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { stringify } from 'smol-toml';
import { expect, onTestFinished, test } from 'vitest';
import { makeCheckout } from '../differential/checkouts.ts';
import { benchIn, expectedBy, NO_REQUEST, sentBy } from '../differential/compare.ts';
import { commandOf, markdown } from '../differential/generate.ts';
import { makeScratch, type Scratch } from '../support/scratch.ts';
import { off, on, type Program, serverOff, serverOn, Workbench } from '../support/workbench.ts';
import { makeBench } from './bench.ts';
import { binaryOf } from './harness/programs.ts';
import { quickSession } from './sample.ts';

const OPENCODE = 'home/.config/opencode/opencode.json';
const $schema = 'https://opencode.ai/config.json';

function newScratch(): Scratch {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  return scratch;
}

const local = (name: string, place = 'user') => ({ type: 'local', command: commandOf(name, place), codemode: false });

function stdio(name: string, place: string) {
  const [command, ...args] = commandOf(name, place);
  return { command, args };
}

/** Holds Tare's tools against the client's in each folder, and returns them. */
async function agreed(scratch: Scratch, program: Program, projects = [scratch.project]): Promise<string[][]> {
  const expected = [];
  for (const project of projects) expected.push((await expectedBy(await benchIn(scratch, program, project))).sort());
  const sent = await sentBy(scratch, program, projects);
  expect(sent.map((names) => names.map((name) => (name.startsWith(NO_REQUEST) ? NO_REQUEST : name)).sort())).toEqual(
    expected,
  );
  return expected;
}

test.each(['opencode-1', 'opencode-2'] as const)('in %s, the agent that starts decides', async (program) => {
  const scratch = newScratch();
  scratch.write(OPENCODE, { $schema, mcp: { docs: local('docs') } });
  const lead = { mode: 'primary', permission: { 'docs_*': 'allow' } };
  const gone = { disable: true };
  const projects = ['config', 'file', 'flawed'].map((name) => path.join(scratch.root, name));
  scratch.write('config/opencode.json', { $schema, agent: { build: gone, plan: gone, lead } });
  scratch.write('file/.opencode/agents/build.md', markdown(gone));
  scratch.write('file/.opencode/agents/lead.md', markdown({ permission: { docs_get_b: 'deny' } }));
  scratch.write('flawed/.opencode/agents/review.md', markdown({ tools: 'Read, Grep' }));
  const bench = await benchIn(scratch, program, path.join(scratch.root, 'config'));
  expect((await bench.apply([off('docs', 'get_a')])).refusals).toEqual([]);

  const [config, file, flawed] = await agreed(scratch, program, projects);
  expect(config).toContain('docs_get_b');
  expect(config).not.toContain('docs_get_a');
  // With only build gone, release 1 starts the first by name, and release 2 starts plan.
  expect(file?.includes('docs_get_b')).toBe(program === 'opencode-2');
  expect(flawed?.includes(NO_REQUEST)).toBe(program === 'opencode-1');
});

test('in OpenCode 1, a tool goes off for the agent of `opencode run` too', async () => {
  const scratch = newScratch();
  scratch.write(OPENCODE, { $schema, mcp: { docs: local('docs') } });
  const agent = { build: { disable: true }, plan: { permission: { 'docs_*': 'allow' } }, lead: {} };
  scratch.write('project/opencode.json', { $schema, agent });
  const before = scratch.snapshot();
  const bench = await benchIn(scratch, 'opencode-1', scratch.project);
  await bench.apply([off('docs', 'get_a')]);
  const written = JSON.parse(scratch.read('project/opencode.json') ?? '');
  scratch.write('other/opencode.json', { ...written, default_agent: 'plan' });
  const asPlan = await benchIn(scratch, 'opencode-1', path.join(scratch.root, 'other'));
  expect(await asPlan.denied()).toEqual(['docs_get_a']);
  await bench.apply([on('docs', 'get_a')]);
  expect(scratch.snapshot()).toMatchObject(before);
});

test('in OpenCode 2, a server that is off stays off when it adds a tool', async () => {
  const scratch = newScratch();
  const mcp = { github: local('github'), github_work: local('github_work') };
  scratch.write(OPENCODE, { $schema, mcp });
  const bench = await benchIn(scratch, 'opencode-2', scratch.project);
  await bench.apply([serverOff('github')], 'project');
  scratch.write(OPENCODE, { $schema, mcp: { ...mcp, github: local('github', 'newer') } });

  const [names = []] = await agreed(scratch, 'opencode-2');
  expect(names.filter((name) => name.includes('from'))).toEqual(['github_work_from_user']);
  await bench.apply([serverOn('github')], 'project');
  expect(scratch.read('project/opencode.json')).toBeNull();
});

test("Claude Code in a bare repository's worktree, and with a main agent", async () => {
  const scratch = newScratch();
  const [tree, led] = [path.join(scratch.root, 'shop', 'main-line'), scratch.project];
  makeCheckout(scratch, tree, 'bare');
  scratch.write('home/.claude.json', {
    mcpServers: { docs: stdio('docs', 'user'), other: stdio('other', 'user'), workspace: stdio('workspace', 'user') },
    projects: { [led]: { hasTrustDialogAccepted: true } },
  });
  await (await benchIn(scratch, 'claude-code', tree)).apply([serverOff('docs')], 'local');
  const lead = { name: 'lead', description: 'Leads', tools: 'Read, mcp__docs__get_a, mcp__own__get_b' };
  scratch.write('project/.claude/agents/boss.md', markdown({ ...lead, mcpServers: [{ own: stdio('own', 'agent') }] }));
  scratch.write('project/.claude/settings.json', { agent: 'lead' });

  const [inTree = [], withAgent] = await agreed(scratch, 'claude-code', [tree, led]);
  expect(inTree.filter((name) => name.includes('from'))).toEqual(['mcp__other__from_user (line)']);
  expect(withAgent).toEqual(['DeferredToolPlaceholder', 'Read', 'mcp__docs__get_a', 'mcp__own__get_b']);
  const { servers } = await new Workbench(scratch, 'claude-code').inventory();
  expect(servers.filter(({ untrusted }) => untrusted).map(({ name }) => name)).toEqual(['own']);
});

test("Claude Code's plugins load from their marketplace and from among the skills, with their variables", async () => {
  const scratch = newScratch();
  const option = { type: 'string', title: 'T', description: 'D', default: 'default' };
  const plugin = (folder: string, name: string, place: string, more = {}) =>
    scratch.write(`${folder}/.claude-plugin/plugin.json`, { name, mcpServers: { m: stdio(name, place) }, ...more });
  plugin('market/options', 'options', `\${user_config.A}_\${user_config.B}`, { userConfig: { A: option, B: option } });
  plugin('market/flawed', 'flawed', 'flawed', { version: 1 });
  plugin('cache/dropped', 'dropped', 'dropped');
  plugin('home/.claude/skills/a', 'data', `\${CLAUDE_PLUGIN_DATA}`);
  plugin('project/.claude/skills/b', 'team', `\${CLAUDE_PROJECT_DIR}`);
  scratch.write('market/listed/README.md', '');
  const plugins = ['options', 'flawed', 'listed'].map((name) => ({
    name,
    source: `./${name}`,
    mcpServers: { m: stdio(name, 'market') },
  }));
  scratch.write('market/.claude-plugin/marketplace.json', { name: 'shop', owner: { name: 'Tare' }, plugins });
  scratch.write('home/.claude/plugins/installed_plugins.json', {
    version: 2,
    plugins: { 'dropped@shop': [{ scope: 'user', installPath: path.join(scratch.root, 'cache', 'dropped') }] },
  });
  scratch.write('home/.claude/settings.json', {
    extraKnownMarketplaces: { shop: { source: { source: 'directory', path: path.join(scratch.root, 'market') } } },
    enabledPlugins: { 'options@shop': true, 'flawed@shop': true, 'listed@shop': true, 'dropped@shop': true },
    pluginConfigs: { 'options@shop': { options: { A: 'chosen' } } },
  });
  scratch.write('home/.claude.json', { projects: { [scratch.project]: { hasTrustDialogAccepted: true } } });

  const [names = []] = await agreed(scratch, 'claude-code');
  expect(names.filter((name) => name.includes('from'))).toEqual([
    expect.stringMatching(/^mcp__plugin_data_m__from_.*_plugins_data_data-skills-dir /),
    'mcp__plugin_listed_m__from_market (line)',
    'mcp__plugin_options_m__from_chosen_default (line)',
    expect.stringMatching(/^mcp__plugin_team_m__from_.*_project /),
  ]);
  const { servers, problems } = await new Workbench(scratch, 'claude-code').inventory();
  expect(servers.filter(({ untrusted }) => untrusted).map(({ name }) => name)).toEqual(['plugin:team:m']);
  expect(problems).toMatchObject([{ kind: 'ignored', message: expect.stringContaining('"version" has to be text') }]);
});

test('a file is a problem exactly where it stops Codex', async () => {
  const scratch = newScratch();
  const entry = (keys: object): string =>
    stringify({ mcp_servers: { s: { command: 'true', enabled: false, ...keys } } });
  const stopping = [
    Buffer.from(`# café\n${entry({})}`, 'latin1'),
    entry({ startup_timeout_sec: '5' }),
    entry({ oauth: { client_id: 'a' } }),
    entry({ bearer_token: 'a' }),
    'approval_policy = "untrusted"',
    '[[mcp_servers]]',
  ];
  const files = [...stopping, `# café\nprofile = "a"\n${entry({ startup_timeout_sec: 1.5, type: 5 })}`];
  const projects = files.map((text, at) => path.join(scratch.write(`${at}/.codex/config.toml`, text), '..', '..'));
  const trusted = projects.map((project) => [project, { trust_level: 'trusted' }]);
  scratch.write('home/.codex/config.toml', stringify({ projects: Object.fromEntries(trusted) }));
  const stops = files.map((file) => stopping.includes(file));

  for (const [at, project] of projects.entries()) {
    const { problems } = await new Workbench(scratch, 'codex', { project }).inventory();
    expect(
      problems.map(({ kind }) => kind),
      String(files[at]),
    ).toEqual(stops[at] ? ['broken'] : []);
  }
  expect((await sentBy(scratch, 'codex', projects)).map(([first]) => first?.startsWith(NO_REQUEST))).toEqual(stops);
});

test.each(['user', 'project'] as const)(
  "a Codex plugin's servers are listed, and switched in the %s scope",
  async (scope) => {
    const scratch = newScratch();
    for (const version of ['1.9.0', '1.10.0']) {
      const root = `home/.codex/plugins/cache/shop/kit/${version}`;
      scratch.write(`${root}/.codex-plugin/plugin.json`, { name: 'kit' });
      scratch.write(`${root}/.mcp.json`, {
        mcpServers: { a: { command: version }, b: { command: 'b' }, own: { command: 'b' } },
      });
    }
    const config = {
      projects: { [scratch.project]: { trust_level: 'trusted' } },
      plugins: { 'kit@shop': { enabled: true } },
      mcp_servers: { own: { command: 'own' } },
    };
    scratch.write('home/.codex/config.toml', stringify(config));
    const before = scratch.snapshot();
    const bench = await new Workbench(scratch, 'codex').listed(['get', 'put']);
    expect((await bench.apply([off('a', 'put'), serverOff('b')], scope)).refusals).toEqual([]);
    expect(await bench.denied()).toEqual(['mcp__a__put']);

    const ask = (...args: string[]) => {
      const command = ['--map-root-user', '--net', binaryOf('codex'), 'mcp', ...args, '--json'];
      return JSON.parse(
        execFileSync('unshare', command, { cwd: scratch.project, env: scratch.env, encoding: 'utf8', stdio: 'pipe' }),
      );
    };
    const expected = [
      ['a', '1.10.0', true],
      ['b', 'b', false],
      ['own', 'own', true],
    ];
    expect(ask('list').map(({ name, transport, enabled }) => [name, transport.command, enabled])).toEqual(expected);
    expect(ask('get', 'a').disabled_tools).toEqual(['put']);
    const { servers } = (await bench.load()).setup;
    expect(servers.map(({ name, launch, starts }) => [name, launch.command, starts])).toEqual(expected);
    await bench.apply([on('a', 'put'), serverOn('b')], scope);
    expect(scratch.snapshot()).toMatchObject(before);
    expect(scratch.read('project/.codex/config.toml')).toBeNull();
  },
);

test.each([
  [
    'claude-code',
    {
      'home/.claude/settings.json': { agent: 'lead' },
      'home/.claude/agents/lead.md': markdown({
        name: 'lead',
        description: 'Leads',
        tools: 'Read, mcp__docs__get_a, mcp__own',
        mcpServers: [{ own: stdio('own', 'agent') }],
      }),
    },
  ],
  [
    'opencode-2',
    {
      'project/opencode.json': {
        agent: { build: { disable: true }, plan: { disable: true } },
        policies: [{ action: 'mcp.use', resource: 'other', effect: 'deny' }],
      },
      'project/.opencode/agents/lead.md': markdown({ permission: { docs_get_b: 'deny' } }),
    },
  ],
] as const)("Verify's copy for %s starts the same agent", async (program, files) => {
  const servers = { docs: commandOf('docs', 'user'), other: commandOf('other', 'user') };
  const bench = makeBench(program, { ...quickSession(program), servers, files });
  await bench.list('--connect');
  await bench.tare('verify');
});
