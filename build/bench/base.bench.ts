import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { findProgram } from '../../electron/base/processes/programs.ts';
import { interleaved, type Lab, type Result } from './compare.ts';
import { REFERENCE_SERVERS } from './reference-servers.ts';

const ROUNDS = 21;
const [SOURCES, SKILLS] = [5000, 20];
const AS_IS = { probed: false };

export function run(lab: Lab): Result[] {
  const program = findProgram('git', { variables: process.env, platform: process.platform }) ?? 'git';
  lab.env.PATH += path.delimiter + path.dirname(program);
  const git = (...args: string[]): unknown =>
    execFileSync(program, ['-c', 'user.name=T', '-c', 'user.email=t@example.com', '-c', 'gc.auto=0', ...args], {
      cwd: lab.project,
      env: lab.env,
    });
  const commit = (mcpServers: object, edition: string): void => {
    lab.write('project/.mcp.json', JSON.stringify({ mcpServers }));
    lab.write('project/CLAUDE.md', `Keep to the ${edition} rules.\n`.repeat(100));
    for (let at = 0; at < SKILLS; at += 1)
      lab.write(
        `project/.claude/skills/task-${at}/SKILL.md`,
        `---\ndescription: The ${at < 5 ? edition : 'usual'} way to do ${at}.\n---\n`,
      );
    lab.tare(['check', '--client', 'claude-code', '--request', '--budget', '100K', '--connect', '--trust', '--save']);
    git('add', '--all');
    git('commit', '--quiet', '--message', edition);
  };
  git('init', '--quiet', '--template=', '--initial-branch=main');
  for (let at = 0; at < SOURCES; at += 1) lab.write(`project/src/${at % 100}/${at}.ts`, `export default ${at};\n`);
  lab.write('project/.claude/settings.json', JSON.stringify({ enableAllProjectMcpServers: true }));
  commit({ ...REFERENCE_SERVERS, memory: undefined }, 'first');
  commit(REFERENCE_SERVERS, 'second and longer');

  const { check, compared } = interleaved(
    { check: () => lab.tare(['check'], AS_IS), compared: () => lab.tare(['check', '--base', 'HEAD^'], AS_IS) },
    ROUNDS,
  );
  const row = { work: 'tare check --base, among 5,000 files', baseline: 'tare check from the cache' };
  return [{ ...row, measured: compared.ms, against: check.ms, unit: 'ms', target: 2 }];
}
