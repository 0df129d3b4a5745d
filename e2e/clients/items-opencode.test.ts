import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { markdown } from '../support/claude-items.ts';
import { REFERENCE_SERVERS } from '../support/scratch.ts';
import { makeBench, tokensOf, withoutCodeMode } from './bench.ts';
import { expectNear, expectTrueRequest, expectTrueSaving, expectTrueSwitch, requestOf } from './item-checks.ts';

const GLOBAL = 'home/.config/opencode';
const prose = (mark, times = 12) =>
  `${mark} ${'Run the checks, and say what "changed" in them. '.repeat(times)}`.trim();
const skill = (name, more = '') => markdown(`name: ${name}\ndescription: ${prose(`<${name}>`, 4)}${more}`);
const agent = (name, more = '\nmode: subagent') => markdown(`description: ${prose(`<${name}>`, 4)}${more}`);

const PLUGIN = `export default {
  id: 'greeter',
  setup: (context) => void context.session.hook('context', ({ system }) => void system.push({ type: 'text', text: '<greeter>' })),
};
`;

const TOOLS = `export default { description: 'Greets.', args: {}, execute: async () => '' };
export const twice = { description: 'Greets twice.', args: {}, execute: async () => '' };
`;

/** Every text has a mark, so that the request shows which of them are in it. */
const FILES = {
  'home/.claude/CLAUDE.md': prose('<home-claude>'),
  'project/AGENTS.md': prose('<agents>', 40),
  'project/CLAUDE.md': prose('<claude>'),
  'project/docs/a/one.md': prose('<one>'),
  'project/docs/two.txt': `\uFEFF${prose('<two>')}\r\n`,
  'project/docs/three.rst': prose('<three>'),
  'home/notes/mine.md': prose('<mine>'),
  'project/.opencode/skills/notes/SKILL.md': skill('notes'),
  'project/.opencode/skills/notes/deep/SKILL.md': skill('nested'),
  'project/.opencode/skills/node_modules/x/SKILL.md': skill('installed'),
  'project/.opencode/skills/.hidden/SKILL.md': skill('hidden-own'),
  'project/.opencode/skill/loose.md': skill('loose'),
  'project/.claude/skills/folder/SKILL.md': skill('renamed'),
  'project/.claude/skills/.hidden/SKILL.md': skill('hidden-borrowed'),
  'project/.agents/skills/manual/SKILL.md': skill('manual', '\ndisable-model-invocation: true'),
  'project/.agents/skills/nameless/SKILL.md': markdown('description: <nameless>'),
  'project/.agents/skills/folded/SKILL.md': markdown('name: folded\ndescription: >\n  <folded>\n  and more'),
  'project/.agents/skills/crlf/SKILL.md': `\uFEFF${skill('crlf').replaceAll('\n', '\r\n')}`,
  'project/.agents/skills/colon/SKILL.md': markdown('name: colon\ndescription: <colon> Use when: asked'),
  'project/.agents/skills/broken/SKILL.md': markdown('name: broken\ndescription: "<broken>\n- ['),
  'project/more/extra/SKILL.md': skill('extra'),
  [`${GLOBAL}/skills/own/SKILL.md`]: skill('own'),
  'project/.opencode/agents/review.md': agent('review'),
  'project/.opencode/agents/team/deep.md': agent('deep'),
  'project/.opencode/agents/modeless.md': agent('modeless', ''),
  'project/.opencode/agents/quiet.md': agent('quiet', '\nmode: subagent\nhidden: true'),
  'project/.opencode/agents/torn.md': markdown('mode: subagent\ndescription: "<torn>\n- ['),
  'project/.opencode/agents/scalar.md': markdown('"<scalar>"'),
  [`${GLOBAL}/agent/helper.md`]: agent('helper'),
  'project/opencode.json': {
    $schema: 'https://opencode.ai/config.json',
    instructions: ['docs/**/*.{md,txt}', '~/notes/*.md', 'AGENTS.md'],
    skills: { paths: ['more'] },
    agent: { inline: { mode: 'subagent', description: prose('<inline>', 2) }, bare: { mode: 'subagent' } },
    references: { manual: { path: './docs', description: prose('<reference>', 2) }, plain: './more' },
  },
};

