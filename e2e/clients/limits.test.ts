// Tare and the real client under what stands above the usual switches: own plugins, and an administrator's requirements.
import path from 'node:path';
import { stringify } from 'smol-toml';
import { expect, onTestFinished, test } from 'vitest';
import { benchIn, expectedBy, NO_REQUEST, sentBy } from '../differential/compare.ts';
import { commandOf } from '../differential/generate.ts';
import { makeScratch, type Scratch } from '../support/scratch.ts';
import { makeBench } from './bench.ts';

function newScratch(): Scratch {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  return scratch;
}

function stdio(name: string): { command: string; args: string[] } {
  const [command = '', ...args] = commandOf(name, 'user');
  return { command, args };
}

test("OpenCode 2's own plugins take their tools with them, and a policy on calls takes none", async () => {
  const scratch = newScratch();
  scratch.write('home/.config/opencode/opencode.json', {
    mcp: { docs: { type: 'local', command: commandOf('docs', 'user'), codemode: false } },
    plugins: ['-opencode.tool.grep'],
  });
  const configs = [
    { policies: [{ action: 'tool.use', resource: '*', effect: 'deny' }] },
    { plugins: ['-opencode.tool.edit', '-opencode.tool.skill', 'opencode.tool.grep'] },
    { plugins: ['-opencode.tool.*', { package: 'opencode.tool.read' }] },
    { plugins: ['-opencode.tools', 'opencode.tool.glob'], plugin: ['-opencode.tool.glob', '-opencode.tool.shell'] },
    { plugins: ['-opencode.tools.*', '-opencode.config.mcp'] },
    { plugins: ['-opencode.config.agent'], permission: { docs_get_a: 'deny' } },
  ];
  const projects = configs.map((config, at) => path.dirname(scratch.write(`${at}/opencode.json`, config)));
  const sent = await sentBy(scratch, 'opencode-2', projects);
  for (const [at, project] of projects.entries()) {
    const expected = await expectedBy(await benchIn(scratch, 'opencode-2', project));
    expect(expected.sort(), JSON.stringify(configs[at])).toEqual(sent[at]?.sort());
  }
});

test("Verify's copy for OpenCode 2 lacks the same plugins", async () => {
  const config = {
    plugins: ['-opencode.tool.glob'],
    policies: [{ action: 'tool.use', resource: '*', effect: 'deny' }],
  };
  const bench = makeBench('opencode-2', {
    servers: { docs: commandOf('docs', 'user') },
    files: { 'project/opencode.json': config },
  });
  await bench.list('--connect');
  await bench.tare('verify');
});

const { command } = stdio('any');
const bare = { identity: { command } };
const matching = (name: string, last: object, skip = 0): object => {
  const first = stdio(name)
    .args.slice(skip, -1)
    .map((value) => ({ match: 'exact', value }));
  return { identity: { command: { executable: command, args: [...first, last] } } };
};

test.each<[string, object, string[] | null]>([
  [
    'a list of names',
    {
      mcp_servers: { a: bare, b: { identity: { command: 'other' } }, c: { identity: { url: 'http://127.0.0.1:1/' } } },
    },
    ['a', 'p', 'q'],
  ],
  [
    'matchers',
    {
      mcp_servers: {
        a: matching('a', { match: 'prefix', value: '{' }),
        b: matching('b', { match: 'regex', expression: '(?i).*GET_A.*' }),
        c: matching('c', { match: 'regex', expression: 'get_a' }),
        d: matching('d', { match: 'prefix', value: '' }, 1),
      },
    },
    ['a', 'b', 'p', 'q'],
  ],
  ['an empty list', { mcp_servers: {} }, []],
  ["a plugin's list", { plugins: { 'kit@shop': { mcp_servers: { p: bare } } } }, ['a', 'b', 'c', 'd', 'p']],
  [
    'features',
    { allowed_web_search_modes: [], features: { shell_tool: true, goals: false, collab: false, plugins: false } },
    ['a', 'b', 'c', 'd'],
  ],
  ['no identity', { mcp_servers: { a: { command } } }, null],
])("Codex's requirements, with %s", async (_title, requirements, started) => {
  const scratch = newScratch();
  const entries = (...names: string[]): object => Object.fromEntries(names.map((name) => [name, stdio(name)]));
  const root = 'home/.codex/plugins/cache/shop/kit/local';
  scratch.write(`${root}/.codex-plugin/plugin.json`, { name: 'kit' });
  scratch.write(`${root}/.mcp.json`, { mcpServers: entries('p', 'q') });
  const config = {
    model: 'gpt-4o',
    web_search: 'live',
    features: { shell_tool: false, goals: true },
    plugins: { 'kit@shop': { enabled: true } },
    mcp_servers: entries('a', 'b', 'c', 'd'),
  };
  scratch.write('home/.codex/config.toml', stringify(config));
  // The harness switches plugins off with a flag, which a requirement overrules.
  scratch.write('system/codex/requirements.toml', stringify({ features: { plugins: true }, ...requirements }));

  const expected = (await expectedBy(await benchIn(scratch, 'codex', scratch.project))).sort();
  const [sent = []] = await sentBy(scratch, 'codex', [scratch.project]);
  expect(expected).toEqual(sent.map((name) => (name.startsWith(NO_REQUEST) ? NO_REQUEST : name)).sort());
  const servers = expected.flatMap((name) => /^mcp__(.)__get_a$/.exec(name)?.[1] ?? []);
  expect(expected.includes(NO_REQUEST) ? null : servers).toEqual(started);
});
