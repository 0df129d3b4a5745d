import fs from 'node:fs';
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

type Options = Omit<Parameters<typeof listServer>[1], 'signal' | 'onProgress' | 'onClosing'>;

/** The connections made since Tare started. Each runs on its own, so one that fails never holds up another. */
export class Pool {
  private readonly attempts = new Map<string, Attempt>();
  private readonly running = new Map<string, { abort: AbortController; done: Promise<void> }>();
  /** Servers that are still on their way out, each with its key. */
  private readonly closing = new Map<Promise<void>, string>();
  private readonly cache: ListingCache;
  private readonly onChange: () => void;
  private readonly list: typeof listServer;

  constructor(cache: ListingCache, onChange: () => void, list: typeof listServer) {
    this.cache = cache;
    this.onChange = onChange;
    this.list = list;
  }

  attempt(key: string): Attempt | undefined {
    return this.attempts.get(key);
  }

  /** What a server listed for an account goes with the sign-in. */
  signedOut(key: string): void {
    fs.rmSync(this.cache.fileOf(key), { force: true });
    this.attempts.set(key, { outcome: 'needs-sign-in' });
  }

  connect(job: Job, options: Options): Promise<void> {
    const running = this.running.get(job.key);
    if (running) return running.done;
    const abort = new AbortController();
    const done = this.run(job, options, abort.signal).finally(() => this.running.delete(job.key));
    this.running.set(job.key, { abort, done });
    return done;
  }

  /** With no keys, all of them. Their state changes at once, and this resolves when their processes are gone. */
  async cancel(keys?: readonly string[]): Promise<void> {
    const isChosen = (key: string): boolean => keys?.includes(key) ?? true;
    const runs = [...this.running].filter(([key]) => isChosen(key));
    for (const [, { abort }] of runs) abort.abort();
    await Promise.allSettled(runs.map(([, { done }]) => done));
    await Promise.all([...this.closing].filter(([, key]) => isChosen(key)).map(([gone]) => gone));
  }

  private async run({ key, launch, secrets }: Job, options: Options, signal: AbortSignal): Promise<void> {
    const earlier = this.attempts.get(key);
    const report = (attempt: Attempt | undefined): void => {
      if (attempt) this.attempts.set(key, attempt);
      else this.attempts.delete(key);
      this.onChange();
    };
    const onProgress = (progress: string): void => report({ outcome: 'connecting', progress });
    const onClosing = (gone: Promise<void>): void => {
      this.closing.set(gone, key);
      void gone.then(() => this.closing.delete(gone));
    };
    onProgress('starting');
    const result = await this.list(launch, { ...options, signal, onProgress, onClosing });
    if (result.outcome === 'listed') this.cache.write(key, secrets, result.listing);
    report(result.outcome === 'cancelled' ? earlier : result);
  }
}
