import path from 'node:path';
import { type Cost, interleaved, type Lab, type Result } from './compare.ts';
import { configure, REFERENCE_SERVERS } from './reference-servers.ts';

const ROUNDS = 11;
const BARE = path.resolve('build', 'bench', 'bare-listing.js');
const CHECK = ['check', '--budget', '10%'];
const AS_IS = { probed: false };
const OVER_A_LISTING = 1.05;

export function run(lab: Lab): Result[] {
  const { filesystem, memory } = REFERENCE_SERVERS;
  if (!filesystem || !memory) throw new Error('Two of the reference servers are missing.');
  const config = configure(lab, { filesystem });
  const measure = ({ command, args }: typeof filesystem, ...flags: string[]): Cost =>
    lab.tare(['measure', ...flags, '--', command, ...args], AS_IS);
  lab.tare([...CHECK, '--connect']);
  measure(filesystem, '--save', 'same.json');
  measure(memory, '--save', 'other.json');
  const { bare, check, same, changed } = interleaved(
    {
      bare: () => lab.node([BARE, config], AS_IS),
      check: () => lab.tare(CHECK, AS_IS),
      same: () => measure(filesystem, '--baseline', 'same.json'),
      changed: () => measure(filesystem, '--baseline', 'other.json', '--max-growth', '1M'),
    },
    ROUNDS,
  );
  const against = OVER_A_LISTING * bare.ms + check.ms;
  const row = { baseline: `${OVER_A_LISTING} times a bare SDK script, and a cached tare check`, against, unit: 'ms' };
  return [
    { ...row, work: 'tare measure --baseline, of a server that has not changed', measured: same.ms, target: 1 },
    { ...row, work: 'The same, of one that has', measured: changed.ms, target: 1 },
  ];
}
