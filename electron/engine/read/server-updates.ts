import fs from 'node:fs';
import path from 'node:path';
import type { ServerUpdate } from '../../../shared/inventory/inventory.ts';
import type { Mask } from '../../base/secrets.ts';
import type { PricedTool, ServerEntry } from '../../clients/kit/client.ts';
import { keyOf } from '../../files/edits/edits.ts';
import { digest } from '../../files/own/own-files.ts';
import { ListingCache } from '../../mcp/cache.ts';
import { secretsIn } from '../../mcp/protocol/launch-secrets.ts';
import type { Listing } from '../../mcp/protocol/listing.ts';
import type { Reading } from './engine.ts';

/** After this long an update is no news, dismissed or not. */
const SHOWN_MS = 14 * 24 * 60 * 60 * 1000;

/** Each server's last listing by its name, since an update often changes its command, and so its place in the cache. */
export class Updates {
  private readonly listings: ListingCache;

  constructor(dataDir: string) {
    this.listings = new ListingCache(path.join(dataDir, 'cache', 'updates'));
  }

  record(reading: Reading, entry: ServerEntry, listing: Listing): void {
    const key = keyFor(reading, entry.name);
    const secrets = secretsIn(entry);
    const last = this.listings.read(key, secrets);
    if (last && keyOf(last.tools) === keyOf(listing.tools)) return;
    // The earlier listing is dated to when it was replaced.
    if (last) this.listings.write(`${key}-before`, secrets, { ...last, measuredAt: listing.measuredAt });
    this.listings.write(key, secrets, listing);
  }

  previous(reading: Reading, entry: ServerEntry): Listing | undefined {
    const listing = this.listings.read(`${keyFor(reading, entry.name)}-before`, secretsIn(entry));
    return listing && Date.now() - listing.measuredAt < SHOWN_MS ? listing : undefined;
  }

  dismiss(reading: Reading, server: string): void {
    fs.rmSync(this.listings.fileOf(`${keyFor(reading, server)}-before`), { force: true });
  }
}

function keyFor({ target, setup }: Reading, server: string): string {
  return digest(keyOf([target.project, target.client.id, setup.handshake.capabilities, server]));
}

export function updateBetween(before: PricedTool[], after: PricedTool[], at: number, mask: Mask): ServerUpdate | null {
  const [old, now] = [new Map(before.map((tool) => [tool.name, tool])), new Set(after.map(({ name }) => name))];
  const sized = ({ name, tokens }: PricedTool): { name: string; tokens: number } => ({ name, tokens: tokens ?? 0 });
  const sum = (tools: PricedTool[]): number => tools.reduce((all, tool) => all + (tool.tokens ?? 0), 0);
  const added = after.filter(({ name }) => !old.has(name)).map(sized);
  const removed = before.filter(({ name }) => !now.has(name)).map(sized);
  const changed = after.flatMap((tool): ServerUpdate['changed'] => {
    const was = old.get(tool.name);
    if (!was || (was.json === tool.json && was.description === tool.description)) return [];
    const description =
      was.description === tool.description ? null : { before: mask(was.description), after: mask(tool.description) };
    return [{ name: tool.name, tokens: sum([tool]) - sum([was]), description }];
  });
  return added.length + removed.length + changed.length === 0
    ? null
    : { at, added, removed, changed, tokens: sum(after) - sum(before) };
}
