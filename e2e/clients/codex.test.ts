import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { measureCodexModel } from '../../build/measure/codex.ts';
import { DEFAULT_MODEL, measuredFor } from '../../electron/clients/codex/models.ts';
import { lookUps } from '../../electron/clients/codex/verify-copy.ts';
import { REFERENCE_SERVERS } from '../support/scratch.ts';
import { makeBench, mcpToolsOf, tokensOf } from './bench.ts';
import { listingServer } from './configure.ts';

const USER = 'home/.codex/config.toml';

const object = (properties = {}, rest = {}) => ({ type: 'object', properties, ...rest });
const tool = (name, inputSchema = object(), rest = {}) => ({ name, description: 'A gadget.', inputSchema, ...rest });
const many = (count, schema) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`field${at}`, schema]));
const nested = (depth) => (depth === 0 ? {} : object({ inner: nested(depth - 1), ...many(50, { type: 'string' }) }));

const awkward = listingServer({
  instructions: ` Mind the "gadgets" é. ${'Take care. '.repeat(30)}\n\nA second paragraph.\n`,
  tools: [
    ...['get.item', 'get-item', 'résumé now', '_private', `long_${'n'.repeat(130)}`].map((name) => tool(name)),
    { name: 'undescribed', inputSchema: { type: 'object' } },
    tool(
      'keywords',
      object(
        {
          size: { type: 'integer', minimum: 1, default: 2, description: 'How many,\n  at most' },
          kind: { const: 'plain' },
          tree: { $ref: '#/$defs/Tree', description: 'A tree' },
          either: { oneOf: [{ type: 'string', format: 'uri' }, { type: ['number', 'null'] }] },
          both: { allOf: [object({ a: true }), { required: ['a'] }] },
          list: { type: 'array', minItems: 1, maxItems: 4 },
          'odd-key': { additionalProperties: { type: 'number' } },
          loose: { description: 'Of no type' },
        },
        { required: ['size'], $defs: { Tree: object({ next: { $ref: '#/$defs/Tree' } }), Spare: object() } },
      ),
      { outputSchema: object({ total: { type: 'number', description: 'The sum' } }, { required: ['total'] }) },
    ),
    tool('wordy', object(many(30, { type: 'string', description: 'Some words. '.repeat(20) }))),
    tool('deep', nested(5)),
    tool('tuple', object({ pair: { type: 'array', items: [{ type: 'string' }] } })),
    tool('for_the_app', object(), { _meta: { ui: { visibility: ['app'] } } }),
  ],
});

function configOf(servers, model, keys = {}) {
  const entries = Object.entries<string[]>(servers).map(([name, [command, ...args]]) => [
    name,
    { command, args, ...keys },
  ]);
  return stringify({ model, mcp_servers: Object.fromEntries(entries) });
}

const malformed = listingServer({ tools: [tool('sound'), tool('unsound', object(), { description: 5 })] });
const servers = { ...REFERENCE_SERVERS, 'odd-one': awkward, malformed };
const isMcp = ({ name }) => name.startsWith('mcp__');
const countsOf = (tools) => Object.fromEntries(tools.map(({ name, json }) => [name, countTokens(json)]));
const script = (input) => ({ item: { type: 'custom_tool_call', name: 'exec', input } });

test.each([
  ['code mode', 'code', DEFAULT_MODEL, {}, false],
  ['code mode with omit_tools_from', 'code', DEFAULT_MODEL, { omit_tools_from: ['deferred'] }, true],
  ['tool search', 'search', 'gpt-5.5', {}, false],
  ['everything sent', 'eager', 'local-model', {}, true],
] as const)('%s: the figures are true, and off is off', async (_title, mode, model, keys, sentWhole) => {
  const bench = makeBench('codex', { session: 'headless', files: { [USER]: configOf(servers, model, keys) } });
  await bench.list('--connect');
  await bench.tare('off', 'filesystem', 'write_file', 'move_file');
  const report = await bench.list();
  const tools = mcpToolsOf(report);
  const left = tools.filter(
    ({ enabled, name }) => enabled && !['tuple', 'for_the_app', 'sound', 'unsound'].includes(name),
  );
  expect(tools.length - left.length).toBe(6);

  const sent = await bench.capture({
    calls: lookUps(mode, [...Object.keys(servers), ...tools.map(({ name }) => name)]),
  });
  const whole = [...report.builtins, ...tools].filter((tool) => tool.enabled && tool.upfront);
  expect(Object.fromEntries(whole.map((tool) => [tool.wireName, tool.tokens]))).toEqual(countsOf(sent.tools));
  expect(sent.tools.filter(isMcp)).toHaveLength(sentWhole ? left.length : 0);
  if (mode !== 'eager') expect(sent.found?.toSorted()).toEqual(left.map(({ wireName }) => wireName).sort());

  await bench.tare('verify');

  bench.scratch.write(USER, configOf({}, model));
  const added = tokensOf(sent) - tokensOf(await bench.capture());
  expect(added).toBeGreaterThan(50);
  expect(Math.abs(report.totals.mcpUpfront - added)).toBeLessThanOrEqual(Math.max(15, 0.02 * added));
});

