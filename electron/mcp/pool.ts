import { once } from 'node:events';
import fs from 'node:fs';
import type { ListingCache } from './cache.ts';
import type { listServer } from './connect.ts';
import type { Listening } from './late-tools.ts';
import type { ConnectResult, Launch, Listing, StdioLaunch } from './protocol/listing.ts';

export type Attempt = { outcome: 'connecting'; progress: string } | Exclude<ConnectResult, { outcome: 'cancelled' }>;

/** The entry that starts a server's gateway, with the key of its own attempt. */
export interface Through {
  key: string;
  launch: StdioLaunch;
}

export interface Job {
  /** The listing's key. Two entries that start the same thing share one attempt. */
  key: string;
  launch: Launch;
  secrets: readonly string[];
  /** Whether to wait for tools that come late. A server that has been seen to grow is always waited for. */
  waits?(first: Listing): Promise<boolean>;
  /** In place of that: the attempt ends with the first list, and is brought up to date a little later. */
  listensOn?: boolean;
  /** Listed first, and only to see that it works: the figures need the server's own list. */
  through?: Through;
  /** The server itself is listed only where its entry fails, to find the cause. */
  provesOnly?: boolean;
  /** Gets the last listing of the attempt. */
  onSettled?(listing: Listing): void;
  /** Cancels this job alone: its server goes on while another job waits for it. */
  signal?: AbortSignal;
}

interface Run {
  abort: AbortController;
  done: Promise<void>;
  /** The jobs that wait for its result. */
  jobs: Set<Job>;
  /** By its key, which also ends the jobs that wait for their turn. */
  stopped: boolean;
}

const isSame = (one: Job, other: Job): boolean =>
  one.through?.key === other.through?.key && one.provesOnly === other.provesOnly;

type Options = Omit<Parameters<typeof listServer>[1], 'signal' | 'onProgress' | 'onClosing' | 'listening'>;

/** The connections made since Tare started. Each runs on its own, so one that fails never holds up another. */
export class Pool {
  private readonly attempts = new Map<string, Attempt>();
  private readonly running = new Map<string, Run>();
  /** Servers that are still listened to, or on their way out. */
  private readonly closing = new Map<Promise<void>, { key: string; abort: AbortController }>();

  constructor(
    private readonly cache: ListingCache,
    private readonly onChange: () => void,
    private readonly list: typeof listServer,
  ) {}

  attempt(key: string): Attempt | undefined {
    return this.attempts.get(key);
  }

  /** What a server listed for an account goes with the sign-in. */
  signedOut(key: string): void {
    fs.rmSync(this.cache.fileOf(key), { force: true });
    this.attempts.set(key, { outcome: 'needs-sign-in' });
  }

  async connect(job: Job, options: Options): Promise<void> {
    const { key, signal } = job;
    if (signal?.aborted) return;
    const run = this.running.get(key) ?? this.start(job, options);
    if ([...run.jobs].some((other) => isSame(job, other))) run.jobs.add(job);
    await (signal ? Promise.race([run.done, once(signal, 'abort')]) : run.done);
    const hadItsTurn = run.jobs.delete(job);
    // One process at a time, since two may want the same port or lock.
    if (!hadItsTurn) return run.stopped ? undefined : this.connect(job, options);
    if (!signal?.aborted || run.jobs.size > 0) return;
    run.abort.abort();
    await run.done;
  }

  /** With no keys, all of them. Their state changes at once, and this resolves when their processes are gone. */
  async cancel(keys?: readonly string[]): Promise<void> {
    const isChosen = (key: string): boolean => keys?.includes(key) ?? true;
    const runs = [...this.running].filter(([key]) => isChosen(key));
    for (const [, run] of runs) {
      run.stopped = true;
      run.abort.abort();
    }
    await Promise.allSettled(runs.map(([, { done }]) => done));
    await this.letGo(isChosen);
  }

  private start(job: Job, options: Options): Run {
    const abort = new AbortController();
    const done = this.run(job, options, abort).finally(() => this.running.delete(job.key));
    const run = { abort, done, jobs: new Set([job]), stopped: false };
    this.running.set(job.key, run);
    return run;
  }

  private async letGo(isChosen: (key: string) => boolean): Promise<void> {
    const chosen = [...this.closing].filter(([, { key }]) => isChosen(key));
    for (const [, { abort }] of chosen) abort.abort();
    await Promise.all(chosen.map(([gone]) => gone));
  }

  private async run(job: Job, options: Options, abort: AbortController): Promise<void> {
    const { key, launch, secrets } = job;
    const { signal } = abort;
    const earlier = this.attempts.get(key);
    const report = (attempt: Attempt | undefined): void => {
      if (attempt) this.attempts.set(key, attempt);
      else this.attempts.delete(key);
      this.onChange();
    };
    const onProgress = (progress: string): void => report({ outcome: 'connecting', progress });
    const onClosing = (gone: Promise<void>): void => {
      this.closing.set(gone, { key, abort });
      void gone.then(() => this.closing.delete(gone));
    };
    const grows = this.cache.read(key, secrets)?.grows;
    const keep = (found: Listing): Listing => {
      const listing = grows ? { ...found, grows } : found;
      this.cache.write(key, secrets, listing);
      return listing;
    };
    let last: Promise<Listing> | undefined;
    const meanwhile = (later: Promise<Listing>): void => {
      last = later;
    };
    const listening: Listening = {
      isWanted: async (first) => grows || job.listensOn || (job.waits?.(first) ?? false),
      ...(job.listensOn && !grows && { meanwhile }),
    };
    onProgress('starting');
    // The last process may hold a port or a lock that this one needs.
    if ([...this.closing.values()].some((other) => other.key === key)) await this.letGo((other) => other === key);
    if (job.through) {
      const tried = await this.list(job.through.launch, { ...options, signal, onProgress, onClosing });
      if (tried.outcome === 'cancelled') return report(earlier);
      await Promise.all([...this.closing].filter(([, other]) => other.key === key).map(([gone]) => gone));
      if (signal.aborted) return report(earlier);
      this.attempts.set(job.through.key, tried);
      if (job.provesOnly && tried.outcome === 'listed')
        return report(earlier?.outcome === 'listed' ? earlier : undefined);
    }
    const result = await this.list(launch, { ...options, signal, listening, onProgress, onClosing });
    if (result.outcome !== 'listed') return report(result.outcome === 'cancelled' ? earlier : result);

    const listing = keep(result.listing);
    if (!last) job.onSettled?.(listing);
    report({ outcome: 'listed', listing });
    void last?.then((later) => {
      job.onSettled?.(later);
      if (later === result.listing || signal.aborted) this.onChange();
      else report({ outcome: 'listed', listing: keep(later) });
    });
  }
}
