// A record cannot tell what was on and added nothing from what was not there, so Tare notes that while the files still do.
import path from 'node:path';
import { stringsOf, valueAt } from '../../../base/json.ts';
import { digest, readCache, writeCache } from '../../../files/own/own-files.ts';
import type { Site } from '../../kit/client.ts';

/** Adds these names or digests to those that are noted of the session that began `at`, and returns them all. */
export function noted(site: Site, topic: 'hooks' | 'connectors', at: number, more: readonly string[]): Set<string> {
  const file = path.join(site.environment.dataDir, 'cache', 'last-session', `${digest(site.project)}-${topic}.json`);
  const stored = readCache(file);
  const earlier = valueAt(stored, 'at') === at ? stringsOf(valueAt(stored, 'names')) : [];
  const names = new Set([...earlier, ...more]);
  if (names.size > earlier.length) writeCache(file, { at, names: [...names] });
  return names;
}
