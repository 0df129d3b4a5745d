// One try at a listing, over whichever channel.
import type { Environment } from '../base/environment.ts';
import { valueAt } from '../base/json.ts';
import { type Mask, maskOfValues, secretsAmong } from '../base/secrets.ts';
import type { Channel, Fail } from './channels/channel.ts';
import type { ConnectOptions } from './connect.ts';
import { inheritedBy, type Reach } from './network/reach.ts';
import { ConnectFailure, type Stage } from './protocol/failures.ts';
import { LONGEST_DELAY_MS } from './protocol/limits.ts';
import type { Listing } from './protocol/listing.ts';
import type { Greet } from './session.ts';

export interface Progress extends Stage {
  channel?: Channel;
  /** What Tare has sent that no config holds, so that no later mask would know it. */
  hidden: string[];
  /** More of that, but too plain to be taken out of a tool's text. */
  hiddenInErrors: string[];
  warnings: string[];
  /** Records a step, and tells the caller while the work is still on. */
  advance(step: Partial<Stage>): void;
}

/** One listing under way. `stopped` rejects on cancel or at the deadline. */
export interface Run extends ConnectOptions {
  reach: Reach;
  progress: Progress;
  stopped: Promise<never>;
  /** Aborts once there is a result. */
  ended: AbortSignal;
}

export const DEFAULT_TIMEOUT_MS = 30_000;
const UNSUPPORTED_REVISION = -32022;
const HEADER_MISMATCH = -32020;
const METHOD_NOT_FOUND = -32601;
const INVALID_PARAMS = -32602;
/** How a server that speaks only revision 2026-07-28 answers `initialize`. */
const MODERN_ONLY_CODES: unknown[] = [UNSUPPORTED_REVISION, HEADER_MISMATCH, METHOD_NOT_FOUND, INVALID_PARAMS];

function codeOf(error: unknown): unknown {
  // Over HTTP the error is the body of a refusal, which the failure quotes.
  if (!(error instanceof ConnectFailure && error.httpStatus)) return valueAt(error, 'code');
  return Number(/"code"\s*:\s*(-\d+)/.exec(error.message)?.[1]);
}

export const wantsModern = (error: unknown, { stage }: Progress): boolean =>
  stage !== 'listing tools' && MODERN_ONLY_CODES.includes(codeOf(error));

/** An older server may answer "invalid params" too. If it has no newer handshake either, that answer says why. */
export const causeOfBoth = (first: unknown, second: unknown, { stage }: Progress): unknown =>
  stage !== 'listing tools' && codeOf(first) === INVALID_PARAMS && valueAt(second, 'httpStatus') !== 401
    ? first
    : second;

/** How long a later step of the same listing may take. */
export const patienceOf = ({ timeoutMs, reach }: ConnectOptions): number =>
  Math.min(timeoutMs ?? reach?.deadlines?.listMs ?? DEFAULT_TIMEOUT_MS, LONGEST_DELAY_MS);

function without<Value>(secrets: string[], value: Value): Value {
  if (secrets.length === 0) return value;
  const text = JSON.stringify(value);
  const masked = maskOfValues(secrets)(text);
  return masked === text ? value : JSON.parse(masked);
}

/** A client's own files may add to the variables that a server inherits, and that it may print. */
export function maskForErrors({ progress, reach, environment }: Run): Mask {
  const added = Object.entries(inheritedBy(reach)).filter(([name, value]) => environment.variables[name] !== value);
  return maskOfValues([...progress.hidden, ...progress.hiddenInErrors, ...secretsAmong(Object.fromEntries(added))]);
}

/** Lists over one channel, and closes it whatever happens. */
export async function attempt(open: (fail: Fail) => Channel, greet: Greet | undefined, run: Run): Promise<Listing> {
  const { progress, listening, reach } = run;
  let fail: Fail = () => {};
  const failed = new Promise<never>((_, reject) => {
    fail = reject;
  });
  const channel = open(fail);
  progress.channel = channel;
  let listened: Promise<unknown> | undefined;
  try {
    const reading = import('./session.ts').then(async ({ initialize, readListing }) => {
      const greeted = await (greet ?? initialize)(channel.transport, run);
      const session = reach.listsOnce ? { ...greeted, takeChange: () => false } : greeted;
      progress.advance({ stage: 'listing tools' });
      const listing = await readListing(session, (pages) => {
        progress.pages = pages;
      });
      return { session, listing };
    });
    const { session, listing } = await Promise.race([reading, failed, run.stopped]);
    const [stray] = channel.strayOutput?.() ?? [];
    if (stray)
      listing.warnings.push(
        `It writes text that is not MCP to stdout, which some clients refuse: ${maskForErrors(run)(stray)}`,
      );
    listing.warnings.push(...progress.warnings);
    const first = without(progress.hidden, listing);
    // In the newer revision a change is announced only to a client that subscribes.
    const mayGrow = listening && !greet && !reach.listsOnce && listing.capabilities.tools;
    if (!mayGrow) return await Promise.resolve(channel.signOff?.()).then(() => first);

    const last = import('./late-tools.ts').then(async ({ listenOn }) => {
      const bounds = { signal: run.signal, timeoutMs: patienceOf(run) };
      const later = await listenOn(session, first, listening.isWanted(first), bounds);
      await channel.signOff?.();
      return later === first ? first : without(progress.hidden, later);
    });
    if (!listening.meanwhile) return await last;
    listened = last;
    listening.meanwhile(last);
    return first;
  } finally {
    const close = (): Promise<void> => channel.transport.close().catch(() => {});
    const gone = listened ? listened.then(close) : close();
    run.onClosing?.(gone);
  }
}

export const inherited = ({ environment, reach }: Run): Environment => ({
  ...environment,
  variables: inheritedBy(reach),
});
