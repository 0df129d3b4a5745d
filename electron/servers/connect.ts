import type { Environment } from '../environment.ts';
import type { Channel, Fail } from './channel.ts';
import { ConnectFailure, protocolFailure, timedOut } from './failures.ts';
import { openSse, openStreamable } from './http-channel.ts';
import type { ConnectResult, Handshake, Launch, Listing } from './listing.ts';
import { LONGEST_DELAY_MS, readListing } from './session.ts';
import { openStdio } from './stdio-channel.ts';

export interface ConnectOptions {
  handshake: Handshake;
  environment: Environment;
  /** The project folder, which a server gets when it asks for roots. */
  root: string;
  /** For the whole of starting and listing. */
  timeoutMs: number;
  signal: AbortSignal;
  onProgress(stage: string): void;
}

/** How far the work has come, which is what a failure has to report. */
interface Progress {
  stage: 'starting' | 'connecting' | 'listing tools';
  channel?: Channel;
}

/** How a server that speaks only SSE answers a streamable request. */
const SSE_ONLY_STATUSES: unknown[] = [400, 404, 405];

/** Lists over one channel, and closes it whatever happens. `stopped` rejects on cancel or at the deadline. */
async function attempt(
  open: (fail: Fail) => Channel,
  options: ConnectOptions,
  progress: Progress,
  stopped: Promise<never>,
): Promise<Listing> {
  let fail: Fail = () => {};
  const failed = new Promise<never>((_, reject) => {
    fail = reject;
  });
  const channel = open(fail);
  progress.channel = channel;
  try {
    const reading = readListing(channel.transport, options, () => {
      progress.stage = 'listing tools';
      options.onProgress(progress.stage);
    });
    const listing = await Promise.race([reading, failed, stopped]);
    const [stray] = channel.strayOutput?.() ?? [];
    if (stray) listing.warnings.push(`It writes text that is not MCP to stdout, which some clients refuse: ${stray}`);
    await channel.signOff?.();
    return listing;
  } finally {
    // Not awaited: the result need not wait while a slow server goes.
    void channel.transport.close();
  }
}

async function reach(
  launch: Launch,
  options: ConnectOptions,
  progress: Progress,
  stopped: Promise<never>,
): Promise<Listing> {
  const over = (open: (fail: Fail) => Channel): Promise<Listing> => attempt(open, options, progress, stopped);
  if (launch.transport === 'stdio') return over((fail) => openStdio(launch, options.environment, fail));
  if (launch.transport === 'sse') return over((fail) => openSse(launch, fail));

  const isTurnedDown = (error: unknown): boolean =>
    progress.stage === 'connecting' && error instanceof ConnectFailure && SSE_ONLY_STATUSES.includes(error.httpStatus);
  try {
    return await over((fail) => openStreamable(launch, fail));
  } catch (first) {
    if (launch.transport === 'http' || !isTurnedDown(first)) throw first;
    // Where SSE is turned down as well, the first answer is the one that says why.
    return over((fail) => openSse(launch, fail)).catch((second) =>
      Promise.reject(isTurnedDown(second) ? first : second),
    );
  }
}

function resultOf(error: unknown, { stage, channel }: Progress): ConnectResult {
  const { code, message, httpStatus } = error instanceof ConnectFailure ? error : protocolFailure(error, stage);
  if (httpStatus === 401) return { outcome: 'needs-sign-in' };
  return { outcome: 'failed', failure: { code, message, stderr: channel?.stderr?.() ?? [] } };
}

/** Starts or reaches one server, lists its tools and lets go of it. Never rejects. Nothing in the result is masked. */
export async function listServer(launch: Launch, options: ConnectOptions): Promise<ConnectResult> {
  const { signal, timeoutMs } = options;
  if (signal.aborted) return { outcome: 'cancelled' };

  const progress: Progress = { stage: launch.transport === 'stdio' ? 'starting' : 'connecting' };
  let stop: (reason: unknown) => void = () => {};
  const stopped = new Promise<never>((_, reject) => {
    stop = reject;
  });
  // A channel that fails to open leaves nobody waiting on this.
  stopped.catch(() => {});
  const expire = (): void => stop(timedOut(timeoutMs, progress.stage, progress.channel?.strayOutput?.() ?? []));
  const deadline = setTimeout(expire, Math.min(timeoutMs, LONGEST_DELAY_MS));
  signal.addEventListener('abort', stop);
  try {
    options.onProgress(progress.stage);
    return { outcome: 'listed', listing: await reach(launch, options, progress, stopped) };
  } catch (error) {
    return signal.aborted ? { outcome: 'cancelled' } : resultOf(error, progress);
  } finally {
    clearTimeout(deadline);
    signal.removeEventListener('abort', stop);
  }
}
