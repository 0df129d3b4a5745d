// The start-up hook in each real client that has one, in a terminal as people run it.
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { markdown, prose } from '../support/claude-items.ts';
import { type Bench, makeBench, tokensOf } from './bench.ts';
import type { Program } from './harness/programs.ts';
import type { Settings } from './sample.ts';

/** A terminal may move its cursor in place of a space. */
const LINE = /Tare:.*?See:/s;

/** The request of one session, and the guard's line in what the person saw, without its spaces. */
async function session(bench: Bench, settings: Settings = {}) {
  const { TARE_HOME, TARE_SYSTEM_DIR } = bench.scratch.env;
  let shown = '';
  const onShown = (text: string) => {
    shown = text;
  };
  const sent = await bench.capture({ ...settings, env: { TARE_HOME, TARE_SYSTEM_DIR }, onShown });
  expect(JSON.stringify(sent.requests)).not.toContain('Tare:');
  return { sent, line: LINE.exec(shown.replace(/\s/g, ''))?.[0] };
}

/** A client may draw the line after the mock has answered. */
const SPEAKS = { awaited: 'See:' };

const install = (bench: Bench) => bench.tare('hook', 'install');

test("Claude Code's request is no larger with the hook, which speaks once after a heavy skill is added", async () => {
  const settings = { skillListingMaxDescChars: 40_000, skillListingBudgetFraction: 0.2 };
  const bench = makeBench('claude-code', { files: { 'home/.claude/settings.json': settings } });
  const without = await session(bench);
  const { totals } = await bench.list();
  await install(bench);
  const quiet = await session(bench);
  expect([quiet.line, tokensOf(quiet.sent), quiet.sent.text]).toEqual([
    undefined,
    tokensOf(without.sent),
    without.sent.text,
  ]);
  expect((await bench.list()).totals).toEqual({ ...totals, unknownItems: 0 });

  const description = prose('Knows every release.', 500);
  bench.scratch.write('home/.claude/skills/almanac/SKILL.md', markdown(`name: almanac\ndescription: ${description}`));
  // Nobody sees a headless session, so the line waits.
  expect((await session(bench, { session: 'headless' })).line).toBeUndefined();
  const grown = await session(bench, SPEAKS);
  expect(tokensOf(grown.sent)).toBeGreaterThan(1.1 * tokensOf(without.sent));
  expect(grown.line).toMatch(/^Tare:therequestheregrew.*Theskillalmanacadded~/);
  expect((await session(bench)).line).toBeUndefined();
});

const TRUSTED_HOOK = { flags: ['--dangerously-bypass-hook-trust'] };

test.each<[Program, string, Settings]>([
  ['codex', 'AGENTS.md', TRUSTED_HOOK],
  ['gemini', 'GEMINI.md', {}],
  ['grok', 'AGENTS.md', {}],
])('%s shows the line after %s has grown, and sends none of it', async (program, file, settings) => {
  const bench = makeBench(program, {});
  const { project, write } = bench.scratch;
  write('home/.codex/config.toml', stringify({ projects: { [project]: { trust_level: 'trusted' } } }));
  write('home/.gemini/trustedFolders.json', { [project]: 'TRUST_FOLDER' });
  write('home/.grok/trusted_folders.toml', stringify({ folders: { [project]: { trusted: true } } }));
  const { totals } = await bench.list();
  await install(bench);
  expect((await bench.list()).totals).toEqual(totals);

  write(`project/${file}`, prose('House rules.', 400));
  if (program === 'codex') await session(bench, { ...settings, session: 'headless' });
  expect((await session(bench, { ...settings, ...SPEAKS })).line).toContain(`Theinstructionfile${file}added~`);
});
