import path from 'node:path';
import * as z from 'zod/mini';
import { isObject, isString, type JsonObject, valueAt } from '../base/json.ts';
import { signatureOf } from '../files/config-files.ts';
import { digest, readCache, writeCache } from '../files/own/own-files.ts';
import type { Handshake, Launch, Listing, RawTool } from './protocol/listing.ts';

const shape = z.object({
  tools: z.array(z.custom<RawTool>((tool) => isString(valueAt(tool, 'name')))),
  firstPage: z.optional(z.number()),
  beforeEmptyCursor: z.optional(z.number()),
  noResources: z.optional(z.boolean()),
  grows: z.optional(z.boolean()),
  instructions: z.nullable(z.string()),
  capabilities: z.custom<JsonObject>(isObject),
  warnings: z.array(z.string()),
  measuredAt: z.number(),
});

/** What starts the server, and what the client declares to it. */
export const listingKey = (launch: Launch, handshake: Handshake): string =>
  digest(JSON.stringify([{ ...launch, steering: undefined }, handshake.clientInfo.name, handshake.capabilities]));

/** JSON never holds a raw control character, so these cannot be mistaken for a server's own text. */
const placeholder = (secret: string): string => `\u0001${digest(secret).slice(0, 8)}\u0002`;

const spellings = (secrets: readonly string[]): string[] =>
  [...new Set(secrets)]
    .filter((secret) => secret.length > 4)
    .map((secret) => JSON.stringify(secret).slice(1, -1))
    .sort((a, b) => b.length - a.length);

/**
 * Listings from earlier launches. A server may repeat a secret from its entry in what it lists. That is
 * stored as a placeholder and put back on reading, so the figure stays true and the cache holds no secret.
 */
export class ListingCache {
  private readonly folder: string;
  private readonly loaded = new Map<string, { signature: string; listing: Listing | undefined }>();

  constructor(dataDir: string) {
    this.folder = path.join(dataDir, 'cache', 'listings');
  }

  fileOf(key: string): string {
    return path.join(this.folder, `${key}.json`);
  }

  read(key: string, secrets: readonly string[]): Listing | undefined {
    const signature = signatureOf(this.fileOf(key));
    if (this.loaded.get(key)?.signature !== signature)
      this.loaded.set(key, { signature, listing: this.load(key, secrets) });
    return this.loaded.get(key)?.listing;
  }

  write(key: string, secrets: readonly string[], listing: Listing): void {
    const hidden = spellings(secrets).reduce(
      (text, secret) => text.replaceAll(secret, placeholder(secret)),
      JSON.stringify(listing),
    );
    writeCache(this.fileOf(key), { version: 1, listing: hidden });
    this.loaded.set(key, { signature: signatureOf(this.fileOf(key)), listing });
  }

  private load(key: string, secrets: readonly string[]): Listing | undefined {
    const stored = valueAt(readCache(this.fileOf(key)), 'listing');
    if (!isString(stored)) return undefined;
    const text = spellings(secrets).reduce(
      (hidden, secret) => hidden.replaceAll(placeholder(secret), () => secret),
      stored,
    );
    try {
      return shape.parse(JSON.parse(text));
    } catch {
      return undefined;
    }
  }
}
