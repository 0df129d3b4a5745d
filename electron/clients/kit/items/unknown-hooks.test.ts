import { expect, onTestFinished, test } from 'vitest';
import { makeScratch } from '../../../../e2e/support/scratch.ts';
import { Workbench } from '../../../../e2e/support/workbench.ts';
import { weighSaved } from '../../../../shared/changes/selection.ts';

const runs = [{ hooks: [{ type: 'command', command: 'date' }] }];
const hooks = { SessionStart: runs, SessionEnd: runs };

test.each([
  ['codex', { 'home/.codex/config.toml': '', 'home/.codex/hooks.json': { hooks } }],
  ['gemini', { 'home/.gemini/settings.json': { hooks } }],
] as const)("a start-up hook of %s is unknown, and the request's total says so", async (program, files) => {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  for (const [file, contents] of Object.entries(files)) scratch.write(file, contents);
  const inventory = await new Workbench(scratch, program).inventory();
  expect(inventory.items.filter(({ kind }) => kind === 'hook')).toMatchObject([
    { name: 'user:SessionStart', upfront: null },
  ]);
  expect(weighSaved(inventory).totals.unknownItems).toBe(1);
});
