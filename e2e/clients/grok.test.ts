import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { modelFor } from '../../build/measure/grok.ts';
import { BACKENDS } from '../../electron/clients/grok/models.ts';
import { searchesFor } from '../../electron/clients/grok/verify-copy.ts';
import type { Turn } from '../../electron/features/verify/job.ts';
import { entryOf, REFERENCE_SERVERS } from '../support/scratch.ts';
import { Workbench } from '../support/workbench.ts';
import { type Bench, makeBench, mcpToolsOf, type Report, tokensOf } from './bench.ts';
import { listingServer } from './configure.ts';
import { expectVerified, skillText } from './item-checks.ts';
import { sample } from './sample.ts';

const USER = 'home/.grok/config.toml';

const tool = (name: string, more = {}) => ({ name, description: 'Works.', inputSchema: { type: 'object' }, ...more });
const serving = (tools: object[], instructions?: string) => entryOf(listingServer({ tools, instructions }));
const saying = (instructions: string) => serving([tool('first'), tool('second')], instructions);

const AWKWARD = {
  'odd-one': serving(
    [
      ...['a.b', 'a b', 'a__b', '_a', 'a_', '2fa', 'é', 'y'.repeat(247), 'z'.repeat(248)].map((name) => tool(name)),
      tool('wordy', { description: 'Très long 😀\n'.repeat(300) }),
      tool('bare', { description: undefined, inputSchema: {} }),
      tool('for_the_app', { _meta: { ui: { visibility: ['app'] } } }),
      tool('nested', {
        inputSchema: {
          $defs: { id: { type: ['string', 'null'], pattern: '^\\d+$' } },
          properties: { 'a b': { $ref: '#/$defs/id' }, list: { type: 'array' }, fixed: { const: 1 } },
          required: [],
        },
      }),
    ],
    'Read\n\n  this 😀 first. '.repeat(300),
  ),
  '9lives': saying('Its name starts with a digit.'),
  malformed: serving([tool('sound'), { name: 'no_schema' }], 'It never connects.'),
};

function expectBuiltins(report: Report, sent: Turn) {
  const shown = report.builtins.filter((builtin) => builtin.enabled && builtin.name !== 'update_goal');
  const captured = sent.tools.filter(({ name }) => name !== 'update_goal');
  expect(Object.fromEntries(shown.map(({ name, tokens }) => [name, tokens]))).toEqual(
    Object.fromEntries(captured.map(({ name, json }) => [name, countTokens(json)])),
  );
}

const searchAll = (bench: Bench, report: Report) => bench.capture({ calls: searchesFor(mcpToolsOf(report)) });
const withoutScore = (hit: string) => hit.replace(/"score": .*/, '');

test.each([
  ['reference', Object.fromEntries(Object.entries(REFERENCE_SERVERS).map(([name, argv]) => [name, entryOf(argv)]))],
  ['awkward', AWKWARD],
])('the figures for the %s servers are what Grok sends and finds', async (_name, servers) => {
  const bench = makeBench('grok', { files: { [USER]: stringify({ mcp_servers: servers }) } });
  const report = await bench.list('--connect');
  const [sent, bare] = [await searchAll(bench, report), await sample('grok')];
  expectBuiltins(report, sent);
  const added = tokensOf(sent) - tokensOf(bare);
  expect(Math.abs(report.totals.mcpUpfront - added)).toBeLessThanOrEqual(Math.max(15, added * 0.02));

  const { inventory, details } = await new Workbench(bench.scratch, 'grok').load();
  const kept = inventory.tools.filter(({ server, dropped }) => server !== null && !dropped);
  expect(sent.found?.toSorted()).toEqual(kept.map(({ wireName }) => wireName).toSorted());
  const hits = sent.results.join('\n').match(/^ {8}\{$.*?^ {8}\}/gms) ?? [];
  expect(hits.map(withoutScore).toSorted()).toEqual(
    kept.map(({ id }) => withoutScore(details.get(id).line)).toSorted(),
  );
});

test.each(BACKENDS)("the built-ins and the reminder are right for a model of the user's on %s", async (backend) => {
  const files = { [USER]: stringify({ ...modelFor(backend), mcp_servers: { own: saying('Mine.') } }) };
  const bench = makeBench('grok', { files });
  const [report, sent] = [await bench.list('--connect'), await bench.capture()];
  expectBuiltins(report, sent);
  expect(Math.abs(report.totals.upfront + report.systemPrompt - tokensOf(sent))).toBeLessThanOrEqual(15);
});

