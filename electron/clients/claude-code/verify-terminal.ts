// Claude Code's interactive session, from a scratch home to the request that a person's first prompt would make.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { entriesOf, valueAt } from '../../base/json.ts';
import type { RequestBody } from '../kit/verify/answers.ts';
import type { MockModel } from '../kit/verify/mock-model.ts';
import { readRequest } from '../kit/verify/request.ts';
import { type Outcome, PROMPT, type Run } from '../kit/verify/run.ts';
import { enter, runInTerminal } from '../kit/verify/terminal.ts';

export const DUMMY_KEY = 'dummy';

/** It marks the line in which a person types. */
const READY = '❯';
const FIRST_PAUSE_MS = 3000;

/** What `/clear` leaves at the start of the next conversation. */
export const CLEARED =
  /<local-command-caveat>.*?<\/local-command-caveat>\s*<command-name>\/clear<.*?<\/local-command-stdout>\s*/s;

const objectAt = (value: unknown, ...keys: string[]): object => Object.fromEntries(entriesOf(valueAt(value, ...keys)));

/**
 * Says yes to all that Claude Code asks before its first session in these folders. It is done before any session, since
 * one that has been hung up on still rewrites the file from what it read.
 */
export function answerFirstRun({ env }: Run, projects: string[]): void {
  const folder = env.CLAUDE_CONFIG_DIR ?? env.HOME;
  if (!folder) throw new Error('The run has no home of its own.');
  const file = path.join(folder, '.claude.json');
  const state: unknown = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : {};
  const trusted = projects.map((project) => [
    project,
    { ...objectAt(state, 'projects', project), hasTrustDialogAccepted: true },
  ]);
  const answered = {
    ...objectAt(state),
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [DUMMY_KEY] },
    projects: { ...objectAt(state, 'projects'), ...Object.fromEntries(trusted) },
  };
  fs.writeFileSync(file, JSON.stringify(answered));
}

const saysConnecting = (request: RequestBody): boolean =>
  readRequest(request).text.includes('The following MCP servers are still connecting');

/** Without tool search. Once it is offered, the tool stays for as long as the program runs. */
const offersToWait = (request: RequestBody): boolean =>
  readRequest(request).tools.some(({ name }) => name === 'WaitForMcpServers');

/** In a terminal, nothing makes Claude Code wait for its servers. So it starts over until they are there. */
export async function runInteractive(run: Run, flags: string[], mock: MockModel, pauseMs = 0): Promise<Outcome> {
  const outcome = await runInTerminal(run, pauseMs > 0 ? flags : [PROMPT, ...flags], mock, async (terminal) => {
    if (pauseMs > 0) {
      await terminal.until(() => terminal.shown().includes(READY));
      await sleep(pauseMs);
      await enter(terminal, PROMPT);
    }
    await terminal.until(mock.isTurnOver);
    while (mock.peekTurn().some(saysConnecting) && !mock.peekTurn().some(offersToWait)) {
      mock.takeTurn();
      await enter(terminal, '/clear');
      await enter(terminal, PROMPT);
      await terminal.until(mock.isTurnOver);
    }
  });
  if (!outcome.requests.some(offersToWait)) return outcome;
  return runInteractive(run, flags, mock, pauseMs * 2 || FIRST_PAUSE_MS);
}
