import { setMaxListeners } from 'node:events';
import type { JobName } from '../../../shared/ipc.ts';

/** The long jobs, each with its own cancellation. Connections and sign-ins are cancelled by their server's name. */
export class Jobs {
  private readonly latest = new Map<JobName, AbortController>();

  /** It takes the place of one under way. Call it before anything is awaited, or an early cancel is lost. */
  start(name: JobName): AbortSignal {
    this.cancel(name);
    const controller = new AbortController();
    // Each of a job's servers listens.
    setMaxListeners(0, controller.signal);
    this.latest.set(name, controller);
    return controller.signal;
  }

  cancel(name: JobName): void {
    this.latest.get(name)?.abort();
  }

  cancelAll(): void {
    for (const controller of this.latest.values()) controller.abort();
  }
}
