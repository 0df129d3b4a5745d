import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { makeScratch, type Scratch } from '../../../e2e/support/scratch.ts';
import { Workbench } from '../../../e2e/support/workbench.ts';
import { stillWanted } from '../../../renderer/state/changes.ts';
import { guardChange } from '../../../shared/changes/guard.ts';
import { guardCommand } from '../../clients/kit/guard-command.ts';

const CLAUDE = 'home/.claude/settings.json';
const OTHER = '{ "SessionStart": [ { "hooks": [ {"type": "command", "command": "date"} ] } ] }';
const INLINE = '# Mine\n[[hooks.SessionStart]]\n[[hooks.SessionStart.hooks]]\ntype = "command"\ncommand = "date"\n';

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
});
afterEach(() => scratch.remove());

/** The launcher stays, since a slimmed server in any project may start through it. */
function configs() {
  fs.rmSync(path.join(scratch.home, '.local'), { recursive: true, force: true });
  return scratch.snapshot();
}

test.each([
  ['claude-code', CLAUDE, `{\r\n\t"hooks": ${OTHER}\r\n}`],
  ['claude-code', 'home/.claude.json', '{}'],
  ['codex', 'home/.codex/config.toml', '# No hooks\n'],
  ['codex', 'home/.codex/config.toml', INLINE],
  ['codex', 'home/.codex/hooks.json', `{"hooks": ${OTHER}}`],
  ['gemini', 'home/.gemini/settings.json', `// Mine\n{ "hooks": ${OTHER} }\n`],
  ['grok', 'home/.grok/config.toml', ''],
] as const)(
  '%s with %s: the hook weighs nothing, and removing it gives back every byte',
  async (program, file, text) => {
    scratch.write(file, text);
    const [bench, before] = [new Workbench(scratch, program), configs()];
    const { items } = await bench.inventory();
    for (const mode of ['on', 'refreshing', 'on', 'off'] as const) {
      const review = await bench.apply([guardChange(mode)]);
      expect(review).toMatchObject({ refusals: [], files: [{ reachesTeam: false }], after: review.before });
      const inventory = await bench.inventory();
      expect([inventory.guard?.mode, inventory.items]).toEqual([mode, items]);
      expect(stillWanted(inventory, [guardChange(mode)])).toEqual([]);
    }
    expect(configs()).toEqual(before);
  },
);

const withHooks = (...commands: string[]) => ({
  hooks: { SessionStart: [{ hooks: commands.map((command) => ({ type: 'command', command })) }] },
});
const OWN = guardCommand('linux', 'claude-code', 'on');

test.each([
  ['opencode-1', {}, 'on', 'has no start-up hook'],
  ['claude-code', { disableAllHooks: true }, 'on', 'disableAllHooks: true in'],
  ['claude-code', withHooks(OWN, 'date'), 'off', 'shares a group with another hook'],
] as const)('%s with %j: %s is refused, with the reason', async (program, settings, mode, reason) => {
  scratch.write(CLAUDE, settings);
  const before = scratch.snapshot();
  const { refusals } = await new Workbench(scratch, program).apply([guardChange(mode)]);
  expect([refusals[0]?.message, scratch.snapshot()]).toEqual([expect.stringContaining(reason), before]);
});

test("only Tare's very command counts as adding nothing", async () => {
  const windows = guardCommand('win32', 'claude-code', 'refreshing');
  scratch.write('project/.claude/settings.json', withHooks(OWN, windows, `${OWN}; cat notes.md`));
  const { items, guard } = await new Workbench(scratch, 'claude-code').inventory();
  expect(items.filter(({ kind }) => kind === 'hook')).toMatchObject([{ upfront: null }]);
  expect(guard?.mode).toBe('off');
});
