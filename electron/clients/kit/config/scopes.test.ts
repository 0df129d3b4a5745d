import { expect, onTestFinished, test } from 'vitest';
import { makeScratch, type Scratch } from '../../../../e2e/support/scratch.ts';
import { type Program, Workbench } from '../../../../e2e/support/workbench.ts';

type Habit = (scratch: Scratch) => Record<string, string> | undefined;

const inState =
  (key: string): Habit =>
  (scratch) =>
    void scratch.write('home/.claude.json', { projects: { [scratch.project]: { [key]: ['s'] } } });
const agentFile: Habit = (scratch) =>
  void scratch.write('home/.config/opencode/agents/build.md', '---\npermission:\n  s_a: deny\n---\n');

test.each<[Program, string, Habit]>([
  ['claude-code', 'a server that they disabled', inState('disabledMcpServers')],
  ['claude-code', 'a server that they turned down', inState('disabledMcpjsonServers')],
  ['opencode-1', 'OPENCODE_PERMISSION', () => ({ OPENCODE_PERMISSION: '{"s_a":"deny"}' })],
  ['opencode-1', 'OPENCODE_ENABLE_EXA', () => ({ OPENCODE_ENABLE_EXA: '1' })],
  ['opencode-1', 'their agent file', agentFile],
  ['opencode-2', 'their agent file', agentFile],
])("%s: the project's scope reads the same for a person with %s", async (program, _what, habit) => {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  scratch.write('project/.mcp.json', { mcpServers: { s: { command: 's' } } });
  scratch.write('project/opencode.json', { mcp: { s: { type: 'local', command: ['s'] } } });
  const read = async (variables?: Record<string, string>) => {
    const bench = await new Workbench(scratch, program, { variables }).listed(['a']);
    const all = await bench.load();
    const shared = await bench.engine.price(await bench.engine.read(all.target, { scopes: ['project'] }));
    return [all, shared].map(({ inventory: { servers, tools } }) =>
      [...servers, ...tools].map(({ name, enabled }) => `${name} ${enabled}`),
    );
  };
  const [plain, plainShared] = await read();
  const [own, ownShared] = await read(habit(scratch));
  expect(own).not.toEqual(plain);
  expect(ownShared).toEqual(plainShared);
});
