// No config says since when a client has had a server or an item, so Tare notes when it first saw each.
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import { DAY_MS } from '../../../shared/budget/usage.ts';
import { ITEM_LABELS, type Item } from '../../../shared/inventory/items.ts';
import type { ServerEntry } from '../../clients/kit/client.ts';
import { unlessUnreadable } from '../../clients/kit/history/opening.ts';
import { digest, readCache, writeCache } from '../../files/own/own-files.ts';
import type { Target } from './target.ts';

/** `since` is 0 for a server that was there at Tare's first look. */
const sightingsShape = z.array(z.object({ name: z.string(), since: z.number(), goneAt: z.optional(z.number()) }));
type Sightings = z.infer<typeof sightingsShape>;

type Subject = 'servers' | 'items';

/** Archives that are made to be reproducible date their files long before this. */
const FIRST_TRUE_DATE = Date.UTC(2020, 0);

const fileOf = (dataDir: string, { client, project }: Target, subject: Subject): string =>
  path.join(
    dataDir,
    'cache',
    'first-seen',
    `${digest(JSON.stringify([client.id, project]))}${subject === 'items' ? '-items' : ''}.json`,
  );

const sightingsIn = (file: string): Sightings | undefined => sightingsShape.safeParse(readCache(file)).data;

/** `on` has each name, with since when it is taken to have been there if this is the first look. */
function note(file: string, on: ReadonlyMap<string, () => number>, now: number): void {
  const earlier = sightingsIn(file);
  const started = new Map(on);
  // One that is back within a day, as after an undo or a slip in a config, keeps its age.
  const known = (earlier ?? [])
    .filter(({ goneAt = now }) => now - goneAt < DAY_MS)
    .map(({ name, since, goneAt = now }) => (started.has(name) ? { name, since } : { name, since, goneAt }));
  for (const { name } of known) started.delete(name);
  const sightings = [...known, ...[...started].map(([name, since]) => ({ name, since: earlier ? now : since() }))];
  if (JSON.stringify(sightings) !== JSON.stringify(earlier)) writeCache(file, sightings);
}

export function noteServers(dataDir: string, target: Target, servers: readonly ServerEntry[], now: number): void {
  const started = servers.filter(({ starts }) => starts).map(({ name }) => [name, (): number => 0] as const);
  note(fileOf(dataDir, target, 'servers'), new Map(started), now);
}

/** When its file was written. 0 for one that has none. */
export function writtenAt({ source }: Item): number {
  const stats = source && unlessUnreadable(() => fs.statSync(source.file));
  if (!stats) return 0;
  return Math.floor(stats.mtimeMs < FIRST_TRUE_DATE ? stats.birthtimeMs : stats.mtimeMs);
}

export function noteItems(dataDir: string, target: Target, items: readonly Item[], now: number): void {
  const on = items.filter(({ kind, enabled }) => enabled && ITEM_LABELS[kind].hasUse);
  note(fileOf(dataDir, target, 'items'), new Map(on.map((item) => [item.id, (): number => writtenAt(item)])), now);
}

/** Since when each has been on: a server by its name, an item by its id. Undefined where nothing could be noted. */
export function firstSeen(dataDir: string, target: Target, subject: Subject): ReadonlyMap<string, number> | undefined {
  const sightings = sightingsIn(fileOf(dataDir, target, subject));
  return sightings && new Map(sightings.map(({ name, since }) => [name, since]));
}
