import type { VerifyAdapter } from '../kit/verify-adapter.ts';
import { copy, refusal } from './verify-copy.ts';
import { entries, found, read } from './verify-request.ts';
import { run } from './verify-run.ts';

export const verifyAdapter: VerifyAdapter = {
  policyStores: { domain: 'ai.opencode.managed' },
  refusal,
  copy,
  run,
  read,
  found,
  entries,
};
