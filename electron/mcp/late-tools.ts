import { setTimeout as sleep } from 'node:timers/promises';
import type { Listing } from './protocol/listing.ts';
import { readListing, type Session } from './session.ts';

const LISTEN_MS = 2000;

/** Some servers announce more tools a moment after their first list, and most clients then list again. */
export interface Listening {
  /** Tare listens while this is being found out. */
  isWanted(first: Listing): Promise<boolean>;
  /** With this, the result holds the first list, and `last` brings what followed. It never rejects. */
  meanwhile?(last: Promise<Listing>): void;
}

/** The listing as it stands a little later. Whatever goes wrong by then, or once `signal` aborts, the first one holds. */
export async function listenOn(
  session: Session,
  first: Listing,
  isWanted: Promise<boolean>,
  { signal, timeoutMs }: { signal: AbortSignal; timeoutMs: number },
): Promise<Listing> {
  const over = new AbortController();
  const pause = (ms: number): Promise<undefined> =>
    sleep(ms, undefined, { signal: AbortSignal.any([signal, over.signal]) });
  try {
    const waited = pause(LISTEN_MS);
    await Promise.race([waited, isWanted.then((wanted) => wanted && waited)]);
    if (!session.takeChange()) return first;
    const last = (await Promise.race([readListing(session, () => {}), pause(timeoutMs)])) ?? first;
    const known = new Set(first.tools.map(({ name }) => name));
    const warnings = [...new Set([...first.warnings, ...last.warnings])];
    return { ...last, warnings, ...(last.tools.some(({ name }) => !known.has(name)) && { grows: true }) };
  } catch {
    return first;
  } finally {
    over.abort();
  }
}
