import type { MockModel } from '../kit/verify/mock-model.ts';
import { readRequest, type Sent } from '../kit/verify/request.ts';
import { inEach, modelFlag, type Outcome, PATIENCE_MS, PROMPT, type Run, runHeadless } from '../kit/verify/run.ts';
import type { VerifyAdapter } from '../kit/verify-adapter.ts';
import { copy, refusal } from './verify-copy.ts';

/** The group holds the names, each with its newline. */
const DEFERRED_LIST = /^The following deferred tools .*\n((?:[\w-]+(?:\n|$))+)/m;

function runOnce(run: Run, mock: MockModel): Promise<Outcome> {
  const serverWait = String(PATIENCE_MS / 2);
  const env = {
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    // Otherwise the first request leaves after about two seconds, without the slower servers.
    CLAUDE_CODE_MCP_STARTUP_WAIT_MS: serverWait,
    MCP_TIMEOUT: serverWait,
    ...run.env,
    ANTHROPIC_API_KEY: 'dummy',
    ANTHROPIC_BASE_URL: mock.url,
  };
  return runHeadless({ ...run, env }, ['-p', PROMPT, ...modelFlag(run), ...(run.flags ?? [])], mock);
}

export const verifyAdapter: VerifyAdapter = {
  policyStores: { domain: 'com.anthropic.claudecode', registryKey: 'ClaudeCode' },
  refusal,
  copy,
  run: (run, projects, mock) => inEach(run, projects, (one) => runOnce(one, mock)),
  read(request): Sent {
    const sent = readRequest(request);
    const names = DEFERRED_LIST.exec(sent.text)?.[1]?.trimEnd().split('\n') ?? [];
    return { ...sent, lines: names.map((name) => ({ name, text: `${name}\n` })) };
  },
};
