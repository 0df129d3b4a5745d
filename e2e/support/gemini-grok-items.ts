// Set-ups of Gemini CLI and Grok with every kind of item. Each text has a <mark> by which a request shows it.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { stringify } from 'smol-toml';
import { markdown, prose } from './claude-items.ts';
import type { Scratch } from './scratch.ts';

export const described = (name: string, more = '', sentences = 4): string =>
  markdown(`name: ${name}\ndescription: ${prose(`<${name}>`, sentences)}${more}`);

/** Front matter as people really save it, and folders that lead astray. */
function writeAwkwardSkills(scratch: Scratch, folder: string): void {
  const skills = {
    folded: markdown('name: folded\ndescription: >\n  <folded>\n  and more'),
    crlf: described('crlf').replaceAll('\n', '\r\n'),
    bom: `\uFEFF${described('bom')}`,
    colon: markdown('name: colon\ndescription: <colon> Notes: use when asked'),
    broken: markdown('name: broken\ndescription: "<broken>\nlist: ['),
    nameless: markdown('description: <nameless>'),
    'node_modules/x': described('installed'),
  };
  for (const [name, text] of Object.entries(skills)) scratch.write(`${folder}/${name}/SKILL.md`, text);
  for (const [name, target] of Object.entries({ dangling: 'nowhere', loop: 'loop' }))
    fs.symlinkSync(target, path.join(scratch.root, folder, name));
}

function writeAll(scratch: Scratch, files: Record<string, string | object>): void {
  for (const [file, contents] of Object.entries(files)) scratch.write(file, contents);
}

export function writeGeminiItems(scratch: Scratch, settings: object = {}): void {
  const { project } = scratch;
  const kit = 'home/.gemini/extensions/kit';
  const review = described('review');
  writeAll(scratch, {
    'home/.gemini/settings.json': { tools: { useRipgrep: false }, context: { fileName: 'AGENTS.md' }, ...settings },
    'home/.gemini/trustedFolders.json': { [project]: 'TRUST_FOLDER' },
    'home/.gemini/projects.json': { projects: { [project]: 'project' } },
    'home/.gemini/tmp/project/.project_root': project,
    'home/.gemini/tmp/project/memory/MEMORY.md': prose('<memory>'),
    'home/.gemini/GEMINI.md': prose('<global>', 20),
    'home/secret.md': '<secret>',
    'project/GEMINI.md': `${prose('<project>', 30)}\n@docs/a.md @../home/secret.md @docs/out.md @nobody \`@docs/code.md\``,
    'project/AGENTS.md': `\uFEFF${prose('<agents>')}\r\n`,
    'project/docs/a.md': `${prose('<a>')} @./b.md`,
    'project/docs/b.md': `${prose('<b>')} @./a.md`,
    'project/docs/code.md': '<code>',
    'project/.git/info/exclude': 'AGENTS.md\n',
    'project/.gitignore': '*.log\n!kept.log\n/built/\n',
    ...Object.fromEntries(['a.log', 'kept.log', 'built/x', 'src/built/y'].map((file) => [`project/${file}`, ''])),
    ...Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`project/src/part-${at}.ts`, ''])),
    'home/.gemini/skills/notes/SKILL.md': markdown('name: notes\ndescription: <hidden-notes>'),
    'home/.agents/skills/own/SKILL.md': described('own'),
    'project/.gemini/skills/folder/SKILL.md': described('notes'),
    'project/.gemini/agents/review.md': review,
    'home/.gemini/acknowledgments/agents.json': {
      [project]: { review: createHash('sha256').update(review).digest('hex') },
    },
    'home/.gemini/agents/helper.md': described('helper'),
    'home/.gemini/agents/borrowed.md': described('borrowed', '\ncolor: red'),
    [`${kit}/gemini-extension.json`]: { name: 'kit', version: '1.0.0' },
    [`${kit}/GEMINI.md`]: prose('<kit-context>'),
    [`${kit}/skills/saw/SKILL.md`]: described('saw'),
    [`${kit}/agents/joiner.md`]: described('joiner'),
  });
  fs.symlinkSync(path.join(scratch.home, 'secret.md'), path.join(project, 'docs/out.md'));
  writeAwkwardSkills(scratch, 'project/.agents/skills');
}

export function writeGrokItems(scratch: Scratch, settings: object = {}): void {
  const kit = 'home/.grok/plugins/kit';
  writeAll(scratch, {
    'home/.grok/config.toml': stringify({ plugins: { enabled: ['kit'] }, ...settings }),
    'home/.grok/trusted_folders.toml': stringify({ folders: { [scratch.project]: { trusted: true } } }),
    'home/.grok/AGENTS.md': prose('<global>', 20),
    'home/.claude/CLAUDE.md': prose('<home-claude>'),
    'project/AGENTS.md': prose('<agents>', 30),
    'project/CLAUDE.local.md': prose('<ignored>'),
    'project/.gitignore': '*.local.md\n',
    'project/.claude/rules/style.md': markdown('paths: ["*.ts"]', prose('<style>')),
    'project/.cursor/rules/tone.md': prose('<tone>'),
    'home/.grok/skills/notes/SKILL.md': markdown('name: notes\ndescription: <hidden-notes>'),
    'project/.grok/skills/folder/SKILL.md': described('notes'),
    'project/.grok/skills/long/SKILL.md': described('long', `\nwhen-to-use: ${prose('Always.', 9)}`, 12),
    'project/.grok/skills/manual/SKILL.md': described('manual', '\ndisable-model-invocation: true'),
    'project/.claude/commands/ship.md': `# Ship\n\n${prose('<ship>').replace('<ship>', 'Ships **it**.')}\n`,
    [`${kit}/plugin.json`]: { name: 'kit' },
    [`${kit}/skills/saw/SKILL.md`]: described('saw'),
    [`${kit}/commands/cut.md`]: described('cut'),
    'home/.grok/plugins/idle/skills/nap/SKILL.md': described('nap'),
  });
  fs.symlinkSync('AGENTS.md', path.join(scratch.project, 'CLAUDE.md'));
  writeAwkwardSkills(scratch, 'project/.agents/skills');
}

/** Those of these marks that the text has. */
export const marksIn = (text: string, marks: string): string =>
  marks
    .split(' ')
    .filter((mark) => text.includes(`<${mark}>`))
    .join(' ');
