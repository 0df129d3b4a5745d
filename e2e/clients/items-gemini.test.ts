import { expect, test } from 'vitest';
import { described, marksIn, writeGeminiItems } from '../support/gemini-grok-items.ts';
import { makeBench } from './bench.ts';
import { expectTrueRequest, expectTrueSwitch } from './item-checks.ts';

const SENT =
  'memory global project agents a b own notes folded crlf bom colon broken review helper kit-context saw joiner';
const UNSENT = 'secret code hidden-notes nameless installed borrowed waiting';

test('a set-up with every kind has a true figure in a terminal, and so has each switch', async () => {
  const bench = makeBench('gemini', {});
  writeGeminiItems(bench.scratch);
  const { sent } = await expectTrueRequest(bench);
  expect.soft(marksIn(sent.text, `${SENT} ${UNSENT}`)).toBe(SENT);
  for (const check of [
    { flags: ['--skill', 'notes', '--skill', 'skill-creator'], leaves: ['<notes>', "'notes'", 'skill-creator'] },
    { flags: ['--subagent', 'review', '--subagent', 'cli_help'], leaves: ['<review>', '<name>cli_help'] },
    { flags: ['--plugin', 'kit'], leaves: ['<kit-context>', '<saw>', '<joiner>'] },
    { flags: ['--other', 'folder-tree'], leaves: ['part-29.ts'] },
  ])
    await expectTrueSwitch(bench, sent, check);
});

test('so has a headless session of an older model, with flat imports and a long outline, and Verify agrees', async () => {
  const bench = makeBench('gemini', { session: 'headless' });
  const { scratch } = bench;
  writeGeminiItems(scratch, {
    model: { name: 'gemini-2.5-pro' },
    context: { importFormat: 'flat', fileName: 'AGENTS.md' },
  });
  scratch.write('project/.gemini/agents/waiting.md', described('waiting'));
  for (let at = 0; at < 200; at++) scratch.write(`project/src/more-${at}.ts`, '');
  const { sent } = await expectTrueRequest(bench);
  expect.soft(marksIn(sent.text, `${SENT} ${UNSENT}`)).toBe(SENT);
  await expectTrueSwitch(bench, sent, {
    flags: ['--plugin', 'kit', '--subagent', 'helper', '--scope', 'user'],
    leaves: ['<saw>', '<helper>'],
  });
  await bench.tare('off', '--skill', 'skill-creator');
  expect(JSON.parse(await bench.tare('verify')).outcome).toBe('matches');
});
