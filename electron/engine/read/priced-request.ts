// What a client sends for its servers' listings, with the gateway, the lessons of Verify and committed counts.
import { once } from '../../../shared/base/once.ts';
import type { Piece } from '../../../shared/inventory/inventory.ts';
import { groupedBy } from '../../base/collections.ts';
import type { Counter } from '../../base/counters/counter.ts';
import type { PricedTool, Pricing, ServerEntry, Setup } from '../../clients/kit/client.ts';
import { type Front, frontOf, listingToPrice, splitFront } from '../../clients/kit/slim/pricing.ts';
import type { Listing } from '../../mcp/protocol/listing.ts';
import { withLessons } from '../stores/learnt.ts';
import { withStandIns } from './committed-counts.ts';
import type { Reading } from './engine.ts';
import type { ServerFacts } from './server-view.ts';

export interface KnownServer {
  entry: ServerEntry;
  facts: ServerFacts;
  /** What the client takes from its listing. */
  loaded?: Listing;
  front?: Front;
}

/** The model, its window and the counter. */
export type Basis = Omit<Parameters<Setup['price']>[0], 'listings'>;

export function knownServer({ target, site, setup }: Reading, entry: ServerEntry, facts: ServerFacts): KnownServer {
  const { listing, standIn } = facts;
  if (!listing) return { entry, facts };
  const loaded = entry.skipped ? { ...listing, instructions: null, capabilities: {} } : listing;
  // Committed counts are already those of what the gateway presents.
  const front = entry.gateway && !standIn ? frontOf({ client: target.client, site, setup }, entry, listing) : undefined;
  return { entry, facts, loaded, front };
}

/** By name, for the servers that have such a value. */
export function byServer<Value>(
  servers: readonly KnownServer[],
  pick: (server: KnownServer) => Value | undefined,
): Map<string, Value> {
  return new Map(
    servers.flatMap((server) => {
      const value = pick(server);
      return value ? [[server.entry.name, value]] : [];
    }),
  );
}

const byOwnServer = once((tools: readonly PricedTool[]) => groupedBy(tools, ({ server }) => server));

export const ofServer = (tools: readonly PricedTool[], name: string): PricedTool[] =>
  byOwnServer(tools).get(name) ?? [];

function inTemplate(pricing: Pricing, { template }: Counter): Pricing {
  if (!template) return pricing;
  const tools = pricing.tools.map((tool) =>
    tool.json === null ? tool : { ...tool, tokens: template.count(tool.json) },
  );
  const always: Piece = {
    label: "The model's wording around its tools",
    server: null,
    tokens: template.fixed,
    when: { kind: 'all', of: [] },
  };
  return { ...pricing, tools, pieces: [...pricing.pieces, always] };
}

/** Its `tools` are the servers' own, also behind a gateway, whose tools are the `wrappers`. */
export function priceRequest(
  { target, site, setup }: Reading,
  servers: readonly KnownServer[],
  basis: Basis,
): Pricing & Pick<ReturnType<typeof splitFront>, 'wrappers'> {
  const { model, counter } = basis;
  const listings = byServer(servers, ({ loaded, front }) => (loaded && front ? listingToPrice(loaded, front) : loaded));
  const measured = setup.price({ ...basis, listings });
  const release = { client: target.client.id, version: target.version, model, circumstances: measured.circumstances };
  const learnt = withLessons(measured, site.environment.dataDir, release, counter);
  const standIns = byServer(servers, ({ facts }) => facts.standIn);
  const pricing = withStandIns(inTemplate(learnt, counter), standIns);

  const fronts = byServer(servers, ({ front }) => front);
  const direct = pricing.tools.filter(({ server }) => server === null || !fronts.has(server));
  const split = [...fronts].map(([name, front]) => splitFront(ofServer(pricing.tools, name), front, counter));
  return {
    ...pricing,
    tools: [...direct, ...split.flatMap(({ tools }) => tools)],
    wrappers: split.flatMap(({ wrappers }) => wrappers),
  };
}
