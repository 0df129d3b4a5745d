import type { MockModel } from '../kit/verify/mock-model.ts';
import { dashedEntries, readRequest, type Sent } from '../kit/verify/request.ts';
import { inEach, modelFlag, type Outcome, PATIENCE_MS, PROMPT, type Run, runHeadless } from '../kit/verify/run.ts';
import type { VerifyAdapter } from '../kit/verify-adapter.ts';
import { copy, MOCK_VARIABLE, refusal } from './verify-copy.ts';
import { runInteractive } from './verify-terminal.ts';

/** `send_feedback` names a file of the session's, so its size differs from run to run. */
const DRAFTS_FOLDER = /(?<=drafts file is ).*?(?=feedback_drafts\.json)/;
const TYPICAL_FOLDER = '/home/user/.grok/sessions/%2Fhome%2Fuser%2Fproject/01a2ac84-6805-70a0-8d0b-b08928b12ad4/';

const SKILL = /^- .*\n(?:(?!- |\n).*\n)*? {2}Absolute path: .*\n/gm;

/** Grok lists its own workflow as it does a skill. That is counted with its prompt. */
const isShipped = (entry: string): boolean =>
  /Absolute path: .*[\\/]session[\\/]workflows[\\/]deep_research\.rhai$/m.test(entry);

/** Headless, Grok waits about five seconds for its servers, and then prompts without them. */
const STILL_CONNECTING = /^MCP servers? currently connecting/m;
const TRIES = 5;

async function runOnce(run: Run, mock: MockModel, tried = 0): Promise<Outcome> {
  const api = `${mock.url}/v1`;
  const env = {
    GROK_DISABLE_AUTOUPDATER: '1',
    GROK_TELEMETRY_ENABLED: '0',
    // These would repeat the conversation in side requests.
    GROK_TURN_SUMMARY: '0',
    GROK_TITLE_REFRESH: '0',
    GROK_MANAGED_MCPS_ENABLED: '0',
    GROK_MCP_STARTUP_TIMEOUT_SECS: String(PATIENCE_MS / 2000),
    ...run.env,
    XAI_API_KEY: 'dummy',
    GROK_XAI_API_BASE_URL: api,
    GROK_CLI_CHAT_PROXY_BASE_URL: api,
    [MOCK_VARIABLE]: api,
  };
  const { requests, output } = await (run.session === 'interactive'
    ? runInteractive({ ...run, env }, mock, tried > 0)
    : runHeadless({ ...run, env }, ['-p', PROMPT, ...modelFlag(run)], mock));
  if (!STILL_CONNECTING.test(readRequest(requests[0] ?? {}).text)) return { requests, output };
  if (tried + 1 < TRIES) return runOnce(run, mock, tried + 1);
  return { requests: [], output: `${output}\nGrok had not connected its servers in time, in each of ${TRIES} runs.` };
}

export const verifyAdapter: VerifyAdapter = {
  needsTerminal: true,
  refusal,
  copy,
  run: (run, projects, mock) => inEach(run, projects, (one) => runOnce(one, mock)),
  read(request): Sent {
    const sent = readRequest(request);
    const tools = sent.tools.map(({ name, json }) => ({ name, json: json.replace(DRAFTS_FOLDER, TYPICAL_FOLDER) }));
    return { ...sent, tools };
  },
  entries: ({ text }) =>
    dashedEntries(
      'skill',
      text
        .match(SKILL)
        ?.filter((entry) => !isShipped(entry))
        .join(''),
    ),
  found(results): string[] {
    const hits = results.flatMap((result) => [...result.matchAll(/^ {10}"tool_name": "(.+)",$/gm)]);
    return [...new Set(hits.map(([, name = '']) => name))];
  },
  isMain: (request) => readRequest(request).tools.some(({ name }) => name === 'search_tool'),
};
