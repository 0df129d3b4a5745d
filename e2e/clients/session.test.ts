// Claude Code in a terminal, as people run it.
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { advise } from '../../electron/features/budget/advise.ts';
import { Workbench } from '../support/workbench.ts';
import { makeBench, tokensOf } from './bench.ts';
import { listingServer } from './configure.ts';

const EAGER = { ENABLE_TOOL_SEARCH: 'false' };
const NAMES = Array.from({ length: 24 }, (_, index) => `find_record_${index}`);

const serverOf = (names: string[], instructions?: string) =>
  listingServer({
    tools: names.map((name) => ({
      name,
      description: `Looks for ${name} in the archive, by any word of its title. `.repeat(3),
      inputSchema: { type: 'object', properties: { words: { type: 'string' } } },
    })),
    instructions,
  });

function expectNear(shown: number, real: number, what: string): void {
  const told = `${what}: Tare shows ${shown}, and the request changed by ${real}`;
  expect(Math.sign(shown), told).toBe(Math.sign(real));
  expect(Math.abs(shown - real), told).toBeLessThanOrEqual(Math.max(15, 0.02 * Math.abs(real)));
}

/** Each call gives the real request's change since the one before. */
async function watchRequest(bench): Promise<() => Promise<number>> {
  let last = tokensOf(await bench.capture());
  return async () => {
    const before = last;
    last = tokensOf(await bench.capture());
    return last - before;
  };
}

test.each([
  ['on', {}, [1, -1, -1]],
  ['off', EAGER, [-1, -1, -1]],
])("with tool search %s, the review's change is the real request's", async (_search, env, signs) => {
  const servers = { docs: serverOf(NAMES), notes: serverOf(NAMES.slice(0, 6), 'Read before you write.') };
  const bench = makeBench('claude-code', { servers, env });
  await bench.list('--connect');
  const realChange = await watchRequest(bench);

  for (const [index, args] of [['docs', ...NAMES.slice(0, 20)], ['notes'], ['--builtin', 'ReportFindings']].entries()) {
    const { before, after } = JSON.parse(await bench.tare('off', ...args));
    expectNear(after.upfront - before.upfront, await realChange(), `off ${args[0]}`);
    expect(Math.sign(after.upfront - before.upfront)).toBe(signs[index]);
  }
});

test('two pieces of advice in a row each save what they say', async () => {
  const servers = { docs: serverOf(NAMES), mirror: serverOf(NAMES.slice(0, 12)) };
  const bench = makeBench('claude-code', { servers, files: { 'home/.claude/settings.json': { env: EAGER } } });
  await bench.list('--connect');
  const realChange = await watchRequest(bench);
  const tare = new Workbench(bench.scratch, 'claude-code', { counter: 'o200k' });
  const adviceOn = async (changes) => advise(tare.engine, await tare.load(), { changes, scope: 'local', consents: [] });

  const [first] = await adviceOn([]);
  const [second] = await adviceOn(first.changes);
  expect([first.title, second.title]).toEqual(['Turn on tool search', 'mirror repeats 12 tools of docs']);
  for (const { title, changes, saves } of [first, second]) {
    await tare.apply(changes);
    expectNear(-saves, await realChange(), title);
  }
});

test('with tool search off, the request is the one after a slow server has connected', async () => {
  const servers = { slow: ['/bin/sh', '-c', 'sleep 3; exec "$@"', 'sh', ...serverOf(['find'])] };
  const { tools } = await makeBench('claude-code', { servers, env: EAGER }).capture();
  expect(tools.map(({ name }) => name).filter((name) => /mcp__|WaitFor/.test(name))).toEqual(['mcp__slow__find']);
});

const on = (...names: string[]) => Object.fromEntries(names.map((name) => [`CLAUDE_CODE_${name}`, '1']));

test.each([
  [
    'no workflows, cron or background tasks',
    { disableWorkflows: true, env: { ...EAGER, ...on('DISABLE_CRON', 'DISABLE_BACKGROUND_TASKS') } },
  ],
  [
    'agent teams, a task list and no bundled skills',
    { disableBundledSkills: true, env: { ...EAGER, ...on('EXPERIMENTAL_AGENT_TEAMS', 'ENABLE_TODO_TOOLS') } },
  ],
  ['an old model on Vertex', { model: 'claude-sonnet-4@20250514', env: on('USE_VERTEX') }],
  ['Bedrock, with no git instructions', { includeGitInstructions: false, env: on('USE_BEDROCK') }],
])('the built-ins are those of a session with %s', async (_name, settings) => {
  const bench = makeBench('claude-code', { files: { 'home/.claude/settings.json': settings } });
  const { builtins } = await bench.list();
  const { tools, lines } = await bench.capture();
  const sent = [...tools.map(({ name, json }) => [name, json]), ...lines.map(({ name, text }) => [name, text])];

  expect(
    Object.fromEntries(builtins.filter(({ notSent }) => !notSent).map(({ name, upfront }) => [name, upfront])),
  ).toEqual(Object.fromEntries(sent.map(([name, text]) => [name, countTokens(text)])));
});

test('Verify runs that session, with its settings, and nothing stops it with a question', async () => {
  const [command, ...args] = serverOf(['find']);
  const settings = { disableWorkflows: true, permissions: { deny: ['broken(', 'mcp__team__find(*)'] } };
  const files = {
    'home/.claude/settings.json': settings,
    'project/.mcp.json': { mcpServers: { team: { command, args } } },
  };
  const bench = makeBench('claude-code', { files });
  await bench.list('--connect', '--trust');
  const { tools } = JSON.parse(await bench.tare('verify'));

  expect(tools.filter(({ result }) => result !== 'match')).toEqual([]);
  const sent = tools.filter((tool) => tool.sent.presence !== 'absent').map(({ wireName }) => wireName);
  expect(sent).toEqual(expect.arrayContaining(['AskUserQuestion', 'McpTaskCheck', 'mcp__team__find']));
});
