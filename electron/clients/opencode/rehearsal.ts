import type { Rehearsal } from '../../verify/rehearsal.ts';
import { copy, refusal } from './rehearsal-copy.ts';
import { found, read } from './rehearsal-request.ts';
import { run } from './rehearsal-run.ts';

export const rehearsal: Rehearsal = {
  policyStores: { domain: 'ai.opencode.managed' },
  refusal,
  copy,
  run,
  read,
  found,
};
