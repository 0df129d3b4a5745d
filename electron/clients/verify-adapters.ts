// Apart from `CLIENTS`, so that no other command loads what only Verify needs.
import { verifyAdapter as claudeCode } from './claude-code/verify-adapter.ts';
import { verifyAdapter as codex } from './codex/verify-adapter.ts';
import { verifyAdapter as gemini } from './gemini/verify-adapter.ts';
import { verifyAdapter as grok } from './grok/verify-adapter.ts';
import type { VerifyAdapter } from './kit/verify-adapter.ts';
import { verifyAdapter as opencode } from './opencode/verify-adapter.ts';

/** By id, for the clients that can be run. */
export const VERIFY_ADAPTERS: ReadonlyMap<string, VerifyAdapter> = new Map([
  ['claude-code', claudeCode],
  ['codex', codex],
  ['gemini', gemini],
  ['grok', grok],
  ['opencode', opencode],
]);
