// Each kind of session, and the settings that change built-ins, in the clients other than Claude Code.
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { VARIATIONS as CODEX } from '../../electron/clients/codex/settings.ts';
import { VARIATIONS as GEMINI } from '../../electron/clients/gemini/settings.ts';
import { VARIATIONS as GROK } from '../../electron/clients/grok/settings.ts';
import { merged } from '../../electron/clients/kit/config/layers.ts';
import { configWith, type Variations } from '../../electron/clients/kit/pricing/effects.ts';
import { IN_TERMINAL } from '../../electron/clients/opencode/verify-run.ts';
import { type Bench, makeBench, shownBy, tokensOf } from './bench.ts';
import { listingServer } from './configure.ts';
import type { Settings } from './sample.ts';

const all = (variations: Variations) => configWith(Object.keys(variations), variations);

/** Returns the names that were sent. Two settings that reword one tool may be off by a token or two together. */
async function expectTrueFigures(bench: Bench, settings?: Settings) {
  const [report, sent] = await Promise.all([bench.list(), bench.capture(settings)]);
  const shown = report.builtins.filter(({ enabled, upfront }) => enabled && upfront);
  const names = [...sent.tools, ...sent.lines].map(({ name }) => name).sort();
  expect(shown.map(({ wireName }) => wireName).sort()).toEqual(names);
  for (const { name, json } of sent.tools) {
    const tokens = shown.find(({ wireName }) => wireName === name)?.tokens ?? 0;
    expect(Math.abs(tokens - countTokens(json)), name).toBeLessThanOrEqual(2);
  }
  expect(Math.abs(shownBy(report) - tokensOf(sent))).toBeLessThanOrEqual(0.02 * tokensOf(sent));
  return names;
}

function codexWith(config: object): Bench {
  const bench = makeBench('codex', {});
  const projects = { [bench.scratch.project]: { trust_level: 'trusted' } };
  bench.scratch.write('home/.codex/config.toml', stringify({ ...config, projects }));
  return bench;
}

test.each([
  ['gpt-5.5', 'list_mcp_resources'],
  ['local-model', 'mcp__codex_tui__list_threads'],
])("with %s, Codex's terminal interface brings %s", async (model, tool) => {
  expect(await expectTrueFigures(codexWith({ model }))).toContain(tool);
});

test("Codex's settings, its subagents' switch, and the commands that its rules allow", async () => {
  const [command, ...args] = listingServer({ tools: [{ name: 'find', inputSchema: { type: 'object' } }] });
  const bench = codexWith({ ...all(CODEX), mcp_servers: { notes: { command, args } } });
  await bench.tare('off', '--builtin', 'collaboration__spawn_agent');
  const before = (await bench.list('--connect')).totals.upfront;
  const rules = Array.from({ length: 120 }, (_, at) => `prefix_rule(pattern = ["run${at}", ["a", "b"]]) # (why)`);
  bench.scratch.write('home/.codex/rules/own.rules', rules.join('\n'));
  expect((await bench.list()).totals.upfront - before).toBeGreaterThan(1000);
  const names = await expectTrueFigures(bench);
  expect(names).toContain('update_plan');
  expect(names.filter((name) => name.includes('agent'))).toEqual([]);
  const { summary } = JSON.parse(await bench.tare('verify'));
  expect(summary).toMatch(/^Codex sends what Tare says: \d+ tools match\.$/);
});

test("Grok's settings, in its terminal interface", async () => {
  const bench = makeBench('grok', { files: { 'home/.grok/config.toml': stringify(all(GROK)) } });
  expect(await expectTrueFigures(bench)).toContain('hashline_edit');
});

test("Gemini CLI's settings, in a headless session", async () => {
  const settings = JSON.stringify(merged(all(GEMINI), { tools: { useRipgrep: false } }));
  const env = { GEMINI_CLI_TRUST_WORKSPACE: 'true' };
  const bench = makeBench('gemini', { session: 'headless', env, files: { 'home/.gemini/settings.json': settings } });
  const names = await expectTrueFigures(bench);
  expect(names).toContain('tracker_create_task');
  expect(names).not.toContain('ask_user');
});

test("OpenCode 1's terminal interface sends question, and its experiments", async () => {
  const bench = makeBench('opencode-1', { env: { OPENCODE_EXPERIMENTAL: '1' } });
  const names = await expectTrueFigures(bench, { flags: IN_TERMINAL });
  expect(names).toEqual(expect.arrayContaining(['question', 'lsp', 'websearch']));
});

test('opencode run does not', async () => {
  expect(await expectTrueFigures(makeBench('opencode-1', { session: 'headless' }))).not.toContain('question');
});

test('OpenCode 2 sends no websearch where its config has none', async () => {
  const bench = makeBench('opencode-2', { files: { 'project/opencode.json': { websearch: false } } });
  expect(await expectTrueFigures(bench)).not.toContain('websearch');
});
