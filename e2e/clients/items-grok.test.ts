import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { modelFor } from '../../build/measure/grok.ts';
import { mockModel } from '../../electron/clients/grok/verify-copy.ts';
import { described, marksIn, writeGrokItems } from '../support/gemini-grok-items.ts';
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

test("a listing that outgrows half of the model's window is cut, and then keeps only the names", async () => {
  const own = { ...mockModel('own', 'chat_completions'), context_window: 40_000 };
  const files = { 'home/.grok/config.toml': stringify({ models: { default: 'own' }, model: { own } }) };
  const bench = makeBench('grok', { session: 'headless', files });
  for (const [count, reduced] of [
    [250, 'cut to fit'],
    [1000, 'no room'],
  ] as const) {
    for (let at = 0; at < count; at++)
      bench.scratch.write(`home/.grok/skills/s${at}/SKILL.md`, described(`s${at}`, '', 8));
    const { report } = await expectTrueRequest(bench, reduced);
    expect(report.items.at(-1)).toMatchObject({ reduced });
  }
});
