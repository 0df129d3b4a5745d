import { USAGE_DAYS, type UsageReport } from '../../../shared/budget/usage.ts';
import type { Environment } from '../../base/environment.ts';
import { inOtherCheckouts } from '../../clients/kit/config/folders.ts';
import { siteIn } from '../../clients/kit/config/starting.ts';
import type { UsageByProject } from '../usage/read-usage.ts';
import type { Target } from './target.ts';

/** A history is read again after a hundred times as long as it last took, within these bounds. */
const REREAD = { factor: 100, leastMs: 3000, mostMs: 60_000 };

export async function usageOf(
  environment: Environment,
  { client, project }: Target,
  days = USAGE_DAYS,
): Promise<UsageReport> {
  if (!client.history) return { here: null, everywhere: null, warnings: [] };
  const { readUsage } = await import('../usage/read-usage.ts');
  const worktrees = inOtherCheckouts(siteIn(environment, project));
  return readUsage(await client.history(), {
    environment,
    client: client.id,
    project,
    worktrees,
    days,
    now: Date.now(),
  });
}

/** Undefined for a client that keeps no history. */
export async function usageByProject(
  environment: Environment,
  { client, project }: Target,
): Promise<UsageByProject | undefined> {
  if (!client.history) return undefined;
  const { readUsageByProject } = await import('../usage/read-usage.ts');
  return readUsageByProject(await client.history(), {
    environment,
    client: client.id,
    project,
    days: USAGE_DAYS,
    now: Date.now(),
  });
}

interface Watched {
  subject: string;
  report: UsageReport | null;
  reading: Promise<UsageReport> | null;
  pause: number;
  dueAt: number;
}

/** Keeps reading a history in the background, so that the window need not wait for it, and new calls count. */
export class UsageWatch {
  private last: Watched | null = null;

  constructor(private readonly onChange: () => void) {}

  /** What is known so far. Null until the first reading is in. Asking starts the next one, once that is due. */
  reportFor(environment: Environment, target: Target): UsageReport | null {
    const watched = this.watchedFor(environment, target);
    if (Date.now() >= watched.dueAt) void this.read(environment, target);
    return watched.report;
  }

  /** As the history stands now. */
  read(environment: Environment, target: Target): Promise<UsageReport> {
    const watched = this.watchedFor(environment, target);
    const began = Date.now();
    watched.reading ??= usageOf(environment, target).then((report) => {
      // The first reading fills the cache, and says nothing of how long the next will take.
      const took = watched.report ? Date.now() - began : 0;
      // A reading may have been slow only because the thread was busy, so the pause grows step by step.
      const pause = Math.max(Math.min(took * REREAD.factor, 2 * watched.pause, REREAD.mostMs), REREAD.leastMs);
      const changed = JSON.stringify(report) !== JSON.stringify(watched.report);
      Object.assign(watched, { report, reading: null, pause, dueAt: Date.now() + pause });
      if (changed) this.onChange();
      return report;
    });
    return watched.reading;
  }

  private watchedFor({ home }: Environment, { client, project }: Target): Watched {
    const subject = JSON.stringify([home, client.id, project]);
    if (this.last?.subject !== subject) this.last = { subject, report: null, reading: null, pause: 0, dueAt: 0 };
    return this.last;
  }
}
