// What the guard remembers of one client in one project. One that is missing or damaged starts anew.
import path from 'node:path';
import * as z from 'zod/mini';
import type { Target } from '../../engine/read/target.ts';
import { sameJson } from '../../files/edits/edits.ts';
import { withOwnLock } from '../../files/own/locks.ts';
import { digest, readCache, writeOwnFile } from '../../files/own/own-files.ts';

const shape = z.object({
  /** The counter, model and session. Figures on another basis do not compare. */
  basis: z.string(),
  /** By part: the request when the guard last spoke of it, or at its smallest since. Null is a size that was unknown. */
  baseline: z.record(z.string(), z.nullable(z.object({ upfront: z.number(), loaded: z.number() }))),
  /** The client had a session on record when that was taken. */
  hadSession: z.boolean(),
  /** The budgets that are over, and the servers with no figures, which the person has been told of. */
  told: z.array(z.string()),
  /** The last refresh that was started. */
  refresh: z.optional(z.object({ at: z.number(), servers: z.array(z.string()) })),
});

export type GuardRecord = z.infer<typeof shape>;

export const recordFile = (dataDir: string, { client, project }: Target): string =>
  path.join(dataDir, 'cache', 'guard', `${digest(JSON.stringify([client.id, project]))}.json`);

export const readRecord = (file: string): GuardRecord | undefined => shape.safeParse(readCache(file)).data;

/** Decides again under a lock where the record changes, so that of two sessions that start at once only one speaks. */
export async function updateRecord<Outcome extends { record: GuardRecord }>(
  file: string,
  decide: (earlier: GuardRecord | undefined) => Outcome,
): Promise<Outcome> {
  const earlier = readRecord(file);
  const outcome = decide(earlier);
  if (sameJson(outcome.record, earlier)) return outcome;
  return withOwnLock(file, () => {
    const final = decide(readRecord(file));
    writeOwnFile(file, final.record, { flush: false });
    return final;
  });
}
