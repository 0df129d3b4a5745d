import * as z from 'zod/mini';
import { CONSENTS, type FileDiff, type Refusal } from './changes/draft.ts';
import { formatCount, formatList, plainLine } from './inventory/format.ts';
import type { Totals } from './totals/totals.ts';

export const syncShape = z.strictObject({
  /** To name in the team's file, beside those that it has. */
  clients: z.array(z.string()),
  /** To name there as the one that has to hold. Left out: the file's own, if any. */
  profile: z.optional(z.string()),
  consents: z.array(z.enum(CONSENTS)),
});
export type SyncWish = z.infer<typeof syncShape>;

/** What a sync does for one client, by the project's files alone. */
export interface SyncedClient {
  id: string;
  title: string;
  added: string[];
  updated: string[];
  /** The servers whose entries it has already, and that cannot be brought up to date. `notes` says why. */
  unsynced: string[];
  /** How many switches move, for the profile to hold. */
  switches: number;
  before: Totals;
  after: Totals;
  /** Only its tools are counted. */
  unverified?: boolean;
  notes: string[];
}

/** It can be applied while `refusals` is empty. */
export interface SyncReview {
  /** Equal for two reviews that write the same thing. */
  id: string;
  /** The title of the client whose servers the others get. Null where the project has none. */
  source: string | null;
  profile: string | null;
  clients: SyncedClient[];
  files: FileDiff[];
  refusals: Refusal[];
  /** The servers whose tools have to be listed first. */
  unlisted: string[];
}

/** "gets github and has 12 switches moved. Its request, in tokens: 12,378 → 13,999." */
export function describeSynced(client: SyncedClient): string {
  const { added, updated, unsynced, switches, before, after, unverified } = client;
  const parts = [
    added.length > 0 && `gets ${formatList(added)}`,
    updated.length > 0 && `has ${formatList(updated)} brought up to date`,
    switches > 0 && `has ${switches === 1 ? 'one switch' : `${formatCount(switches)} switches`} moved`,
    unsynced.length > 0 && `cannot have ${formatList(unsynced)} brought up to date`,
  ].filter((part) => part !== false);
  if (parts.length === 0) return 'needs no change.';
  const [was, now] = [before, after].map(({ request, unknown }) => (unknown > 0 ? 'unknown' : formatCount(request)));
  return plainLine(`${formatList(parts)}. Its ${unverified ? 'tools' : 'request'}, in tokens: ${was} → ${now}.`);
}
