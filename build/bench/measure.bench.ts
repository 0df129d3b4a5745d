import path from 'node:path';
import { interleaved, type Lab, type Result } from './compare.ts';
import { configure, REFERENCE_SERVERS } from './reference-servers.ts';

const ROUNDS = 15;
const BARE = path.resolve('build', 'bench', 'bare-listing.js');
const CHECK = ['check', '--budget', '10%'];
const AS_IS = { probed: false };
/** The most for the listing's share. */
const TARGET = 1.05;

export function run(lab: Lab): Result[] {
  const { filesystem } = REFERENCE_SERVERS;
  if (!filesystem) throw new Error('The reference servers have no filesystem.');
  const config = configure(lab, { filesystem });
  const measure = (...flags: string[]): string[] => ['measure', ...flags, '--', filesystem.command, ...filesystem.args];
  lab.tare([...CHECK, '--connect']);
  lab.tare(measure('--save', 'baseline.json'));
  const { bare, check, tare } = interleaved(
    {
      bare: () => lab.node([BARE, config], AS_IS),
      check: () => lab.tare(CHECK, AS_IS),
      tare: () => lab.tare(measure('--baseline', 'baseline.json'), AS_IS),
    },
    ROUNDS,
  );
  const row = {
    work: 'tare measure --baseline, of a server that has not changed',
    baseline: `${TARGET} times a bare SDK script, and a cached tare check`,
  };
  return [{ ...row, measured: tare.ms, against: TARGET * bare.ms + check.ms, unit: 'ms', target: 1 }];
}