/** The marks of the items that Tare has in the request. */
const marksOf = (report, scratch) =>
  report.items
    .filter(({ upfront, file }) => upfront > 0 && file && !file.endsWith('.json'))
    .flatMap(({ file }) => /<[\w-]+>/.exec(scratch.read(file)) ?? [])
    .sort();
const ALL_MARKS = Object.values(FILES).flatMap((text) => (typeof text === 'string' ? /<[\w-]+>/.exec(text) : []));
const marksIn = ({ text, tools }) =>
  ALL_MARKS.filter((mark) => text.includes(mark) || tools.some(({ json }) => json.includes(mark))).sort();

describe.each(['opencode-1', 'opencode-2'] as const)('%s', (program) => {
  test('a set-up with every kind has a true figure, and so has each switch', async () => {
    const bench = makeBench(program, { files: FILES, wire: 'anthropic', model: 'claude-sonnet-5' });
    const { scratch } = bench;
    fs.symlinkSync('nowhere', path.join(scratch.project, '.opencode/skills/dangling'));
    if (program === 'opencode-1') scratch.write(`${GLOBAL}/tools/greeter.js`, TOOLS);
    else scratch.write('project/.opencode/plugins/greeter.js', PLUGIN);

    const { report, sent } = await expectTrueRequest(bench);
    expect.soft(marksOf(report, scratch)).toEqual(marksIn(sent));
    await expectTrueSwitch(bench, sent, {
      flags: ['--skill', 'notes', '--skill', program === 'opencode-1' ? 'customize-opencode' : 'report'],
      leaves: ['<notes>'],
    });
    await expectTrueSwitch(bench, sent, {
      flags: ['--subagent', 'review', '--subagent', 'explore'],
      leaves: ['<review>', '- explore:'],
    });

    await bench.tare('off', '--subagent', 'helper', '--skill', 'own', '--scope', 'user');
    await bench.tare(
      'off',
      ...(program === 'opencode-1' ? ['--other', 'tool file greeter'] : ['--plugin', 'greeter.js']),
    );
    const after = await requestOf(bench);
    const { totals } = await bench.list();
    expect(marksIn(sent).filter((mark) => !marksIn(after).includes(mark))).toEqual(['<helper>', '<own>']);
    expect(JSON.stringify(sent)).toContain(program === 'opencode-1' ? 'greeter_twice' : '<greeter>');
    expect(JSON.stringify([after.text, after.tools])).not.toContain('greeter');
    // What code adds is unknown, and in no figure.
    const known = { ...sent, tools: sent.tools.filter(({ name }) => !name.startsWith('greeter')) };
    expectNear(report.totals.request - totals.request, tokensOf(known) - tokensOf(after), 'in the user scope');
  });

  test("an agent's own prompt, empty lists, and the subagent export", async () => {
    const servers = { memory: REFERENCE_SERVERS.memory };
    const files = {
      'project/lead.txt': prose('<lead>', 30),
      'project/opencode.json': {
        agent: { build: { prompt: '{file:./lead.txt}' } },
        permission: { skill: { '?*': 'deny' }, task: { general: 'deny', explore: 'deny' } },
      },
    };
    const bench = makeBench(program, { servers, serverKeys: withoutCodeMode(servers), files, model: 'gpt-5' });
    await bench.list('--connect');
    const { sent } = await expectTrueRequest(bench);
    await bench.tare('profile', 'save', 'recall');
    await expectTrueSaving(bench, sent, ['profile', 'export', 'recall', '--take-out'], {
      leaves: ['memory_read_graph'],
      comes: ['- recall:'],
    });
  });
});
