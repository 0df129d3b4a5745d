import { describe, expect, test } from 'vitest';
import { REFERENCE_SERVERS as servers } from '../support/scratch.ts';
import { makeBench, mcpToolsOf, namesIn, shownBy, tokensOf, withoutCodeMode } from './bench.ts';
import { quickSession } from './sample.ts';

const CASES = [
  {
    program: 'claude-code',
    scopes: ['user', 'project', 'local'],
    prefix: (server) => `mcp__${server}__`,
    builtins: ['ScheduleWakeup', 'WebFetch'],
  },
  {
    program: 'opencode-1',
    scopes: ['user', 'project'],
    prefix: (server) => `${server}_`,
    builtins: ['todowrite', 'webfetch'],
  },
  {
    program: 'opencode-2',
    scopes: ['user', 'project'],
    prefix: (server) => `${server}_`,
    builtins: ['subagent', 'webfetch'],
    // A full catalog hides most tools, so their absence would prove nothing.
    serverKeys: withoutCodeMode(servers),
  },
];

const TOOLS = ['delete_entities', 'read_graph', 'search_nodes'];

/** Returns a function that checks Tare's saving since now against the next request, and tells what changed. */
async function watchRequests(bench, report) {
  const first = await bench.capture();
  return async (label = '') => {
    const [shown, sent] = [shownBy(await bench.list()), await bench.capture()];
    expect.soft(shownBy(report) - shown, `the saving ${label}`).toBe(tokensOf(first) - tokensOf(sent));

    const [had, has] = [namesIn(first).sort(), namesIn(sent).sort()];
    return { gone: had.filter((name) => !has.includes(name)), come: has.filter((name) => !had.includes(name)) };
  };
}

describe.each(CASES)('$program', ({ program, scopes, prefix, builtins, serverKeys }) => {
  const targets = [['memory', ...TOOLS], ['everything'], ['--builtin', ...builtins]];

  test('after off in each scope, exactly those tools are missing', async () => {
    const bench = makeBench(program, { ...quickSession(program), servers, serverKeys });
    const report = await bench.list('--connect');
    const everything = mcpToolsOf(report)
      .map((tool) => tool.wireName)
      .filter((name) => name.startsWith(prefix('everything')));
    expect(everything.length).toBeGreaterThan(10);
    const goneBy = [TOOLS.map((name) => prefix('memory') + name), everything, builtins];

    // A client takes seconds to start, so every switch is held against one first request.
    const change = await watchRequests(bench, report);
    for (const scope of scopes) {
      // Each has a request of its own, since errors in their savings could cancel in a shared one.
      for (const [index, target] of targets.entries()) {
        const label = `off ${target.join(' ')} --scope ${scope}`;
        await bench.tare('off', ...target, '--scope', scope);
        expect(await change(label), label).toEqual({ gone: goneBy[index].toSorted(), come: [] });
        await bench.tare('undo');
        expect(shownBy(await bench.list()), label).toBe(shownBy(report));
      }
    }
  });

  test('off then on in each scope gives back the same bytes', async () => {
    const bench = makeBench(program, { ...quickSession(program), servers, serverKeys });
    await bench.list('--connect');
    const original = bench.scratch.snapshot();
    for (const scope of scopes) {
      for (const target of targets) {
        await bench.tare('off', ...target, '--scope', scope);
        expect(bench.scratch.snapshot(), scope).not.toEqual(original);
        await bench.tare('on', ...target, '--scope', scope);
        expect(bench.scratch.snapshot(), scope).toEqual(original);
      }
    }
  });
});

test.each([
  ['claude-code', ['Bash', 'SendMessage', 'Skill'], ['Bash', 'Monitor', 'SendMessage', 'Skill'], ['Glob', 'Grep']],
  ['opencode-1', ['edit', 'skill'], ['edit', 'skill', 'write'], []],
  ['opencode-2', ['edit', 'shell'], ['edit', 'opencode_worktree_remove', 'shell', 'write'], []],
])('the saving holds in %s without %j, which change other built-ins', async (program, off, gone, come) => {
  const bench = makeBench(program, { ...quickSession(program) });
  const change = await watchRequests(bench, await bench.list());
  await bench.tare('off', '--builtin', ...off);
  expect(await change()).toEqual({ gone, come });
});
