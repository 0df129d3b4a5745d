import { expect, test } from 'vitest';
import { REFERENCE_SERVERS as servers } from '../support/scratch.ts';
import { makeBench, shownBy, tokensOf } from './bench.ts';
import { quickSession } from './sample.ts';

const MODES = { everything: 'brief', filesystem: 'group', memory: 'search' };
const entities = [{ name: 'Åsa', entityType: 'person', observations: ['says "hi"'] }];

const DIRECT = [
  ['everything', 'get-sum', { a: 2, b: 3 }],
  ['filesystem', 'read_file', { path: 'note.txt' }],
  ['memory', 'open_nodes', { names: ['Åsa'] }],
] as const;
const THROUGH = [
  DIRECT[0],
  ['filesystem', 'file_read', { action: 'read_file', arguments: DIRECT[1][2] }],
  ['memory', 'execute', { action: 'open_nodes', args: DIRECT[2][2] }],
] as const;

test.each([
  ['claude-code', (server: string, tool: string) => `mcp__${server}__${tool}`],
  ['opencode-1', (server: string, tool: string) => `${server}_${tool}`],
] as const)(
  '%s gets the same results through each mode, and sends less by what Tare showed',
  async (program, wireName) => {
    const bench = makeBench(program, { ...quickSession(program), servers, env: { ENABLE_TOOL_SEARCH: 'false' } });
    const { scratch } = bench;
    scratch.write('project/note.txt', 'A note in the project.');
    const graph = scratch.write('graph.jsonl', JSON.stringify({ type: 'entity', ...entities[0] }));
    if (program === 'claude-code') {
      const allow = Object.keys(servers).map((name) => `mcp__${name}`);
      scratch.write('home/.claude/settings.json', { permissions: { allow } });
    }
    const turn = (calls: typeof DIRECT | typeof THROUGH) =>
      bench.capture({
        env: { ENABLE_TOOL_SEARCH: 'false', MEMORY_FILE_PATH: graph },
        calls: calls.map(([server, tool, input]) => ({ name: wireName(server, tool), input })),
      });

    const [shownBefore, before] = [await bench.list('--connect'), await turn(DIRECT)];
    expect(before.results).toEqual(
      ['is 5', 'A note in the project.', 'Åsa'].map((text) => expect.stringContaining(text)),
    );
    for (const [server, mode] of Object.entries(MODES)) await bench.tare('slim', server, '--mode', mode);
    const [shownAfter, after] = [await bench.list(), await turn(THROUGH)];

    expect(after.results).toEqual(before.results);
    expect(tokensOf(before) - tokensOf(after)).toBeGreaterThan(1000);
    expect(shownBy(shownBefore) - shownBy(shownAfter)).toBe(tokensOf(before) - tokensOf(after));
  },
);
