import { interleaved, Lab, type Result } from './compare.ts';
import { configure, REFERENCE_SERVERS } from './reference-servers.ts';

const ROUNDS = 15;
const CHECK = ['check', '--request', '--budget', '10M'];
const AS_IS = { probed: false };

const prose = (at: number, sentences: number): string =>
  Array.from(
    { length: sentences },
    (_, line) => `Step ${line} of task ${at} checks the build and reports what changed.`,
  ).join(' ');

/** 500 skills, 100 subagents and 50 instruction files, that many times. */
export function fill(lab: Lab, times: number): void {
  configure(lab, REFERENCE_SERVERS);
  const markdown = (name: string, at: number): string =>
    `---\nname: ${name}\ndescription: ${prose(at, 4)}\n---\n${prose(at, 50)}\n`;
  for (let at = 0; at < 500 * times; at += 1)
    lab.write(`home/.claude/skills/skill-${at}/SKILL.md`, markdown(`skill-${at}`, at));
  for (let at = 0; at < 100 * times; at += 1)
    lab.write(`home/.claude/agents/agent-${at}.md`, markdown(`agent-${at}`, at));
  for (let at = 0; at < 50 * times; at += 1) lab.write(`project/.claude/rules/rule-${at}.md`, prose(at, 30));
  lab.tare([...CHECK, '--connect']);
}

export function run(bare: Lab): Result[] {
  const [full, tenfold] = [new Lab(), new Lab()];
  try {
    fill(bare, 0);
    fill(full, 1);
    fill(tenfold, 10);
    const check = (lab: Lab) => () => lab.tare(CHECK, AS_IS);
    const { none, many, more } = interleaved({ none: check(bare), many: check(full), more: check(tenfold) }, ROUNDS);
    const work = 'tare check --request with 500 skills, 100 subagents and 50 instruction files';
    return [
      { work, baseline: 'none', measured: many.ms, against: none.ms, unit: 'ms', target: 2 },
      {
        work: 'what ten times as many items add',
        baseline: 'those',
        measured: more.ms - none.ms,
        against: many.ms - none.ms,
        unit: 'ms',
        target: 10,
      },
    ];
  } finally {
    for (const lab of [full, tenfold]) lab.remove();
  }
}
