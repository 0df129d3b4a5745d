import { interleaved, type Lab, type Result } from './compare.ts';
import { configure, REFERENCE_SERVERS } from './reference-servers.ts';

const ROUNDS = 31;
const AS_IS = { probed: false };

export function run(lab: Lab): Result[] {
  configure(lab, REFERENCE_SERVERS);
  lab.tare(['check', '--budget', '10%', '--connect', '--save', '--scope', 'user']);
  lab.tare(['hook', 'install', '--refresh']);
  const { check, hook } = interleaved(
    {
      check: () => lab.tare(['check'], AS_IS),
      hook: () => lab.tare(['hook', 'run', '--client', 'claude-code', '--refresh'], AS_IS),
    },
    ROUNDS,
  );
  const row = { work: 'the start-up hook', baseline: 'tare check from the cache' };
  return [{ ...row, measured: hook.ms, against: check.ms, unit: 'ms', target: 1.2 }];
}
