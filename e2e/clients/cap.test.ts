import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { REFERENCE_SERVERS } from '../support/scratch.ts';
import { makeBench, namesIn, shownBy, tokensOf } from './bench.ts';

const LOG = Array.from({ length: 1200 }, (_, line) => `line ${line}: all is well`).join('\n');

const wireName = (tool: string): string => `mcp__files__${tool}`;

test('Claude Code gives its model a capped result, and sends the reader at the price shown', async () => {
  const env = { ENABLE_TOOL_SEARCH: 'false' };
  const bench = makeBench('claude-code', {
    session: 'headless',
    servers: { files: REFERENCE_SERVERS.filesystem },
    env,
  });
  bench.scratch.write('project/log.txt', LOG);
  bench.scratch.write('home/.claude/settings.json', { permissions: { allow: ['mcp__files'] } });
  const read = { name: wireName('read_text_file'), input: { path: 'log.txt' } };

  const [shownBefore, before] = [await bench.list('--connect'), await bench.capture({ calls: [read] })];
  expect(before.results[0]).toContain('line 600:');
  await bench.tare('slim', 'files', '--max-result', '500');
  const calls = [read, { name: wireName('read_result'), input: { id: 'r0' } }];
  const [shownAfter, after] = [await bench.list(), await bench.capture({ calls })];

  expect(after.results).toEqual([
    expect.stringMatching(/line 0:.*Tare cut .* read_result with id .*line 1199:/s),
    expect.stringContaining('No result has that id'),
  ]);
  expect(countTokens(after.results[0])).toBeLessThanOrEqual(500);
  expect(namesIn(after)).toContain(wireName('read_result'));
  expect(shownBy(shownAfter) - shownBy(shownBefore)).toBe(tokensOf(after) - tokensOf(before));
});
