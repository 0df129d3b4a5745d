import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { described, writeGrokItems } from '../../../../e2e/support/gemini-grok-items.ts';
import { ItemBench } from '../../../../e2e/support/item-bench.ts';
import { makeScratch, type Scratch } from '../../../../e2e/support/scratch.ts';
import { skillEntry } from './wording.ts';

let scratch: Scratch;
let bench: ItemBench;
beforeEach(() => {
  scratch = makeScratch();
  writeGrokItems(scratch);
  bench = new ItemBench(scratch, 'grok');
});
afterEach(() => scratch.remove());

const [USER, PROJECT] = ['home/.grok/config.toml', 'project/.grok/config.toml'];
const [STYLE, TONE] = ['instructions:project/.claude/rules/style.md', 'instructions:project/.cursor/rules/tone.md'];

test('it finds what Grok sends, and names what it cannot count', async () => {
  fs.writeFileSync(path.join(scratch.project, 'AGENT.md'), Buffer.alloc(999, 0x89));
  fs.truncateSync(path.join(scratch.home, '.grok/AGENTS.md'), 100 * 1024 * 1024);
  expect(await bench.sent('instructions')).toEqual([
    ...['.claude/CLAUDE.md', '.grok/AGENTS.md'].map((file) => `home/${file}`),
    ...['.claude/rules/style.md', '.cursor/rules/tone.md', 'CLAUDE.md'].map((file) => `project/${file}`),
  ]);
  expect((await bench.sent('skill')).join(' ')).toBe(
    'bom broken colon crlf folded installed kit:cut kit:saw long nameless notes ship',
  );
  expect((await bench.item('instructions:home/.grok/AGENTS.md')).upfront).toBeNull();
  expect(await bench.problems()).toMatch(/larger than 2 MB.*AGENT.md: .*not UTF-8/s);
  expect(await bench.item('skill:idle:nap')).toMatchObject({ enabled: false, tokens: expect.any(Number) });
});

test("a headless session skips an untrusted folder's items, and a variable another client's", async () => {
  scratch.write('home/.grok/trusted_folders.toml', '');
  const headless = new ItemBench(scratch, 'grok', {
    session: 'headless',
    variables: { GROK_CLAUDE_AGENTS_ENABLED: '0' },
  });
  expect(await headless.sent('instructions')).toEqual(['home/.grok/AGENTS.md']);
  expect(await headless.sent('skill')).toEqual(['kit:cut', 'kit:saw', 'notes']);
  expect((await headless.inventory()).itemNotes.skill).toMatch(/does not trust/);
});

test("Claude Code's plugins come along until its settings are imported, but not the skills that it ships", async () => {
  const root = 'home/.claude/plugins/cache/p';
  for (const name of ['pdf', 'mine']) scratch.write(`${root}/skills/${name}/SKILL.md`, described(name));
  const installPath = path.join(scratch.root, root);
  scratch.write('home/.claude/plugins/installed_plugins.json', { plugins: { 'p@m': [{ installPath }] } });
  scratch.write('home/.claude/settings.json', { enabledPlugins: { 'p@m': true } });
  expect((await bench.sent('skill')).filter((name) => name.startsWith('p:'))).toEqual(['p:mine']);
  await bench.expectRoundTrip(['plugin:p']);
  scratch.write(USER, '[claude_compat]\nimported = true\n');
  expect((await bench.item('plugin:p')).enabled).toBe(false);
});

test.each([
  ['A. Use when: b', '', 'A\n  Use when: b'],
  ['Use when b', '', 'Use when b'],
  ['A. Use whenever b', '', 'A\n  Use when: Use whenever b'],
  ['A. Triggers on b', 'Use when c', 'A\n  Use when: c'],
  ['é'.repeat(600), '', `${'é'.repeat(198)}…`],
  ['d'.repeat(300), 'w'.repeat(500), `${'d'.repeat(147)}…\n  Use when: ${'w'.repeat(247)}…`],
  ['d'.repeat(30), 'w'.repeat(900), `${'d'.repeat(17)}…\n  Use when: ${'w'.repeat(377)}…`],
])('a description is split and cut as Grok does it (%#)', (description, when, sent) => {
  expect(skillEntry('n', description, when, '/f')).toBe(`- n: ${sent}\n  Absolute path: /f\n`);
});

test('off and on gives the bytes back', async () => {
  scratch.write('home/.grok/plugins/kit/.mcp.json', { mcpServers: { bench: { command: 'true' } } });
  await bench.listed(['plane']);
  expect((await bench.inventory()).servers).toMatchObject([{ parent: 'plugin:kit' }]);
  await bench.expectRoundTrip(['skill:notes', 'skill:ship', 'skill:kit:saw', STYLE, TONE]);
  for (const scope of ['user', 'project'] as const) await bench.expectRoundTrip(['plugin:kit'], scope);
  await bench.expectRoundTrip(['plugin:idle'], 'user', true);
  scratch.write('home/.grok/managed_config.toml', '[skills]\ndisabled = ["long"]\n');
  await bench.expectRoundTrip(['skill:notes']);
});

test('no switch moves another item unasked, and one with no setting says what would remove it', async () => {
  scratch.write('home/.claude/rules/mine.md', 'Mine.');
  scratch.write('home/.grok/skills/saw/SKILL.md', described('saw'));
  const saved = scratch.snapshot();
  expect(await bench.refusal([STYLE], false)).toMatch(
    /compat.claude.rules also switches home\/.claude\/rules\/mine.md/,
  );
  expect(await bench.refusal(['skill:saw'], false)).toMatch(/also switches kit:saw/);
  expect(await bench.refusal(['instructions:project/CLAUDE.md'], false)).toMatch(
    /List it in the repository's .gitignore/,
  );
  expect(await bench.refusal(['instructions:project/CLAUDE.local.md'], true)).toMatch(/Remove "\*.local.md" from/);
  expect(scratch.snapshot()).toEqual(saved);
  await bench.expectRoundTrip([STYLE, 'instructions:home/.claude/rules/mine.md', 'skill:saw', 'skill:kit:saw']);
});

test("the team's file can hold only a plugin's switch, which works for the teammate who pulls it", async () => {
  for (const id of ['skill:notes', TONE])
    expect(await bench.refusal([id], false, 'project')).toMatch(/Use the user scope/);
  expect(await bench.refusal(['plugin:kit'], false, 'project')).toBe('');
  expect(scratch.read(PROJECT)).not.toContain(scratch.root);
  scratch.write(USER, '[plugins]\nenabled = ["user/1a2b3c4d/kit", "idle"]\ndisabled = []\n');
  expect((await bench.sent('skill')).filter((name) => name.includes(':'))).toEqual(['idle:nap']);
});