test("a switch on the user's server stays out of a trusted project's file, and an untrusted project's is skipped", async () => {
  const config = configOf(
    { notes: listingServer({ tools: ['a', 'b', 'c'].map((name) => tool(name)) }) },
    'local-model',
    {
      disabled_tools: ['a'],
    },
  );
  const bench = makeBench('codex', { session: 'headless' });
  const trust = stringify({ projects: { [bench.scratch.project]: { trust_level: 'trusted' } } });
  bench.scratch.write(USER, config + trust);
  const expectSent = async (names) => {
    const report = await bench.list();
    const on = [...report.builtins, ...mcpToolsOf(report)].filter(({ enabled }) => enabled);
    const sent = await bench.capture();
    expect(sent.tools.map(({ name }) => name).sort()).toEqual(on.map(({ wireName }) => wireName).sort());
    expect(sent.tools.filter(isMcp).map(({ name }) => name)).toEqual(names);
  };
  await bench.list('--connect');
  await bench.tare('off', 'notes', 'b');
  await bench.tare('off', '--builtin', 'exec_command', 'web_search', '--scope', 'project');
  await expectSent(['mcp__notes__c']);
  await bench.tare('verify');

  bench.scratch.write(USER, config);
  await expectSent(['mcp__notes__b', 'mcp__notes__c']);

  // A teammate, who has no such server.
  bench.scratch.write(USER, configOf({}, 'local-model', {}) + trust);
  await expectSent([]);
});

test('a look-up adds what Tare says, and usage counts the calls in the history that it leaves', async () => {
  const keys = { default_tools_approval_mode: 'approve' };
  const config = configOf({ 'odd-one': awkward, memory: REFERENCE_SERVERS.memory }, DEFAULT_MODEL, keys);
  const bench = makeBench('codex', { session: 'headless', files: { [USER]: config } });
  const tools = mcpToolsOf(await bench.list('--connect')).filter((tool) => tool.lookup);
  const { results } = await bench.capture({
    calls: [
      script('// @exec: {"max_output_tokens": 99999}\nfor (const tool of ALL_TOOLS) text(JSON.stringify(tool))'),
      script('await tools.mcp__memory__read_graph({}); await tools.mcp__memory__read_graph({})'),
    ],
  });
  const printed = (results[0] ?? '').split('\n').filter((line) => line.startsWith('{"name":"mcp__'));
  expect(Object.fromEntries(tools.map((tool) => [tool.wireName, tool.lookup]))).toEqual(
    countsOf(printed.map((json) => ({ name: JSON.parse(json).name, json }))),
  );

  const call = { type: 'function_call', namespace: 'mcp__odd_one', name: '_private', arguments: '{}' };
  await bench.capture({ model: 'local-model', calls: [{ item: call }] });
  const usage = JSON.parse(await bench.tare('usage'));
  const used = usage.servers.flatMap((server) => server.tools).filter(({ calls }) => calls > 0);
  expect(Object.fromEntries(used.map(({ name, calls }) => [name, calls]))).toEqual({ read_graph: 2, _private: 1 });
  expect(usage).toMatchObject({ questions: 2, requests: 5 });
});

test("the default model's built-ins are as measured", async () => {
  const { tools, texts } = await measureCodexModel(DEFAULT_MODEL);
  expect(measuredFor(DEFAULT_MODEL)).toMatchObject({ tools, texts });
});
