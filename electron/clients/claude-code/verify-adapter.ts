import type { MockModel } from '../kit/verify/mock-model.ts';
import { dashedEntries, readRequest, type Sent } from '../kit/verify/request.ts';
import { inEach, modelFlag, type Outcome, PATIENCE_MS, PROMPT, type Run, runHeadless } from '../kit/verify/run.ts';
import type { VerifyAdapter } from '../kit/verify-adapter.ts';
import { copy, refusal } from './verify-copy.ts';
import { answerFirstRun, CLEARED, DUMMY_KEY, runInteractive } from './verify-terminal.ts';

/** The group holds a line for each tool: its name, which a hint may follow. */
const DEFERRED_LIST = /^The following deferred tools .*\n((?:[\w-]+(?:: .*)?(?:\n|$))+)/m;
const SKILLS = /^The following skills are available.*\n\n((?:(?!<\/system-reminder>).+\n)*)/m;
const SUBAGENTS = /^Available agent types.*\n((?:(?!<\/system-reminder>).+\n)*)/m;

/** Whichever provider the run chooses, its request comes here, and no cloud is asked for credentials. */
const everyProviderAt = (url: string): Run['env'] => ({
  ANTHROPIC_API_KEY: DUMMY_KEY,
  ANTHROPIC_BASE_URL: url,
  ANTHROPIC_BEDROCK_BASE_URL: url,
  CLAUDE_CODE_SKIP_BEDROCK_AUTH: '1',
  AWS_EC2_METADATA_DISABLED: 'true',
  ANTHROPIC_VERTEX_BASE_URL: url,
  ANTHROPIC_VERTEX_PROJECT_ID: 'dummy',
  CLAUDE_CODE_SKIP_VERTEX_AUTH: '1',
  METADATA_SERVER_DETECTION: 'none',
  ANTHROPIC_FOUNDRY_BASE_URL: url,
  ANTHROPIC_FOUNDRY_API_KEY: DUMMY_KEY,
});

function runOnce(run: Run, mock: MockModel): Promise<Outcome> {
  const serverWait = String(PATIENCE_MS / 2);
  const env = {
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    // Otherwise the first request leaves after about two seconds, without the slower servers.
    CLAUDE_CODE_MCP_STARTUP_WAIT_MS: serverWait,
    MCP_TIMEOUT: serverWait,
    ...run.env,
    ...everyProviderAt(mock.url),
  };
  const flags = [...modelFlag(run), ...(run.flags ?? [])];
  if (run.session === 'headless') return runHeadless({ ...run, env }, ['-p', PROMPT, ...flags], mock);
  return runInteractive({ ...run, env }, flags, mock);
}

export const verifyAdapter: VerifyAdapter = {
  needsTerminal: true,
  policyStores: { domain: 'com.anthropic.claudecode', registryKey: 'ClaudeCode' },
  refusal,
  copy,
  run(run, projects, mock): Promise<Outcome[]> {
    if (run.session !== 'headless') answerFirstRun(run, projects);
    return inEach(run, projects, (one) => runOnce(one, mock));
  },
  entries: ({ text }) => [
    ...dashedEntries('skill', SKILLS.exec(text)?.[1]),
    ...dashedEntries('subagent', SUBAGENTS.exec(text)?.[1]),
  ],
  read(request): Sent {
    const sent = readRequest(request);
    const lines = DEFERRED_LIST.exec(sent.text)?.[1]?.trimEnd().split('\n') ?? [];
    const text = sent.text.replace(CLEARED, '');
    return { ...sent, text, lines: lines.map((line) => ({ name: line.replace(/:.*/, ''), text: `${line}\n` })) };
  },
};
