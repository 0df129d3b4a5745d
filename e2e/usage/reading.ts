import fs from 'node:fs';
import path from 'node:path';
import { TRACE } from '../../electron/clients/kit/history/events.ts';
import type { HistoryReader } from '../../electron/clients/kit/history/history.ts';
import { withLastSession } from '../../electron/engine/read/last-session.ts';
import { readUsage, type UsageOptions } from '../../electron/engine/usage/read-usage.ts';
import type { Results, Usage, UsageReport } from '../../shared/budget/usage.ts';
import type { LastSession } from '../../shared/inventory/last-session.ts';
import type { Scratch } from '../support/scratch.ts';
import { type Program, Workbench } from '../support/workbench.ts';

export function usageIn(
  { environment, project }: Scratch,
  reader: HistoryReader,
  { variables, ...options }: Partial<UsageOptions> & { variables?: Record<string, string> } = {},
): Promise<UsageReport> {
  return readUsage(reader, {
    environment: { ...environment, variables: { ...environment.variables, ...variables } },
    client: 'client',
    project,
    days: 30,
    now: Date.now(),
    ...options,
  });
}

export const countsOf = (usage: Usage | null): Record<string, number> | null =>
  usage && {
    questions: usage.questions,
    requests: usage.requests,
    ...Object.fromEntries(
      usage.tools.flatMap(({ wireName, calls }) => (wireName.startsWith(TRACE) ? [] : [[wireName, calls]])),
    ),
  };

export const resultsOf = (usage: Usage | null, wireName: string): Results | undefined =>
  usage?.tools.find((use) => use.wireName === wireName)?.results;

/** As `tare list --json` has it. */
export async function lastSessionIn(
  scratch: Scratch,
  program: Program,
  variables = {},
): Promise<LastSession | undefined> {
  return (await withLastSession(await new Workbench(scratch, program, { variables }).load())).lastSession;
}

export const cacheFileIn = ({ environment }: Scratch): string =>
  path.join(environment.dataDir, 'cache', 'usage', 'client.bin');

export const cacheIn = (scratch: Scratch): string => fs.readFileSync(cacheFileIn(scratch), 'latin1');
