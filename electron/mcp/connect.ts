// The SDK is slow to load, so nothing here loads it before the server has been started.

import type { Environment } from '../base/environment.ts';
import {
  attempt,
  causeOfBoth,
  DEFAULT_TIMEOUT_MS,
  inherited,
  maskForErrors,
  type Progress,
  type Run,
  wantsModern,
} from './attempt.ts';
import type { Channel, Fail } from './channels/channel.ts';
import { openStdio } from './channels/stdio-channel.ts';
import type { Listening } from './late-tools.ts';
import { plainReach, type Reach } from './network/reach.ts';
import { ConnectFailure, protocolFailure, SignInOffer, timedOut } from './protocol/failures.ts';
import { LONGEST_DELAY_MS } from './protocol/limits.ts';
import type { ConnectResult, Handshake, Launch, Listing, RemoteLaunch, StdioLaunch } from './protocol/listing.ts';

export interface ConnectOptions {
  handshake: Handshake;
  environment: Environment;
  /** The project folder, which a server gets when it asks for roots. */
  root: string;
  /** By default, that of no client. */
  reach?: Reach;
  /** For the whole of starting and listing, in place of the client's deadlines. */
  timeoutMs?: number;
  listening?: Listening;
  /** Tokens that the server may repeat. They are masked in the result. */
  tokens?: readonly string[];
  signal: AbortSignal;
  onProgress(stage: string): void;
  /** The result does not wait while a slow server goes. `gone` resolves when it has, and never rejects. */
  onClosing?(gone: Promise<void>): void;
}

function listLocal(launch: StdioLaunch, run: Run): Promise<Listing> {
  const { progress } = run;
  const start = (fail: Fail): Channel =>
    openStdio(launch, inherited(run), fail, (downloader) => progress.advance({ downloader }));
  return attempt(start, undefined, run).catch(async (error: unknown) => {
    if (!wantsModern(error, progress)) throw error;
    // The first process may hold a port or a lock that the second needs.
    const ready = Promise.all([import('./modern.ts'), progress.channel?.transport.close()]);
    const [{ discover }] = await Promise.race([run.stopped, ready]);
    return attempt(start, discover, run).catch((second) => Promise.reject(causeOfBoth(error, second, progress)));
  });
}

async function listRemote(launch: RemoteLaunch, run: Run): Promise<Listing> {
  const remote = await Promise.race([run.stopped, import('./remote-listing.ts')]);
  return remote.listRemote(launch, run);
}

function resultOf(error: unknown, run: Run): ConnectResult {
  const { stage, channel } = run.progress;
  const { code, message, httpStatus } = error instanceof ConnectFailure ? error : protocolFailure(error, stage);
  if (httpStatus === 401) return { outcome: 'needs-sign-in', ...(error instanceof SignInOffer && { offered: true }) };
  const mask = maskForErrors(run);
  return {
    outcome: 'failed',
    failure: { code, message: mask(message), stderr: (channel?.stderr?.() ?? []).map(mask) },
  };
}

/**
 * Starts or reaches one server, lists its tools and lets go of it. Never rejects. Of the secrets in the result, only
 * tokens and what a helper printed are masked.
 */
export async function listServer(launch: Launch, options: ConnectOptions): Promise<ConnectResult> {
  const { signal, timeoutMs, reach = plainReach(options.environment) } = options;
  if (signal.aborted) return { outcome: 'cancelled' };

  const ended = new AbortController();
  let stop: (reason: unknown) => void = () => {};
  const stopped = new Promise<never>((_, reject) => {
    stop = reject;
  });
  // A channel that fails to open leaves nobody waiting on this.
  stopped.catch(() => {});
  const deadlines = timeoutMs === undefined ? reach.deadlines : undefined;
  let deadline: NodeJS.Timeout | undefined;
  const allow = (ms: number): void => {
    const expire = (): void =>
      stop(timedOut(ms, progress, progress.channel?.strayOutput?.() ?? [], deadlines?.setting));
    clearTimeout(deadline);
    deadline = setTimeout(expire, Math.min(ms, LONGEST_DELAY_MS));
  };
  const progress: Progress = {
    stage: launch.transport === 'stdio' ? 'starting' : 'connecting',
    hidden: [...(options.tokens ?? [])],
    hiddenInErrors: [],
    warnings: [],
    advance(step): void {
      const { stage, downloader } = Object.assign(progress, step);
      if (ended.signal.aborted) return;
      if (deadlines && step.stage === 'listing tools') allow(deadlines.listMs);
      options.onProgress(downloader ? `downloading with ${downloader}` : stage);
    },
  };
  const run: Run = { ...options, reach, progress, stopped, ended: ended.signal };
  allow(timeoutMs ?? deadlines?.startMs ?? DEFAULT_TIMEOUT_MS);
  signal.addEventListener('abort', stop);
  try {
    options.onProgress(progress.stage);
    const listing = await (launch.transport === 'stdio' ? listLocal(launch, run) : listRemote(launch, run));
    return signal.aborted ? { outcome: 'cancelled' } : { outcome: 'listed', listing };
  } catch (error) {
    return signal.aborted ? { outcome: 'cancelled' } : resultOf(error, run);
  } finally {
    ended.abort();
    clearTimeout(deadline);
    signal.removeEventListener('abort', stop);
  }
}
