import path from 'node:path';
import { interleaved, Lab, type Result } from './compare.ts';
import { REFERENCE_SERVERS } from './reference-servers.ts';

const ROUNDS = 7;
const CHECK = ['check', '--budget', '10%'];
const AS_IS = { probed: false };

/** Repositories with an instruction file, a skill and a rule each, and one budget for them all. */
function fill(lab: Lab, count: number): void {
  const folders = Array.from({ length: count }, (_, at) => path.join(lab.home, 'code', `project-${at}`));
  for (const [at, folder] of folders.entries()) {
    lab.write(path.join(folder, '.git/HEAD'), 'ref: refs/heads/main\n');
    lab.write(path.join(folder, 'CLAUDE.md'), `Project ${at} builds with make, and tests with make test.\n`.repeat(20));
    lab.write(path.join(folder, '.claude/skills/ship/SKILL.md'), `---\nname: ship\ndescription: Ships ${at}.\n---\n`);
    lab.write(path.join(folder, '.claude/settings.local.json'), '{ "permissions": { "deny": ["WebFetch"] } }');
  }
  const projects = Object.fromEntries(folders.map((folder) => [folder, { hasTrustDialogAccepted: true }]));
  lab.write('home/.claude.json', JSON.stringify({ mcpServers: REFERENCE_SERVERS, projects }));
  lab.tare([...CHECK, '--connect', '--save', '--scope', 'user']);
  lab.tare(['projects']);
}

export function run(fifty: Lab): Result[] {
  const tenfold = new Lab();
  try {
    fill(fifty, 50);
    fill(tenfold, 500);
    const { one, many, more } = interleaved(
      {
        one: () => fifty.tare(CHECK, AS_IS),
        many: () => fifty.tare(['projects'], AS_IS),
        more: () => tenfold.tare(['projects'], AS_IS),
      },
      ROUNDS,
    );
    return [
      {
        work: 'tare projects for 50',
        baseline: 'a cached check of one',
        measured: many.ms,
        against: one.ms,
        unit: 'ms',
        target: 6,
      },
      { work: 'tare projects for 500', baseline: '50', measured: more.ms, against: many.ms, unit: 'ms', target: 10 },
    ];
  } finally {
    tenfold.remove();
  }
}
