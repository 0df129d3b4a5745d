// A Claude Code set-up with every kind of item. Each has a word of its own by which a request shows it.
import { MANAGED_IN } from './managed.ts';
import type { Scratch } from './scratch.ts';

export const markdown = (header: string, body = 'The body.\n'): string => `---\n${header}\n---\n${body}`;

export const prose = (word: string, sentences = 4): string =>
  `${word} ${'Keep each change small, and say what it is for. '.repeat(sentences)}`.trim();

export const memoryFile = ({ project }: Scratch): string =>
  `home/.claude/projects/${project.replace(/[^a-zA-Z0-9]/g, '-')}/memory/MEMORY.md`;

export function writeEveryKind(scratch: Scratch, settings: object = {}): void {
  const source = { source: 'directory', path: `${scratch.root}/shop` };
  const files = {
    [`${MANAGED_IN.claude}/CLAUDE.md`]: prose('MANAGED'),
    'home/.claude/CLAUDE.md': `${prose('PERSONAL')}\n\n<!-- ${prose('COMMENT')} -->\n\nSee @~/habits.md.\n`,
    'home/habits.md': prose('HABITS'),
    'home/.claude/rules/tone.md': prose('TONE'),
    'CLAUDE.md': '<!-- Nothing but a comment. -->\n',
    'project/CLAUDE.md': markdown('owner: us', `${prose('SHARED', 30)}\n@docs/style.md and \`@docs/unread.md\`\n`),
    'project/docs/style.md': prose('IMPORTED'),
    'project/docs/unread.md': prose('UNREAD'),
    'project/AGENTS.md': prose('FALLBACK', 8),
    'project/.claude/rules/team/tests.md': prose('TESTS'),
    'project/.claude/rules/api.md': markdown('paths: src/api/**', prose('WAITING')),
    [memoryFile(scratch)]: `# Notes\n\n- ${prose('REMEMBERED')}\n`,

    'home/.claude/skills/notes/SKILL.md': markdown(
      `name: jot\ndescription: ${prose('NOTES')}\nwhen_to_use: When asked.`,
    ),
    'home/.claude/skills/manual/SKILL.md': markdown(`description: ${prose('MANUAL')}\ndisable-model-invocation: true`),
    'project/.claude/skills/notes/SKILL.md': markdown(`description: ${prose('SHADOWED')}`),
    'project/.claude/skills/release/SKILL.md': markdown(`description: >\n  ${prose('RELEASE')}\n  And tag it.`),
    'project/.claude/commands/db/reset.md': `# ${prose('RESET')}\n`,
    'project/.claude/agents/one.md': markdown(
      `name: reviewer\ndescription: ${prose('REVIEWER', 30)}\ntools: Read, Bash(git *)`,
    ),
    'home/.claude/agents/two.md': markdown(`name: planner\ndescription: ${prose('PLANNER')}\ndisallowedTools: Write`),
    'home/.claude/output-styles/terse.md': markdown('name: Terse', prose('STYLE')),

    'shop/.claude-plugin/marketplace.json': {
      name: 'shop',
      owner: { name: 'Us' },
      plugins: ['kit', 'spare'].map((name) => ({ name, source: `./${name}` })),
    },
    'shop/kit/.claude-plugin/plugin.json': { name: 'kit', description: 'A kit.', skills: './more' },
    'shop/kit/skills/lint/SKILL.md': markdown(`description: ${prose('LINT')}`),
    'shop/kit/more/SKILL.md': markdown(`description: ${prose('MORE')}`),
    'shop/kit/commands/ship.md': markdown(`description: ${prose('SHIP')}`),
    'shop/kit/agents/helper.md': markdown(`name: helper\ndescription: ${prose('HELPER')}`),
    'shop/spare/skills/idle/SKILL.md': markdown(`description: ${prose('IDLE')}`),
    'home/.claude/plugins/known_marketplaces.json': {
      shop: { source, installLocation: source.path, lastUpdated: '2026-01-01T00:00:00Z' },
    },
    'home/.claude/settings.json': {
      outputStyle: 'Terse',
      enabledPlugins: { 'kit@shop': true, 'spare@shop': false },
      ...settings,
    },
  };
  for (const [file, contents] of Object.entries(files)) scratch.write(file, contents);
}

/** Of different lengths, so that a shorter one can follow one that does not fit. */
export function writeManySkills(scratch: Scratch, count: number): void {
  for (let at = 0; at < count; at += 1)
    scratch.write(
      `home/.claude/skills/s${at + 100}/SKILL.md`,
      markdown(`description: ${prose(`S${at + 100}`, 3 + (at % 7))}`),
    );
}
