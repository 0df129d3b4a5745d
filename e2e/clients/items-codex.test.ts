import fs from 'node:fs';
import path from 'node:path';
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { markdown, prose } from '../support/claude-items.ts';
import { makeBench, tokensOf } from './bench.ts';
import { listingServer } from './configure.ts';
import { expectTrueRequest, expectTrueSaving, expectTrueSwitch } from './item-checks.ts';

const KIT = 'home/.codex/plugins/cache/shop/kit/1.0.0';
const SOLO = 'home/.codex/plugins/cache/shop/solo/local';
const SKILLS = 'project/.codex/skills';
const skill = (name, description = prose(`About ${name}.`)) => markdown(`name: ${name}\ndescription: ${description}`);
const role = (name, more = {}) =>
  stringify({ name, description: prose(`<${name}> "quoted"`), developer_instructions: 'Help.', ...more });
const tools = ['find', 'file', 'fold'].map((name) => ({
  name,
  description: 'Works.',
  inputSchema: { type: 'object' },
}));
const [command, ...args] = listingServer({ tools });

const FILES = {
  'home/.codex/AGENTS.override.md': '',
  'home/.codex/AGENTS.md': prose('<personal>', 20),
  'project/TEAM.md': prose('<team>', 200),
  'home/.codex/memories/memory_summary.md': `v1\n${prose('<remembered>', 300)}`,
  'home/.codex/skills/own/SKILL.md': skill('own'),
  'home/.agents/skills/one/SKILL.md': skill('twin'),
  'project/.agents/skills/other/SKILL.md': skill('twin'),
  'project/.claude/skills/foreign/SKILL.md': skill('foreign'),
  [`${SKILLS}/notes/SKILL.md`]: skill('notes'),
  [`${SKILLS}/notes/deep/SKILL.md`]: skill('nested', prose('Long.', 30)),
  [`${SKILLS}/node_modules/x/SKILL.md`]: skill('installed'),
  [`${SKILLS}/.hidden/SKILL.md`]: skill('hidden'),
  [`${SKILLS}/crlf/SKILL.md`]: skill('crlf').replaceAll('\n', '\r\n'),
  [`${SKILLS}/marked/SKILL.md`]: `\uFEFF${skill('marked')}`,
  [`${SKILLS}/folded/SKILL.md`]: skill('folded', '>\n  One 字\n  and two'),
  [`${SKILLS}/colon/SKILL.md`]: skill('colon', 'Use when: asked'),
  [`${SKILLS}/broken/SKILL.md`]: skill('broken', '"open\n- ['),
  [`${SKILLS}/nameless/SKILL.md`]: markdown('description: Has no name.'),
  [`${SKILLS}/manual/SKILL.md`]: skill('manual'),
  [`${SKILLS}/manual/agents/openai.yaml`]: 'policy:\n  allow_implicit_invocation: false\n',
  'home/clone/.claude-plugin/plugin.json': { name: 'clone' },
  'home/clone/skills/linked/SKILL.md': skill('linked'),
  'home/.codex/agents/review.toml': role('reviewer', { model: 'gpt-5.5', model_reasoning_effort: 'low' }),
  'project/.codex/agents/team/worker.toml': role('worker', { model_reasoning_effort: 'high' }),
  'project/.codex/agents/torn.toml': role('torn', { developer_instructions: undefined }),
  [`${KIT}/.codex-plugin/plugin.json`]: { name: 'kit', interface: { displayName: 'The Kit' } },
  [`${KIT}/.codex-plugin/migrated-command-skills/source-command-ship/SKILL.md`]: skill('source-command-ship'),
  [`${KIT}/skills/pack/SKILL.md`]: skill('pack'),
  [`${KIT}/.mcp.json`]: { mcpServers: { shelf: { command, args } } },
  [`${SOLO}/.claude-plugin/plugin.json`]: { name: 'solo', skills: './more' },
  [`${SOLO}/more/only/SKILL.md`]: skill('only'),
  [`${SOLO}/skills/unread/SKILL.md`]: skill('unread'),
};

async function benchWith(session, config, files = {}) {
  // The harness switches plugins off.
  const bench = makeBench('codex', { session, files: { ...FILES, ...files }, flags: ['-c', 'features.plugins=true'] });
  const { scratch } = bench;
  fs.symlinkSync(path.join(scratch.home, 'clone/skills'), path.join(scratch.home, '.agents/skills/clone'));
  fs.symlinkSync('nowhere', path.join(scratch.root, SKILLS, 'dangling'));
  fs.symlinkSync('.', path.join(scratch.root, SKILLS, 'loop'));
  const always = {
    developer_instructions: prose('<developer>', 10),
    project_doc_fallback_filenames: ['TEAM.md'],
    project_doc_max_bytes: 4000,
    agents: { inline: { description: prose('<inline>') } },
    plugins: { 'kit@shop': { enabled: true }, 'solo@shop': {} },
    projects: { [scratch.project]: { trust_level: 'trusted' } },
  };
  scratch.write('home/.codex/config.toml', stringify({ ...config, ...always }));
  await bench.list('--connect');
  return bench;
}

