import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { entriesFor } from '../../build/measure/gemini.ts';
import { REFERENCE_SERVERS } from '../support/scratch.ts';
import { makeBench, mcpToolsOf, namesIn, tokensOf } from './bench.ts';
import { listingServer } from './configure.ts';
import { expectVerified, skillText } from './item-checks.ts';

const USER = 'home/.gemini/settings.json';
/** Only a headless session waits for the servers' instructions. */
const HEADLESS = { session: 'headless' } as const;
const tool = (name, keys = {}) => ({ name, description: `Does ${name}.`, inputSchema: { type: 'object' }, ...keys });

const properties = {
  maybe: { type: ['null', 'string'], description: 'Ünïcödé 日本語' },
  either: { type: ['string', 'number'] },
  list: { type: 'array', items: { nullable: false, type: ['integer', 'null'] }, default: [{ type: ['a', 'null'] }] },
  wait_for_previous: { type: 'string' },
  last: { anyOf: [{ const: 1 }, { type: 'null' }] },
};
const AWKWARD = {
  'odd server': listingServer({
    instructions: 'Be careful. '.repeat(500),
    tools: [
      tool('dot.colon:dash-'),
      tool('twin name'),
      tool('twin_name', { description: 'The later of the two is sent.' }),
      tool(`${'long_'.repeat(20)}end`, { description: 'Wordy. '.repeat(900) }),
      tool('bare', { description: undefined }),
      tool('shapes', { inputSchema: { additionalProperties: false, required: ['maybe'], properties, type: 'object' } }),
    ],
  }),
  paged: listingServer({ tools: [tool('first')], secondPage: [tool('second')], resources: [] }),
  mcp_prefixed: listingServer({ tools: [tool('one')] }),
  rejected: listingServer({
    instructions: 'Sent all the same.',
    tools: [tool('fine'), tool('odd', { inputSchema: { type: 'string' } })],
  }),
};

function benchWith(servers, files = {}) {
  const bench = makeBench('gemini', { files: { ...files, [USER]: settingsWith(servers) } });
  bench.scratch.write('home/.gemini/trustedFolders.json', { [bench.scratch.project]: 'TRUST_FOLDER' });
  return bench;
}

const settingsWith = (servers) => ({ tools: { useRipgrep: false }, mcpServers: entriesFor(servers) });
const countsIn = (tools) => Object.fromEntries(tools.map(({ name, json }) => [name, countTokens(json)]));
const countsOf = (tools) =>
  Object.fromEntries(tools.filter(({ upfront }) => upfront > 0).map(({ wireName, tokens }) => [wireName, tokens]));

test('the figures for reference and awkward servers are those of the request', async () => {
  const bench = benchWith({});
  const without = tokensOf(await bench.capture(HEADLESS));
  for (const servers of [REFERENCE_SERVERS, AWKWARD]) {
    bench.scratch.write(USER, settingsWith(servers));
    const report = await bench.list('--connect');
    const sent = await bench.capture(HEADLESS);
    expect(countsOf(mcpToolsOf(report))).toEqual(countsIn(sent.tools.filter(({ name }) => name.startsWith('mcp_'))));
    const added = tokensOf(sent) - without;
    expect(added).toBeGreaterThan(2000);
    expect(Math.abs(report.totals.mcpUpfront - added)).toBeLessThanOrEqual(Math.max(15, 0.02 * added));
  }
});

test('the built-ins are those of an interactive session', async () => {
  const bench = benchWith({});
  const { tools } = await bench.capture();
  expect(countsOf((await bench.list()).builtins), 'The data is stale: npm run measure').toEqual(countsIn(tools));
});

test('what is off is not sent, in each scope and by each kind of rule, and Verify agrees', async () => {
  const listed = (...names) => listingServer({ instructions: `Has ${names}.`, tools: names.map((name) => tool(name)) });
  const mcpServers = entriesFor({ kit: listed('saw', 'drill') });
  const bench = benchWith(
    { notes: listed('add', 'find', 'wipe', 'read_file', 'glob'), mail: listed('send'), chat: listed('post') },
    {
      'home/.gemini/extensions/kit/gemini-extension.json': { name: 'kit', version: '1.0.0', mcpServers },
      'home/.gemini/extensions/kit/skills/saw/SKILL.md': skillText('saw'),
      'home/.gemini/skills/idle/SKILL.md': skillText('idle'),
      'home/.gemini/agents/critic.md': skillText('critic'),
      'project/GEMINI.md': 'Keep commits small.\n@./style.md\nAnd tidy.\n',
      'project/style.md': 'Write plainly.',
      'home/.gemini/mcp-server-enablement.json': { chat: { enabled: false } },
      'home/.gemini/policies/mine.toml':
        '[[rule]]\ntoolName = ["mcp_notes_wipe", "glob"]\ndecision = "deny"\npriority = 9\n',
    },
  );
  await bench.list('--connect');
  await bench.tare('off', 'notes', 'add', '--scope=user');
  await bench.tare('off', 'notes', 'find', '--scope=project');
  await bench.tare('off', 'kit', 'saw', '--scope=user');
  await bench.tare('off', 'mail', '--scope=project');
  await bench.tare('off', '--skill', 'idle');
  await bench.tare('off', '--builtin', 'read_file', '--scope=project');

  const sent = await bench.capture(HEADLESS);
  const names = namesIn(sent);
  expect(names.filter((name) => name.startsWith('mcp_')).sort()).toEqual(['mcp_kit_drill', 'mcp_notes_read_file']);
  expect(names).not.toContain('read_file');
  expect(sent.text).not.toMatch(/Has (?:send|post)/);
  const on = mcpToolsOf(await bench.list()).filter(({ enabled, name }) => enabled && name !== 'send');
  expect(on.map(({ wireName }) => wireName).sort()).toEqual(['mcp_kit_drill', 'mcp_notes_read_file']);
  const { outcome, tools } = await expectVerified(bench, ['instructions', 'skill', 'subagent'], ['folder-tree']);
  expect(outcome).toBe('matches');
  expect(tools.find(({ name }) => name === 'activate_skill')?.result).toBe('match');
});