test('what Tare switches off is neither sent nor found, wherever the server comes from', async () => {
  const foreign = {
    'home/.claude.json': { mcpServers: { claude: saying('From Claude.'), stopped: saying('Stopped.') } },
    'home/.cursor/mcp.json': { mcpServers: { emptied: saying('Emptied.') } },
  };
  const own = { mcp_servers: { own: saying('Mine.'), disabled: saying('Disabled.'), elsewhere: saying('Elsewhere.') } };
  const bench = makeBench('grok', { files: { [USER]: stringify(own), ...foreign } });
  const before = await bench.list('--connect');
  const offs = [
    'own first',
    'claude second',
    'emptied first second',
    '--builtin web_search write spawn_subagent',
    'stopped',
    'disabled',
  ];
  for (const words of offs) await bench.tare('off', ...words.split(' '));
  await bench.tare('off', 'elsewhere', '--scope', 'project');

  const sent = await searchAll(bench, before);
  expect(sent.found?.toSorted()).toEqual(['claude__first', 'own__second']);
  expect(sent.text.match(/^- \w+ \(\d.*/gm)).toEqual(['- claude (1 tool): From Claude.', '- own (1 tool): Mine.']);
  expect(sent.tools.filter(({ name }) => ['web_search', 'write', 'spawn_subagent'].includes(name))).toEqual([]);
  expectBuiltins(await bench.list(), sent);
  for (const [file, value] of Object.entries(foreign)) expect(JSON.parse(bench.scratch.read(file))).toEqual(value);
});

test('Tare and Grok take each server from the same file, in an untrusted folder and in a trusted one', async () => {
  const bench = makeBench('grok', {});
  const { scratch } = bench;
  // Each place declares its own name and those of all stronger places, and says which place it is.
  const places = ['project', 'user', 'local', 'claude', 'cursorhere', 'cursor', 'mcp', 'projectplugin', 'plugin'];
  const at = (place: string) => {
    const names = [place, `${place}_next`, `${places[places.indexOf(place) - 1]}_next`];
    return Object.fromEntries(names.map((name) => [name, saying(`From ${place}`)]));
  };
  scratch.write('project/.grok/config.toml', stringify({ mcp_servers: at('project') }));
  scratch.write(USER, stringify({ mcp_servers: at('user'), plugins: { enabled: ['near', 'far'] } }));
  scratch.write('home/.claude.json', {
    mcpServers: at('claude'),
    projects: { [scratch.project]: { mcpServers: at('local') } },
  });
  scratch.write('project/.cursor/mcp.json', { mcpServers: at('cursorhere') });
  scratch.write('home/.cursor/mcp.json', { mcpServers: at('cursor') });
  scratch.write('project/.mcp.json', { mcpServers: at('mcp') });
  scratch.write('project/.grok/plugins/near/.mcp.json', { mcpServers: at('projectplugin') });
  scratch.write('home/.grok/plugins/far/.mcp.json', { mcpServers: at('plugin') });
  scratch.write('system/grok/managed_config.toml', stringify({ denied_mcp_servers: [{ server_name: 'CURSOR' }] }));

  // In a terminal Grok asks, and has a session only after a yes.
  for (const [trusted, session] of [
    [false, 'headless'],
    [false, 'interactive'],
    [true, 'headless'],
  ] as const) {
    scratch.write('home/.grok/trusted_folders.toml', stringify({ folders: { [scratch.project]: { trusted } } }));
    const { setup } = await new Workbench(scratch, 'grok', { session }).load();
    const expected = setup.servers
      .filter(({ starts }) => starts)
      .map(({ name, launch }) => `- ${name} (2 tools): ${JSON.parse(launch.args[1]).instructions}`);
    expect(expected.includes('- project (2 tools): From project')).toBe(trusted || session === 'interactive');
    expect((await bench.capture({ session })).text.match(/^- \w+ \(\d.*/gm)).toEqual(expected.toSorted());
  }
});

test("Verify agrees, on a copy with another client's server, a project's and a model of the user's", async () => {
  const user = {
    models: { default: 'mine' },
    model: { mine: { model: 'local', base_url: 'http://127.0.0.1:9/v1', api_key: 'unused' } },
    disabled_mcp_tools: { claude: ['first'] },
    workflows: { enabled: false },
    skills: { disabled: ['idle'] },
    plugins: { enabled: ['kit'] },
    mcp_servers: { ...AWKWARD, off: { ...saying('Off.'), enabled: false } },
  };
  const files = {
    [USER]: stringify(user),
    'home/.claude.json': { mcpServers: { claude: saying('From Claude.') } },
    'home/.grok/AGENTS.md': 'Keep commits small.',
    'home/.grok/skills/idle/SKILL.md': skillText('idle'),
    'home/.claude/skills/plan/SKILL.md': skillText('plan'),
    'home/.grok/plugins/kit/skills/saw/SKILL.md': skillText('saw'),
    'project/.mcp.json': { mcpServers: { untrusted: saying('Asked about.') } },
  };
  const bench = makeBench('grok', { files });
  await bench.list('--connect', '--trust');
  const before = bench.scratch.snapshot();
  await expectVerified(bench, ['instructions', 'skill']);
  expect(bench.scratch.snapshot()).toEqual(before);
});

test("Verify takes Grok's own workflow for no skill", async () => {
  const { kinds } = await expectVerified(makeBench('grok', { session: 'headless' }), []);
  expect(kinds.filter(({ kind, sent }) => kind === 'skill' && sent > 0)).toEqual([]);
});
