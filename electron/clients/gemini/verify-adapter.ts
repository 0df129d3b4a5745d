import type { MockModel } from '../kit/verify/mock-model.ts';
import { readRequest, type Sent, type SentEntry, taggedEntries } from '../kit/verify/request.ts';
import { inEach, modelFlag, type Outcome, PROMPT, type Run, runHeadless } from '../kit/verify/run.ts';
import { runInTerminal } from '../kit/verify/terminal.ts';
import type { VerifyAdapter } from '../kit/verify-adapter.ts';
import { withTypicalProgram } from './items/wording.ts';
import { copy, refusal } from './verify-copy.ts';

function runOnce(run: Run, mock: MockModel): Promise<Outcome> {
  const env = {
    ...run.env,
    GEMINI_CLI_NO_RELAUNCH: 'true',
    GEMINI_CLI_AUTH_OVERRIDE: 'gemini-api-key',
    GEMINI_API_KEY: 'dummy',
    GOOGLE_GEMINI_BASE_URL: mock.url,
  };
  if (run.session === 'interactive') return runInTerminal({ ...run, env }, [...modelFlag(run), '-i', PROMPT], mock);
  // With nobody to ask, any other mode leaves out each tool that would ask. The mock model calls none.
  return runHeadless({ ...run, env }, [...modelFlag(run), '--approval-mode', 'yolo', '-p', PROMPT], mock);
}

/** The older models' prompt has a line for each subagent. */
const SUBAGENT = /^- ([\w-]+) -> [\s\S]*?\n(?=- [\w-]+ -> |\n)/gm;

const entries = ({ text }: Sent): SentEntry[] => [
  ...taggedEntries('skill', 'skill', withTypicalProgram(text)),
  ...taggedEntries('subagent', 'subagent', text),
  ...[...text.matchAll(SUBAGENT)].map(([line, name = '']): SentEntry => ({ kind: 'subagent', name, text: line })),
];

export const verifyAdapter: VerifyAdapter = {
  needsTerminal: true,
  refusal,
  copy,
  run: (run, projects, mock) => inEach(run, projects, (one) => runOnce(one, mock)),
  read: readRequest,
  entries,
  // The model `auto` first asks how hard the prompt is.
  sideAnswer: JSON.stringify({ complexity_reasoning: '-', complexity_score: 1, reasoning: '-', model_choice: 'flash' }),
};
