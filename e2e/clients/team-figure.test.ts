// The team's figure is the request of a teammate who has nothing but the project's files.
import { expect, test } from 'vitest';
import { entryOf, REFERENCE_SERVERS } from '../support/scratch.ts';
import { makeBench, namesIn, tokensOf } from './bench.ts';

const skill = (name: string) =>
  `---\nname: ${name}\ndescription: ${'Writes the notes of a release. '.repeat(20)}\n---\n`;
const plugin = (place: string, name: string) => ({
  [`${place}/.claude/skills/${name}/.claude-plugin/plugin.json`]: {
    name,
    mcpServers: { notes: entryOf(REFERENCE_SERVERS.memory) },
  },
  [`${place}/.claude/skills/${name}/skills/release/SKILL.md`]: skill('release'),
});
const servers = JSON.stringify([{ files: entryOf(REFERENCE_SERVERS.filesystem) }]);
const APPROVED = { 'project/.claude/settings.local.json': { enableAllProjectMcpServers: true } };
const AGENT = {
  'project/.claude/agents/lead.md': `---\nname: lead\ndescription: Leads.\nmcpServers: ${servers}\n---\nLead.\n`,
  'project/.claude/settings.json': { agent: 'lead' },
};

test.each([
  ['plugin', plugin('project', 'ours'), 'mcp__plugin_ours_notes__read_graph'],
  ['main agent', AGENT, 'mcp__files__read_file'],
])("it counts the project's own %s, and not a person's plugin", async (_, files, tool) => {
  const bench = makeBench('claude-code', { files: { ...files, ...APPROVED } });
  const sent = await bench.capture();
  expect(namesIn(sent)).toContain(tool);

  for (const [file, contents] of Object.entries(plugin('home', 'own'))) bench.scratch.write(file, contents);
  await bench.tare('check', '--budget=90000', '--request', '--connect', '--trust', '--save');
  const report = JSON.parse(await bench.tare('check'));
  expect(report.leftOut).toMatchObject([{ name: 'plugin:own:notes' }]);
  // An empty project's figure is a dozen tokens off too. A server or a skill here weighs over 100.
  expect(Math.abs(report.used - tokensOf(sent))).toBeLessThan(20);
});
