import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { markdown, prose, writeEveryKind, writeManySkills } from '../support/claude-items.ts';
import { REFERENCE_SERVERS } from '../support/scratch.ts';
import { makeBench, tokensOf } from './bench.ts';
import { expectNear, expectTrueRequest, expectTrueSaving, expectTrueSwitch } from './item-checks.ts';
import { captureIn } from './sample.ts';

const OLDER = 'claude-sonnet-4-5';

function benchWith(session, settings = {}, servers = {}) {
  const bench = makeBench('claude-code', { session, servers });
  writeEveryKind(bench.scratch, settings);
  return bench;
}

test('headless: the request is true, and so is the saving of each kind', async () => {
  const bench = benchWith('headless');
  const [command, ...args] = REFERENCE_SERVERS.memory;
  bench.scratch.write('shop/kit/.mcp.json', { memory: { command, args } });
  await bench.list('--connect');
  const { sent } = await expectTrueRequest(bench);
  for (const word of ['COMMENT', 'UNREAD', 'WAITING', 'MANUAL', 'SHADOWED', 'IDLE'])
    expect(sent.text).not.toContain(word);

  const checks = [
    { flags: ['--file', 'CLAUDE.md'], leaves: ['SHARED', 'IMPORTED'], comes: ['FALLBACK'] },
    {
      flags: ['--file', '.claude/rules/team/tests.md', 'docs/style.md', '--scope', 'project'],
      leaves: ['TESTS', 'IMPORTED'],
    },
    { flags: ['--skill', 'notes', 'db:reset', 'dataviz'], leaves: ['NOTES', 'RESET', '- dataviz'] },
    { flags: ['--skill', 'workflow-authoring'], leaves: ['- workflow-authoring'] },
    { flags: ['--subagent', 'reviewer', 'kit:helper', 'Plan'], leaves: ['REVIEWER', 'HELPER', '- Plan:'] },
    { flags: ['--plugin', 'kit'], leaves: ['LINT', 'MORE', 'SHIP', 'HELPER', 'mcp__plugin_kit_memory'] },
    { flags: ['--other', 'auto-memory', 'output-style'], leaves: ['REMEMBERED', '# Memory', 'STYLE'] },
    { flags: ['--other', 'git-status'], leaves: ['# gitStatus'] },
  ];
  for (const check of checks) await expectTrueSwitch(bench, sent, check);
});

test('interactive: the request is true, and auto mode lists the deny of a subagent', async () => {
  const bench = benchWith('interactive');
  const { sent } = await expectTrueRequest(bench);
  await expectTrueSwitch(bench, sent, {
    flags: ['--subagent', 'reviewer'],
    leaves: ['REVIEWER'],
    comes: ['- Agent(reviewer)'],
  });
});

test('with an older model, a style displaces part of the prompt', async () => {
  const bench = benchWith('interactive', { model: OLDER });
  const { sent } = await expectTrueRequest(bench);
  await expectTrueSwitch(bench, sent, { flags: ['--other', 'output-style'], leaves: ['STYLE'] });
});

test.each([
  ['the current model', 130, {}],
  ['an older model', 30, { model: OLDER }],
])('a listing that overflows with %s keeps the same descriptions, and refills', async (_model, count, settings) => {
  const bench = benchWith('headless', settings);
  writeManySkills(bench.scratch, count);
  bench.scratch.write('home/.claude/skills/hanzi/SKILL.md', markdown(`description: ${'写下每一步'.repeat(60)}`));
  const used = `s${99 + count}`;
  bench.scratch.write('home/.claude.json', { skillUsage: { [used]: { usageCount: 3, lastUsedAt: Date.now() } } });
  const { report, sent } = await expectTrueRequest(bench);
  const cut = report.items.filter(
    ({ kind, tokens, upfront }) => kind === 'skill' && upfront && upfront < (tokens ?? 0),
  );
  expect(cut.map(({ name }) => name)).toEqual(
    [...sent.text.matchAll(/^- ([\w:-]*\w)(?: \(\w+\))?$/gm)].map(([, name]) => name),
  );
  expect(cut.length).toBeGreaterThan(10);
  await expectTrueSwitch(bench, sent, {
    flags: ['--skill', 'notes', 's100', used],
    leaves: ['NOTES', '- s100', `- ${used}`],
  });
});

test('an exported subagent costs its line, and saves the server that it takes out', async () => {
  const bench = makeBench('claude-code', { session: 'headless', servers: { memory: REFERENCE_SERVERS.memory } });
  await bench.list('--connect');
  await bench.tare('profile', 'save', 'graph');
  const { sent } = await expectTrueRequest(bench);
  const args = ['profile', 'export', 'graph', '--scope', 'user', '--take-out'];
  await expectTrueSaving(bench, sent, args, { leaves: ['\nmcp__memory__read_graph\n'], comes: ['- graph: '] });
});

