import type { ListingCache } from './cache.ts';
import type { listServer } from './connect.ts';
import type { ConnectResult, Launch } from './listing.ts';

export type Attempt = { outcome: 'connecting'; progress: string } | Exclude<ConnectResult, { outcome: 'cancelled' }>;

export interface Job {
  /** The listing's key. Two entries that start the same thing share one attempt. */
  key: string;
  launch: Launch;
  secrets: readonly string[];
}

type Options = Omit<Parameters<typeof listServer>[1], 'signal' | 'onProgress'>;

/** The connections made since Tare started. Each runs on its own, so one that fails never holds up another. */
export class Pool {
  private readonly attempts = new Map<string, Attempt>();
  private readonly running = new Map<string, { abort: AbortController; done: Promise<void> }>();
  private readonly cache: ListingCache;
  private readonly onChange: () => void;

  constructor(cache: ListingCache, onChange: () => void) {
    this.cache = cache;
    this.onChange = onChange;
  }

  attempt(key: string): Attempt | undefined {
    return this.attempts.get(key);
  }

  connect(job: Job, options: Options): Promise<void> {
    const running = this.running.get(job.key);
    if (running) return running.done;
    const abort = new AbortController();
    const done = this.run(job, options, abort.signal).finally(() => this.running.delete(job.key));
    this.running.set(job.key, { abort, done });
    return done;
  }

  /** With no keys, all of them. Resolves once their processes are gone. */
  async cancel(keys: readonly string[] = [...this.running.keys()]): Promise<void> {
    const runs = keys.flatMap((key) => this.running.get(key) ?? []);
    for (const { abort } of runs) abort.abort();
    await Promise.all(runs.map(({ done }) => done));
  }

  private async run({ key, launch, secrets }: Job, options: Options, signal: AbortSignal): Promise<void> {
    const earlier = this.attempts.get(key);
    const report = (attempt: Attempt | undefined): void => {
      if (attempt) this.attempts.set(key, attempt);
      else this.attempts.delete(key);
      this.onChange();
    };
    const onProgress = (progress: string): void => report({ outcome: 'connecting', progress });
    onProgress('starting');
    const { listServer } = await import('./connect.ts');
    const result = await listServer(launch, { ...options, signal, onProgress });
    if (result.outcome === 'listed') this.cache.write(key, secrets, result.listing);
    report(result.outcome === 'cancelled' ? earlier : result);
  }
}
