import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeServer } from './support/entries.ts';
import { makeScratch } from './support/scratch.ts';
import { off, Workbench } from './support/workbench.ts';

test.each([
  ['claude-code', 'project/.claude/settings.local.json'],
  ['opencode-1', 'project/opencode.json'],
  ['opencode-2', 'project/opencode.json'],
] as const)('%s: links, and the mode of the file that they lead to, stay', async (program, rules) => {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  writeServer(scratch, program, ['docs']);
  const bench = await new Workbench(scratch, program).listed(['t', 'u']);
  const real = scratch.write('dots/real.json', '{}\n');
  fs.chmodSync(real, 0o600);
  const [first, second] = [path.join(scratch.root, rules), path.join(scratch.root, 'ro/link.json')];
  for (const link of [first, second]) fs.mkdirSync(path.dirname(link), { recursive: true });
  fs.symlinkSync('../dots/real.json', second);
  fs.symlinkSync(second, first);
  fs.chmodSync(path.dirname(second), 0o555);
  const before = scratch.snapshot();
  await bench.apply([off('docs', 't')]);
  fs.chmodSync(path.dirname(second), 0o755);
  expect({ ...scratch.snapshot(), 'dots/real.json': '{}\n' }).toEqual(before);
  expect([await bench.denied(), fs.statSync(real).mode & 0o777]).toEqual([[expect.stringMatching(/_t$/)], 0o600]);
});
