import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { describe, expect, test } from 'vitest';
import { WIRES } from '../../electron/clients/opencode/verify-run.ts';
import { REFERENCE_SERVERS as servers } from '../support/scratch.ts';
import { makeBench, mcpToolsOf, namesIn, shownBy, tokensOf, withoutCodeMode } from './bench.ts';
import { configure, listingServer } from './configure.ts';
import { quickSession } from './sample.ts';

const isMcp = (name) => /^(mcp__|filesystem_|memory_|everything_)/.test(name);

/** Returns the names of the tools that were sent whole. */
async function expectExactCounts(bench) {
  const whole = mcpToolsOf(await bench.list('--connect')).filter((tool) => tool.upfront === tool.tokens);
  const captured = (await bench.capture()).tools.filter(({ name }) => isMcp(name));
  expect(Object.fromEntries(whole.map((tool) => [tool.wireName, tool.tokens]))).toEqual(
    Object.fromEntries(captured.map((tool) => [tool.name, countTokens(tool.json)])),
  );
  return captured.map(({ name }) => name);
}

describe('a tool that is sent whole has the count of its captured definition', () => {
  test('claude-code with tool search off', async () => {
    const bench = makeBench('claude-code', { session: 'headless', servers, env: { ENABLE_TOOL_SEARCH: 'false' } });
    expect(await expectExactCounts(bench)).toHaveLength(39);
  });

  test("claude-code with alwaysLoad on a server and in a tool's _meta", async () => {
    const inputSchema = { type: 'object', properties: { text: { type: 'string' } } };
    const notes = listingServer({
      tools: [
        { name: 'add', description: 'Adds a note.', inputSchema, _meta: { 'anthropic/alwaysLoad': true } },
        { name: 'find', description: 'Finds a note.', inputSchema },
      ],
    });
    const bench = makeBench('claude-code', {
      session: 'headless',
      servers: { ...servers, notes },
      serverKeys: { memory: { alwaysLoad: true } },
    });
    const whole = await expectExactCounts(bench);
    expect(whole.filter((name) => !name.startsWith('mcp__memory__'))).toEqual(['mcp__notes__add']);
    expect(whole).toHaveLength(10);
  });

  test.each(WIRES)('opencode-1 in the %s format', async (wire) => {
    expect(await expectExactCounts(makeBench('opencode-1', { servers, wire }))).toHaveLength(37);
  });

  test.each(WIRES)('opencode-2 without Code Mode in the %s format', async (wire) => {
    const bench = makeBench('opencode-2', { servers, serverKeys: withoutCodeMode(servers), wire });
    expect(await expectExactCounts(bench)).toHaveLength(39);
  });
});

test.each(['claude-code', 'opencode-1', 'opencode-2'])(
  'mcpUpfront is what the servers add to a default request of %s',
  async (program) => {
    const bench = makeBench(program, { ...quickSession(program), servers });
    const { totals } = await bench.list('--connect');
    const withServers = tokensOf(await bench.capture());
    configure(bench.scratch, program, {});
    const added = withServers - tokensOf(await bench.capture());

    expect(added).toBeGreaterThan(500);
    const difference = Math.abs(totals.mcpUpfront - added);
    expect(difference, `Tare says ${totals.mcpUpfront}, the client added ${added}`).toBeLessThanOrEqual(
      Math.max(15, 0.02 * added),
    );
  },
);

test("the tools that cost something up front are those in OpenCode 2's catalog, as switches move", async () => {
  const bench = makeBench('opencode-2', { servers });
  const expectSameTools = async (report) => {
    const costing = [...mcpToolsOf(report), ...report.builtins].filter((tool) => tool.enabled && tool.upfront > 0);
    const sent = await bench.capture();
    const names = namesIn(sent).sort();
    expect(costing.map((tool) => tool.wireName).sort()).toEqual(names);
    return { names, shown: shownBy(report), tokens: tokensOf(sent) };
  };

  const before = await expectSameTools(await bench.list('--connect'));
  await bench.tare('off', 'memory', 'add_observations', 'delete_relations', 'read_graph');
  await bench.tare('off', 'everything', 'echo');
  const after = await expectSameTools(await bench.list());

  expect(before.shown - after.shown).toBe(before.tokens - after.tokens);
  const left = before.names.filter((name) => !after.names.includes(name));
  expect(left).toEqual(expect.arrayContaining(['everything_echo', 'memory_add_observations']));
  expect(
    after.names.filter((name) => !before.names.includes(name)),
    'tools that took the free places',
  ).not.toEqual([]);
});

test("in OpenCode 2 a server's tool gives way to one of OpenCode's own, and `browser` has a longer heading", async () => {
  const listing = (...names: string[]) =>
    listingServer({ tools: names.map((name) => ({ name, description: 'Ours.', inputSchema: { type: 'object' } })) });
  const own = { browser: listing('navigate', 'tabs_list', 'kept'), opencode: listing('models') };
  const bench = makeBench('opencode-2', { servers: own });
  const report = await bench.list('--connect');
  expect(mcpToolsOf(report).flatMap(({ name, upfront }) => (upfront ? name : []))).toEqual(['kept']);
  const sent = await bench.capture();
  expect(sent.text.match(/tools\.[\w.]+(?=\(.*Ours\.)/g)).toEqual(['tools.browser.kept']);
  const section = /^- browser \(.*\n.*\n/m.exec(sent.text)?.[0] ?? '';
  expect(Math.abs(report.totals.mcpUpfront - countTokens(section))).toBeLessThanOrEqual(2);
});
