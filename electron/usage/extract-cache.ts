import path from 'node:path';
import * as z from 'zod/mini';
import { readCache, writeCache } from '../files/own-files.ts';
import type { Extract } from './history.ts';

/** Goes up whenever the format changes, or a reader takes something else from the same records. */
const VERSION = 1;

export interface KeptExtract extends Extract {
  /** Its part's file and section. */
  key: string;
  signature: string;
}

const shape = z.object({
  version: z.literal(VERSION),
  extracts: z.array(
    z.object({
      key: z.string(),
      signature: z.string(),
      folder: z.nullable(z.string()),
      names: z.array(z.string()),
      events: z.string(),
      bookmark: z.optional(z.object({ offset: z.int().check(z.nonnegative()), digest: z.string() })),
    }),
  ),
});

export const cacheFileOf = (dataDir: string, client: string): string =>
  path.join(dataDir, 'cache', 'usage', `${client}.json`);

export function loadExtracts(file: string): Map<string, KeptExtract> {
  const extracts = shape.safeParse(readCache(file)).data?.extracts ?? [];
  return new Map(extracts.map((extract) => [extract.key, extract]));
}

export function saveExtracts(file: string, extracts: KeptExtract[]): void {
  writeCache(file, { version: VERSION, extracts });
}
