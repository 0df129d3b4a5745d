import { interleaved, type Lab, type Result } from './compare.ts';
import { configure, REFERENCE_SERVERS } from './reference-servers.ts';

const ROUNDS = 31;
const CHECK = ['check', '--budget', '10%'];
/** The probe would add as much to both sides, and flatter the ratio. */
const AS_IS = { probed: false };

export function run(lab: Lab): Result[] {
  configure(lab, REFERENCE_SERVERS);
  lab.tare([...CHECK, '--connect']);
  const { bare, tare } = interleaved(
    { bare: () => lab.node(['-e', '0'], AS_IS), tare: () => lab.tare(CHECK, AS_IS) },
    ROUNDS,
  );
  const row = { work: 'tare check from the cache', baseline: 'node -e 0' };
  return [{ ...row, measured: tare.ms, against: bare.ms, unit: 'ms', target: 4 }];
}
