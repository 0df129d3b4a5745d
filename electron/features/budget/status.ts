import { DAY_MS } from '../../../shared/budget/usage.ts';
import type { Server } from '../../../shared/inventory/inventory.ts';
import { basisFor, snapshotOf } from '../../engine/read/committed-counts.ts';
import type { Engine, PricedReading } from '../../engine/read/engine.ts';
import type { ServerSnapshot } from '../../engine/stores/team-file.ts';
import { INCOMPLETE } from '../../mcp/protocol/listing.ts';
import { pinsVersion } from './pinned.ts';

export const DEFAULT_MAX_AGE_HOURS = 24;
/** For how long a snapshot counts where its entry pins no version. */
export const UNPINNED_DAYS = 30;

export const HOUR_MS = 3_600_000;

/** Why a server's committed counts do not apply. */
export type Lapse = 'outdated' | 'expired' | 'misdated';

/** Which figures are good enough. */
export interface Standards {
  maxAgeHours?: number;
  /** As on a machine that has measured nothing, or none of these servers. */
  committedOnly?: boolean | ReadonlySet<string>;
  /** No earlier figure makes up for a server that was just started and failed. */
  mustList?: boolean;
}

interface Measured {
  priced: PricedReading;
  /** Servers that are on and have no figures, or none that are fresh and whole. */
  unmeasured: Server[];
  /** By server. */
  lapses: ReadonlyMap<string, Lapse>;
}

/** Clocks differ by hours. A date further ahead tells nothing of an age, and would never grow old. */
export const isMisdated = (time: number): boolean => time > Date.now() + DAY_MS;

/** A date that cannot be right counts as the oldest. */
function takenAt({ measuredAt }: ServerSnapshot): number {
  return isMisdated(Date.parse(measuredAt)) ? 0 : Date.parse(measuredAt);
}

export const isComplete = ({ listings }: PricedReading, server: string): boolean =>
  !listings.get(server)?.warnings.some((warning) => warning.startsWith(INCOMPLETE));

function lapseOf(own: PricedReading, counts: ServerSnapshot): Lapse | undefined {
  if (counts.basis !== basisFor(own, counts.name)) return 'outdated';
  if (isMisdated(Date.parse(counts.measuredAt))) return 'misdated';
  const isPinned = own.setup.servers.some(({ name, launch }) => name === counts.name && pinsVersion(launch));
  return isPinned || Date.now() - takenAt(counts) <= UNPINNED_DAYS * DAY_MS ? undefined : 'expired';
}

/** Takes the newer of each server's two figures: this machine's, and the project's committed counts. */
export async function withCommittedCounts(
  engine: Engine,
  own: PricedReading,
  committed: readonly ServerSnapshot[],
  { maxAgeHours, committedOnly, mustList }: Standards & { maxAgeHours: number },
): Promise<Measured> {
  const oldest = Date.now() - maxAgeHours * HOUR_MS;
  const standIns = new Map<string, ServerSnapshot>();
  const lapses = new Map<string, Lapse>();
  const unmeasured: Server[] = [];
  for (const server of own.inventory.servers.filter(({ starts }) => starts)) {
    const { name } = server;
    const ignoresOwn = typeof committedOnly === 'object' ? committedOnly.has(name) : committedOnly;
    const [isConnected, measuredAt] = ignoresOwn ? [false, null] : [server.state === 'connected', server.measuredAt];
    const isKnown = measuredAt !== null && !isMisdated(measuredAt) && !server.elsewhere?.doubt;
    const ownAt = isKnown ? measuredAt : Number.NEGATIVE_INFINITY;
    // Each of the team's clients has counts of its own.
    const named = isConnected ? [] : committed.filter((candidate) => candidate.name === name);
    const counts = named.find(({ basis }) => named.length > 1 && basis === basisFor(own, name)) ?? named[0];
    const lapse = counts && lapseOf(own, counts);
    if (lapse) lapses.set(name, lapse);
    // A figure that is newer than a snapshot which still counts is worth no less than that snapshot.
    const isFresh = isConnected || ownAt >= oldest || (counts !== undefined && !lapse);
    const standsIn = counts !== undefined && !lapse && takenAt(counts) > ownAt;
    if (standsIn) standIns.set(name, counts);
    const hasFailed = mustList && server.state === 'failed';
    if (hasFailed || (!standsIn && (!isFresh || !isComplete(own, name)))) unmeasured.push(server);
  }
  return { priced: standIns.size === 0 ? own : await engine.price({ ...own, standIns }), unmeasured, lapses };
}

/** Each server's counts. One with no whole figures of its own, or with older ones, keeps those that it had. */
export function renewedCounts(priced: PricedReading, earlier: readonly ServerSnapshot[]): ServerSnapshot[] {
  const { servers, tools } = priced.inventory;
  return servers.flatMap((server) => {
    const { name, measuredAt, fromSnapshot, elsewhere } = server;
    const kept = earlier.filter((counts) => counts.name === name);
    const isEndless = tools.some(
      (tool) => tool.server === name && tool.enabled && priced.details.get(tool.id)?.endless,
    );
    if (measuredAt === null || fromSnapshot || elsewhere?.doubt || isEndless || !isComplete(priced, name)) return kept;
    const newer = kept.find((counts) => counts.basis === basisFor(priced, name) && takenAt(counts) > measuredAt);
    return [newer ?? snapshotOf(priced, server)];
  });
}
