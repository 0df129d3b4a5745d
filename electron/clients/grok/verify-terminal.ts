import fs from 'node:fs';
import path from 'node:path';
import type { MockModel } from '../kit/verify/mock-model.ts';
import { modelFlag, type Outcome, PROMPT, type Run } from '../kit/verify/run.ts';
import { enter, runInTerminal } from '../kit/verify/terminal.ts';

/** Its only other answer is to quit. */
const ASKS_FOR_TRUST = /Yes,\s*proceed/;
const SERVERS_SETTLED = '"type":"mcp_init_completed"';

const under = (folder: string): string[] =>
  fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()
    ? fs.readdirSync(folder).map((name) => path.join(folder, name))
    : [];

function eventLogsOf({ env }: Run): string[] {
  const sessions = path.join(env.GROK_HOME ?? path.join(env.HOME ?? '', '.grok'), 'sessions');
  return under(sessions)
    .flatMap(under)
    .map((session) => path.join(session, 'events.jsonl'))
    .filter((file) => fs.existsSync(file));
}

/**
 * In a terminal Grok does not wait for its servers. With `waits`, the prompt is typed once the session's log says that
 * they are there. The log says nothing where there are none, so that is for a run that is known to have some.
 */
export function runInteractive(run: Run, mock: MockModel, waits: boolean): Promise<Outcome> {
  const earlier = new Set(eventLogsOf(run));
  const haveSettled = (): boolean =>
    eventLogsOf(run).some((file) => !earlier.has(file) && fs.readFileSync(file, 'utf8').includes(SERVERS_SETTLED));
  const isThrough = waits ? haveSettled : mock.isTurnOver;
  return runInTerminal(run, [...(waits ? [] : [PROMPT]), ...modelFlag(run)], mock, async (terminal) => {
    const asks = (): boolean => ASKS_FOR_TRUST.test(terminal.shown());
    await terminal.until(() => asks() || isThrough());
    if (asks()) terminal.type('y');
    await terminal.until(isThrough);
    if (waits) await enter(terminal, PROMPT);
  });
}
