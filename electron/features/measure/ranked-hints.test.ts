import { expect, test } from 'vitest';
import type { RawTool } from '../../mcp/protocol/listing.ts';
import { type RankedHints, rankedHints } from './ranked-hints.ts';

const count = (text: string): number => text.length;
const hintsOn = (tools: RawTool[]): RankedHints => rankedHints(tools, [], count, (text) => text);
const sizeOf = (tools: RawTool[]): number => count(JSON.stringify(tools));
const NAMES = ['read_page', 'move_page', 'lock_page'];

test('a cause that tools share is one hint, which saves what mending it does', () => {
  const [Used, Unused] = [{ type: 'string' }, { description: 'x'.repeat(500) }];
  const withDefinitions = ($defs: object): RawTool[] =>
    NAMES.map((name) => ({
      name,
      description: 'Works on a wiki.',
      inputSchema: { type: 'object', properties: { id: { $ref: '#/$defs/Used' } }, $defs },
    }));
  const [before, after] = [withDefinitions({ Used, Unused }), withDefinitions({ Used })];
  expect(hintsOn(before).advice).toMatchObject([
    { cause: 'unused-definitions', saves: sizeOf(before) - sizeOf(after), tools: NAMES.map((name) => ({ name })) },
  ]);
  expect(hintsOn(after)).toEqual({ advice: [], hints: [] });
});

test('the largest saving comes first, and one copy of a repeated sentence stays', () => {
  const sentence = 'Every call needs a workspace that you have joined before.';
  const tools = [
    { name: 'run', description: 'Starts a job.', inputSchema: {} },
    ...NAMES.map((name) => ({ name, description: `Works on a wiki. ${sentence}`, inputSchema: {} })),
    { name: 'write_essay', description: 'y'.repeat(998), inputSchema: {} },
  ];
  const { advice, hints } = hintsOn(tools);
  expect(advice.map(({ cause, saves }) => [cause, saves])).toEqual([
    ['heavy-description', 900],
    ['repeated-text', 2 * sentence.length],
    ['vague-name', 0],
  ]);
  expect(hints.map(({ saves }) => saves)).toEqual([0, 0, sentence.length, sentence.length, 900]);
});
