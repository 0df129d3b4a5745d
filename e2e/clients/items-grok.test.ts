import { expect, test } from 'vitest';
import { modelFor } from '../../build/measure/grok.ts';
import { marksIn, writeGrokItems } from '../support/gemini-grok-items.ts';
import { makeBench } from './bench.ts';
import { expectTrueRequest, expectTrueSaving, expectTrueSwitch } from './item-checks.ts';

const OF_USER = 'global home-claude saw cut';
const SENT = `${OF_USER} agents style tone notes long folded crlf colon broken nameless installed`;
const ALL = `${SENT} ignored hidden-notes manual bom nap`;

test('a set-up with every kind has a true figure in a terminal, and so has each switch', async () => {
  const bench = makeBench('grok', {});
  writeGrokItems(bench.scratch);
  const { sent } = await expectTrueRequest(bench);
  expect.soft(marksIn(sent.text, ALL)).toBe(SENT);
  for (const check of [
    { flags: ['--skill', 'long', '--skill', 'ship', '--skill', 'kit:saw'], leaves: ['<long>', '- ship:', '<saw>'] },
    {
      flags: ['--file', '.cursor/rules/tone.md', '--file', `${bench.scratch.home}/.claude/CLAUDE.md`],
      leaves: ['<tone>', '<home-claude>'],
    },
    { flags: ['--plugin', 'kit', '--scope', 'project'], leaves: ['<saw>', '<cut>'] },
  ])
    await expectTrueSwitch(bench, sent, check);
  await expectTrueSaving(bench, sent, ['on', '--plugin', 'idle'], { leaves: [], comes: ['<nap>'] });
});

test("so has a headless session with a model of the user's, in a folder that Grok does not trust", async () => {
  const bench = makeBench('grok', { session: 'headless' });
  writeGrokItems(bench.scratch, { ...modelFor('messages'), workflows: { enabled: false } });
  bench.scratch.write('home/.grok/trusted_folders.toml', '');
  const { sent } = await expectTrueRequest(bench);
  expect.soft(marksIn(sent.text, ALL)).toBe(`${OF_USER} hidden-notes`);
  await expectTrueSwitch(bench, sent, { flags: ['--plugin', 'kit', '--skill', 'notes'], leaves: ['following skills'] });
});