const sentNames = ({ items }, kind) =>
  items.flatMap((item) => (item.kind === kind && item.upfront > 0 ? [item.name] : [])).sort();
const skillsIn = ({ text }) =>
  [...new Set([...text.matchAll(/^- (\S+): .*\(file: /gm)].map(([, name]) => name))].sort();

test('in a terminal, a set-up with every kind has a true figure, and so has each switch', async () => {
  // Codex counts in its config how often it has shown this notice, up to a limit.
  const tui = { model_availability_nux: { 'gpt-6.1-sol': 99 } };
  const bench = await benchWith('interactive', { features: { memories: true }, tui });
  const { report, sent } = await expectTrueRequest(bench);
  expect.soft(sentNames(report, 'skill')).toEqual(skillsIn(sent));
  const spawn = sent.tools.find(({ name }) => name === 'collaboration__spawn_agent');
  const roles = [...spawn.json.matchAll(/\\n(\w+): \{/g)].map(([, name]) => name).sort();
  expect.soft(sentNames(report, 'subagent')).toEqual(roles);

  await expectTrueSwitch(bench, sent, {
    flags: ['--skill', 'twin', '--skill', 'imagegen', '--skill', 'clone:linked', '--skill', 'kit:source-command-ship'],
    leaves: ['- twin:', '- imagegen:', '- clone:linked:', 'source-command-ship'],
  });
  await expectTrueSwitch(bench, sent, {
    flags: ['--other', 'memories', '--other', 'developer_instructions'],
    leaves: ['<remembered>', '<developer>'],
  });
  await expectTrueSaving(bench, sent, ['off', '--builtin', 'collaboration__spawn_agent'], { leaves: ['<reviewer>'] });

  await bench.tare('on', '--builtin', 'collaboration__spawn_agent');
  await bench.tare('off', '--skill', 'notes');
  const { kinds } = JSON.parse(await bench.tare('verify'));
  expect(kinds.flatMap(({ kind, result, sent }) => (result === 'match' && sent > 0 ? [kind] : []))).toEqual([
    'builtins',
    'instructions',
    'skill',
    'subagent',
    'other',
    'prompt',
  ]);
});

test('headless, with a prompt of its own and a listing whose descriptions are cut', async () => {
  const config = {
    model: 'local-model',
    model_instructions_file: 'own.md',
    approval_policy: 'never',
    sandbox_mode: 'danger-full-access',
    features: { omit_skill_descriptions: false },
  };
  const many = Array.from({ length: 70 }, (_, at) => [`${SKILLS}/s${at}/SKILL.md`, skill(`s${at}`, prose('Many.', 8))]);
  const files = { ...Object.fromEntries(many), 'home/.codex/own.md': prose('<own>', 30) };
  const bench = await benchWith('headless', config, files);
  const { report, sent } = await expectTrueRequest(bench);
  expect.soft(sentNames(report, 'skill')).toEqual(skillsIn(sent));
  expect(sent.text).not.toContain(prose('Many.', 8));
  await expectTrueSwitch(bench, sent, { flags: ['--skill', 's7'], leaves: ['- s7:'] });
  await expectTrueSwitch(bench, sent, { flags: ['--plugin', 'kit@shop'], leaves: ['kit:pack', 'plugin `The Kit`'] });
  expect(JSON.parse(await bench.tare('verify')).summary).toMatch(/^Codex sends what Tare says/);
});

test('with gpt-5.5, a full listing refills, and the last plugin takes the note on plugins along', async () => {
  const bench = await benchWith('headless', { model: 'gpt-5.5', skills: { max_context_tokens: 150 } });
  const { report, sent } = await expectTrueRequest(bench);
  expect.soft(sentNames(report, 'skill')).toEqual(skillsIn(sent));
  const refilled = await expectTrueSaving(bench, sent, ['off', '--skill', 'imagegen'], { leaves: ['- imagegen:'] });
  expect(skillsIn(refilled).length).toBeGreaterThanOrEqual(skillsIn(sent).length);
  expect(tokensOf(sent) - tokensOf(refilled)).toBeLessThan(15);
  await expectTrueSwitch(bench, refilled, {
    flags: ['--plugin', 'kit@shop', '--plugin', 'solo@shop', '--scope', 'user'],
    leaves: ['<plugins_instructions>', 'mcp__shelf'],
  });
});
