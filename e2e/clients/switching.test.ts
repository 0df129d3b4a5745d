import { describe, expect, test } from 'vitest';
import { REFERENCE_SERVERS as servers } from '../support/scratch.ts';
import { makeBench, mcpToolsOf, namesIn, shownBy, tokensOf, withoutCodeMode } from './bench.ts';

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

/** Returns a function that runs a command, checks Tare's saving against the next request, and tells what changed. */
async function watchRequests(bench, report) {
  let before = { shown: shownBy(report), sent: await bench.capture() };
  return async (...args) => {
    await bench.tare(...args);
    const after = { shown: shownBy(await bench.list()), sent: await bench.capture() };
    const saved = tokensOf(before.sent) - tokensOf(after.sent);
    expect.soft(before.shown - after.shown, `the saving of tare ${args.join(' ')}`).toBe(saved);

    const [had, has] = [namesIn(before.sent).sort(), namesIn(after.sent).sort()];
    before = after;
    return { gone: had.filter((name) => !has.includes(name)), come: has.filter((name) => !had.includes(name)) };
  };
}

describe.each(CASES)('$program', ({ program, scopes, prefix, builtins, serverKeys }) => {
  test.each(scopes)('after off in the %s scope, exactly those tools are missing', async (scope) => {
    const bench = makeBench(program, { servers, serverKeys });
    const report = await bench.list('--connect');
    const change = await watchRequests(bench, report);
    const everything = mcpToolsOf(report)
      .map((tool) => tool.wireName)
      .filter((name) => name.startsWith(prefix('everything')));
    expect(everything.length).toBeGreaterThan(10);

    expect(await change('off', 'memory', ...TOOLS, '--scope', scope)).toEqual({
      gone: TOOLS.map((name) => prefix('memory') + name),
      come: [],
    });
    expect(await change('off', 'everything', '--scope', scope)).toEqual({ gone: everything.sort(), come: [] });
    expect(await change('off', '--builtin', ...builtins, '--scope', scope)).toEqual({ gone: builtins, come: [] });
  });

  test.each(scopes)('off then on in the %s scope gives back the same bytes', async (scope) => {
    const bench = makeBench(program, { servers, serverKeys });
    await bench.list('--connect');
    const original = bench.scratch.snapshot();
    for (const target of [['memory', ...TOOLS], ['everything'], ['--builtin', ...builtins]]) {
      await bench.tare('off', ...target, '--scope', scope);
      expect(bench.scratch.snapshot()).not.toEqual(original);
      await bench.tare('on', ...target, '--scope', scope);
      expect(bench.scratch.snapshot()).toEqual(original);
    }
  });
});

test.each([
  ['claude-code', ['Bash', 'SendMessage', 'Skill'], ['Bash', 'Monitor', 'SendMessage', 'Skill'], ['Glob', 'Grep']],
  ['opencode-1', ['edit', 'skill'], ['edit', 'skill', 'write'], []],
  ['opencode-2', ['edit', 'shell'], ['edit', 'opencode_worktree_remove', 'shell', 'write'], []],
])('the saving holds in %s without %j, which change other built-ins', async (program, off, gone, come) => {
  const bench = makeBench(program, {});
  const change = await watchRequests(bench, await bench.list());
  expect(await change('off', '--builtin', ...off)).toEqual({ gone, come });
});
