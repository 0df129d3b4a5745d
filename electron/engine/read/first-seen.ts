// No config says since when a client has started a server, so Tare notes when it first saw each.
import path from 'node:path';
import * as z from 'zod/mini';
import { DAY_MS } from '../../../shared/budget/usage.ts';
import type { ServerEntry } from '../../clients/kit/client.ts';
import { digest, readCache, writeCache } from '../../files/own/own-files.ts';
import type { Target } from './target.ts';

/** `since` is 0 for a server that was there at Tare's first look. */
const sightingsShape = z.array(z.object({ name: z.string(), since: z.number(), goneAt: z.optional(z.number()) }));
type Sightings = z.infer<typeof sightingsShape>;

const fileOf = (dataDir: string, { client, project }: Target): string =>
  path.join(dataDir, 'cache', 'first-seen', `${digest(JSON.stringify([client.id, project]))}.json`);

const sightingsIn = (file: string): Sightings | undefined => sightingsShape.safeParse(readCache(file)).data;

export function noteServers(dataDir: string, target: Target, servers: readonly ServerEntry[], now: number): void {
  const file = fileOf(dataDir, target);
  const earlier = sightingsIn(file);
  const started = new Set(servers.filter(({ starts }) => starts).map(({ name }) => name));
  // One that is back within a day, as after an undo or a slip in a config, keeps its age.
  const known = (earlier ?? [])
    .filter(({ goneAt = now }) => now - goneAt < DAY_MS)
    .map(({ name, since, goneAt = now }) => (started.has(name) ? { name, since } : { name, since, goneAt }));
  for (const { name } of known) started.delete(name);
  const sightings = [...known, ...[...started].map((name) => ({ name, since: earlier ? now : 0 }))];
  if (JSON.stringify(sightings) !== JSON.stringify(earlier)) writeCache(file, sightings);
}

/** Since when each server has been on. Undefined where nothing could be noted. */
export function firstSeen(dataDir: string, target: Target): ReadonlyMap<string, number> | undefined {
  const sightings = sightingsIn(fileOf(dataDir, target));
  return sightings && new Map(sightings.map(({ name, since }) => [name, since]));
}
