import type { MockModel } from './mock-model.ts';
import { inEach, type Launch, type Outcome, PATIENCE_MS, PROMPT, runToEnd } from './run.ts';

async function runOnce(launch: Launch, mock: MockModel): Promise<Outcome> {
  const serverWait = String(PATIENCE_MS / 2);
  const env = {
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    // Otherwise the first request leaves after about two seconds, without the slower servers.
    CLAUDE_CODE_MCP_STARTUP_WAIT_MS: serverWait,
    MCP_TIMEOUT: serverWait,
    ...launch.env,
    ANTHROPIC_API_KEY: 'dummy',
    ANTHROPIC_BASE_URL: mock.url,
  };
  const output = await runToEnd({ ...launch, env }, ['-p', PROMPT, ...(launch.model ? ['--model', launch.model] : [])]);
  return { request: mock.takeRequest(), output };
}

export const runClaudeCode = (launch: Launch, projects: string[], mock: MockModel): Promise<Outcome[]> =>
  inEach(launch, projects, (one) => runOnce(one, mock));
