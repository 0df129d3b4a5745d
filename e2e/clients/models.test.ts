import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { REPOSITORY } from '../support/scratch.ts';
import { makeBench, mcpToolsOf } from './bench.ts';
import { listingServer } from './configure.ts';

const listing = (...tools: object[]) => [
  process.execPath,
  `${REPOSITORY}/e2e/clients/listing-server.js`,
  JSON.stringify({ tools }),
];

const properties = {
  choice: { type: 'integer', enum: [1, 2] },
  late: { enum: [1], type: 'number' },
  maybe: { type: ['string', 'null'], description: 'd' },
  list: { type: 'array' },
  tuple: { type: 'array', items: [{ type: 'string' }, { type: 'number' }] },
  odd: { type: 'string', properties: {}, required: [] },
  linked: { $ref: '#/$defs/A', description: 'beside' },
};
const awkward = {
  name: 't',
  inputSchema: { type: 'object', properties, required: ['choice', 'gone'], $defs: { A: { type: ['null'] } } },
};

test.each(['gemini-3-pro', 'kimi-k2'])('OpenCode 1 reshapes a schema for %s as Tare says', async (model) => {
  const bench = makeBench('opencode-1', { servers: { s: listing(awkward) }, model });
  const [tool] = mcpToolsOf(await bench.list('--connect'));
  expect(tool?.tokens).toBe(countTokens((await bench.capture()).tools.find(({ name }) => name === 's_t')?.json ?? ''));
});

test('with tool search on auto, Claude Code stops deferring where Tare says', async () => {
  const tools = Array.from({ length: 8 }, (_, index) => ({
    name: `t${index}`,
    description: 'word '.repeat(700),
    inputSchema: { type: 'object' },
  }));
  const bench = makeBench('claude-code', {
    session: 'headless',
    servers: { s: listing(...tools) },
    env: { ENABLE_TOOL_SEARCH: 'auto:2' },
  });
  const defers = async () => [
    mcpToolsOf(await bench.list('--connect')).every((tool) => tool.upfront !== tool.tokens),
    !(await bench.capture()).tools.some(({ name }) => name.startsWith('mcp__')),
  ];
  expect(await defers()).toEqual([true, true]);
  await bench.tare('off', 's', 't0', 't1', 't2', 't3');
  expect(await defers()).toEqual([false, false]);
});

test.each([
  ['claude-code', ['tool_before']],
  ['opencode-1', ['tool_before', 'tool_behind']],
] as const)('of the pages around an empty cursor, %s sends %j', async (program, sent) => {
  const names = ['tool_before', 'tool_behind'];
  const [tools, secondPage] = names.map((name) => [{ name, inputSchema: { type: 'object' } }]);
  const servers = { s: listingServer({ tools, secondPage, cursor: '' }) };
  const bench = makeBench(program, { session: 'headless', servers });
  const listed = mcpToolsOf(await bench.list('--connect'));
  expect(listed.map(({ name, enabled }) => [name, enabled])).toEqual(names.map((name, at) => [name, at < sent.length]));
  const request = JSON.stringify(await bench.capture());
  expect(names.filter((name) => request.includes(name))).toEqual(sent);
  if (program === 'claude-code') await bench.tare('verify');
});
