import type { Server } from '../../shared/inventory.ts';
import type { Engine, Snapshot } from '../engine/engine.ts';
import { basisFor } from './snapshot.ts';
import type { ServerSnapshot, TeamFile } from './team-file.ts';

export const DEFAULT_MAX_AGE_HOURS = 24;

export interface Measured {
  snapshot: Snapshot;
  /** Servers that are on and have no figures, or none that are fresh enough. */
  unmeasured: Server[];
  /** Those of them whose committed counts were made for another entry, counter or model. */
  outdated: string[];
}

/** Takes the project's committed counts for each server that has no fresh figures of its own. */
export async function withCommittedCounts(
  engine: Engine,
  own: Snapshot,
  team: TeamFile,
  maxAgeHours: number,
): Promise<Measured> {
  const oldest = Date.now() - maxAgeHours * 3_600_000;
  const lacking = own.inventory.servers.filter(
    ({ starts, state, measuredAt }) => starts && state !== 'connected' && (measuredAt === null || measuredAt < oldest),
  );
  const committed = (team.snapshot ?? []).filter(({ name }) => lacking.some((server) => server.name === name));
  const usable = committed.filter(({ name, basis }) => basis === basisFor(own, name));
  const standIns = new Map<string, ServerSnapshot>(usable.map((server) => [server.name, server]));
  return {
    snapshot: standIns.size === 0 ? own : await engine.price({ ...own, standIns }),
    unmeasured: lacking.filter(({ name }) => !standIns.has(name)),
    outdated: committed.filter(({ name }) => !standIns.has(name)).map(({ name }) => name),
  };
}
