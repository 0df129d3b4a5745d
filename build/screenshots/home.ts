// A made-up person's home: five servers, some skills, four projects and ten days of history.
import fs from 'node:fs';
import path from 'node:path';
import { type Call, claudeHistory } from '../../e2e/support/histories.ts';
import { claudeRecords, repositories } from '../../e2e/support/many-projects.ts';
import { makeScratch, type Scratch } from '../../e2e/support/scratch.ts';
import { ROOT } from '../targets.ts';
import { SERVERS, toolsOf } from './servers.ts';

const FILE_SERVER = path.join(ROOT, 'e2e', 'support', 'file-server.js');
const SKILLS = ['release-notes', 'code-review', 'slide-deck', 'spreadsheets', 'brand-voice', 'migrations'];
const RULE = '- Keep each change small, run the tests that cover it, and say in the commit why it was needed.\n';

const times = (count: number, call: Call): Call[] => Array.from({ length: count }, () => call);
const EVERY_DAY: Call[] = [
  ...times(60, 'Read'),
  ...times(41, 'Bash'),
  ...times(33, 'Edit'),
  ...times(6, 'Write'),
  ...times(9, 'ToolSearch'),
  ...times(4, 'WebFetch'),
  ...times(3, ['Agent', { subagent_type: 'Explore' }]),
  ...times(5, ['Skill', { skill: 'code-review' }]),
  ...times(14, 'mcp__tracker__get_issue'),
  ...times(4, 'mcp__tracker__create_pull_request'),
];
const HISTORIES = {
  'web-shop': [...times(23, 'mcp__browser__open_page'), ...times(17, 'mcp__browser__get_snapshot')],
  'admin-ui': times(11, 'mcp__browser__open_page'),
  api: [...times(26, 'mcp__database__run_query'), ...times(7, 'mcp__errors__get_event')],
  handbook: times(19, 'mcp__wiki__get_page'),
};
type Project = keyof typeof HISTORIES;

/** Each server is a program on the PATH, so that its entry shows no path. */
function installServers(scratch: Scratch): void {
  for (const [name, server] of Object.entries(SERVERS)) {
    const listing = scratch.write(`bin/${name}.json`, { tools: toolsOf(server) });
    const script = `#!/bin/sh\nexec "${process.execPath}" "${FILE_SERVER}" "${listing}"\n`;
    fs.chmodSync(scratch.write(`bin/${name}-mcp`, script), 0o755);
  }
  scratch.env.PATH = `${path.join(scratch.root, 'bin')}${path.delimiter}${scratch.env.PATH}`;
}

/** Tare calls nothing unused that is newer than the history. */
function writeOld(scratch: Scratch, file: string, text: string): void {
  const lastYear = new Date(new Date().getFullYear() - 1, 0);
  fs.utimesSync(scratch.write(file, text), lastYear, lastYear);
}

export function livedInHome(): { scratch: Scratch; at: Record<Project, string> } {
  const scratch = makeScratch();
  const projects = Object.keys(HISTORIES) as Project[];
  const at = repositories(scratch, ...projects);
  const entries = (entry: (command: string) => object): object =>
    Object.fromEntries(Object.keys(SERVERS).map((name) => [name, entry(`${name}-mcp`)]));
  installServers(scratch);

  const mcpServers = entries((command) => ({ command }));
  scratch.write('home/.claude.json', { mcpServers, projects: claudeRecords(Object.values(at)) });
  scratch.write('home/.config/opencode/opencode.json', {
    model: 'ollama/gpt-oss:20b',
    provider: {
      ollama: {
        npm: '@ai-sdk/openai-compatible',
        options: { baseURL: 'http://localhost:11434/v1' },
        models: { 'gpt-oss:20b': { limit: { context: 32_768, output: 4096 } } },
      },
    },
    mcp: entries((command) => ({ type: 'local', command: [command] })),
  });
  for (const name of SKILLS) {
    const topic = name.replaceAll('-', ' ');
    const description = `Our way of working on ${topic}. Use it whenever someone asks to write, check or change ${topic}, even if they do not name this skill. It has the steps, the templates and a list of common mistakes.`;
    const text = `---\nname: ${name}\ndescription: ${description}\n---\n${RULE.repeat(30)}`;
    writeOld(scratch, `home/.claude/skills/${name}/SKILL.md`, text);
  }
  for (const [index, name] of projects.entries()) {
    writeOld(scratch, path.join(at[name], 'AGENTS.md'), `# ${name}\n\n${RULE.repeat(44 - index * 9)}`);
    claudeHistory(scratch, [...EVERY_DAY, ...HISTORIES[name]], name, at[name]);
  }
  return { scratch, at };
}