test('awkward files count as Claude Code counts them', async () => {
  const bench = makeBench('claude-code', { session: 'headless' });
  const { scratch } = bench;
  const files = {
    'project/CLAUDE.md': `\uFEFF---\r\na: b\r\n---\r\n@a.md @bytes.md @out.md @loop.md @gone.md **@bold.md**\r\n\`\`\`\r\n@fenced.md\r\n\`\`\`\r\n`,
    'project/a.md': `${prose('A')} @b.md`,
    'project/b.md': `${prose('B')} @a.md @c.md`,
    'project/c.md': `${prose('C')} @d.md`,
    'project/d.md': `${prose('D')} @e.md`,
    'project/e.md': prose('E'),
    'project/bold.md': prose('BOLD'),
    'project/fenced.md': prose('FENCED'),
    'project/bytes.md': Uint8Array.from({ length: 600 }, (_, at) => (at * 37) % 256),
    'project/CLAUDE.local.md': prose('DENIED'),
    'project/.claude/rules/wide.md': Buffer.from(`\uFEFF${prose('WIDE')}`, 'utf16le'),
    'outside.md': prose('OUTSIDE'),
    'home/.claude/settings.json': {
      permissions: { deny: ['Read(./CLAUDE.local.md)'] },
      skillOverrides: { bare: 'name-only' },
    },
    'home/.claude/skills/broken/SKILL.md': markdown('description: [oops\n  x: : y', `# ${prose('BROKEN')}\n`),
    'home/.claude/skills/crlf/SKILL.md': `\uFEFF${markdown(`description: |\n  One\n  ${prose('CRLF')}`).replaceAll('\n', '\r\n')}`,
    'home/.claude/skills/long/SKILL.md': markdown(`description: ${prose('LONG', 50)}`),
    'home/.claude/skills/bare/SKILL.md': markdown(`description: ${prose('BARE')}`),
    'home/.claude/skills/long/node_modules/x/SKILL.md': markdown(`description: ${prose('NESTED')}`),
    'home/.claude/commands/node_modules/x/README.md': prose('PACKAGE'),
    'home/.claude/skills/loose/SKILL.md': markdown(`description: ${prose('LOOSE')}`),
    'home/.claude/skills/loose/.claude-plugin/plugin.json': {
      name: 'loose',
      commands: { said: { content: 'Go.', description: prose('SAID') }, filed: { source: './x.md' } },
    },
    'home/.claude/skills/loose/x.md': markdown(`description: ${prose('FILED')}`),
    'home/.claude/agents/nameless.md': markdown(`description: ${prose('NAMELESS')}`),
  };
  for (const [file, contents] of Object.entries(files)) scratch.write(file, contents);
  const links = { 'out.md': '../outside.md', 'loop.md': 'loop.md', 'gone.md': 'nowhere', '.claude/rules/back': '.' };
  for (const [link, target] of Object.entries(links)) fs.symlinkSync(target, `${scratch.project}/${link}`);
  const { report, sent } = await expectTrueRequest(bench);
  const namesOf = (kind) => report.items.filter((item) => item.kind === kind && item.upfront).map(({ name }) => name);
  expect(namesOf('instructions')).toEqual([...sent.text.matchAll(/^Contents of (\S+)/gm)].map(([, file]) => file));
  const listing = sent.text.slice(sent.text.indexOf('The following skills'));
  expect(namesOf('skill')).toEqual([...listing.matchAll(/^- ([\w:-]*\w)/gm)].map(([, name]) => name));
});

test("in a worktree, a main agent's prompt takes the place of Claude Code's", async () => {
  const bench = benchWith('headless', { agent: 'boss' });
  const { scratch } = bench;
  scratch.write('home/.claude/agents/boss.md', markdown('name: boss\ndescription: Leads --- all', prose('BOSS')));
  const project = path.join(scratch.root, 'linked');
  execSync('git -c user.name=a -c user.email=a@b commit -q --allow-empty -m Start && git worktree add -q ../linked', {
    cwd: scratch.project,
    env: scratch.env,
  });
  const { totals } = await bench.list('--project', project);
  const sent = await captureIn({ ...scratch, project }, 'claude-code', { session: 'headless', keepsPaths: true });
  expect(sent.text).toContain('BOSS');
  expectNear(totals.request, tokensOf(sent), 'the request');
});
