import { USAGE_DAYS, type UsageReport } from '../../../shared/budget/usage.ts';
import type { Environment } from '../../base/environment.ts';
import type { Target } from './target.ts';

const REREAD_MS = 60_000;

export async function usageOf(
  environment: Environment,
  { client, project }: Target,
  days = USAGE_DAYS,
): Promise<UsageReport> {
  if (!client.history) return { here: null, everywhere: null, warnings: [] };
  const { readUsage } = await import('../usage/read-usage.ts');
  return readUsage(client.history, { environment, client: client.id, project, days, now: Date.now() });
}

/** Reads a history in the background, so that the window need not wait for it. */
export class UsageWatch {
  private last: { subject: string; at: number; report: UsageReport | null } | null = null;

  constructor(private readonly onRead: () => void) {}

  /** What is known so far. Null until the first reading is in. */
  reportFor(environment: Environment, target: Target): UsageReport | null {
    const subject = JSON.stringify([environment.home, target.client.id, target.project]);
    const known = this.last?.subject === subject ? this.last : null;
    if (known && Date.now() - known.at < REREAD_MS) return known.report;
    const reading = { subject, at: Date.now(), report: known?.report ?? null };
    this.last = reading;
    void usageOf(environment, target).then((report) => {
      reading.report = report;
      this.onRead();
    });
    return reading.report;
  }
}
