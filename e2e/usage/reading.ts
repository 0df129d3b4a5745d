import fs from 'node:fs';
import path from 'node:path';
import type { HistoryReader } from '../../electron/clients/kit/history/history.ts';
import { readUsage, type UsageOptions } from '../../electron/engine/usage/read-usage.ts';
import type { Usage, UsageReport } from '../../shared/budget/usage.ts';
import type { Scratch } from '../support/scratch.ts';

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
    ...Object.fromEntries(usage.tools.map(({ wireName, calls }) => [wireName, calls])),
  };

export const cacheFileIn = ({ environment }: Scratch): string =>
  path.join(environment.dataDir, 'cache', 'usage', 'client.bin');

export const cacheIn = (scratch: Scratch): string => fs.readFileSync(cacheFileIn(scratch), 'latin1');
