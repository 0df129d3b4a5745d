import type { Piece, Server } from '../../../shared/inventory/inventory.ts';
import { asPresented } from '../../../shared/inventory/wrappers.ts';
import type { PricedTool, Pricing } from '../../clients/kit/client.ts';
import { keyOf } from '../../files/edits/edits.ts';
import { digest } from '../../files/own/own-files.ts';
import type { Listing } from '../../mcp/protocol/listing.ts';
import { declaresResources } from '../../mcp/protocol/mcp-tools.ts';
import type { ServerSnapshot } from '../stores/team-file.ts';
import type { PricedReading } from './engine.ts';
import { describeEntry } from './entries.ts';

/** All that a server's counts depend on, apart from what it lists. The entry is taken as written, with no secret in it. */
export function basisFor(snapshot: PricedReading, server: string): string {
  const { client, counter, model, loadingOptions } = snapshot.inventory;
  const loading = loadingOptions
    .filter((option) => option.server === null || option.server === server)
    .map(({ enabled }) => enabled);
  const slimmed = snapshot.setup.servers.some(({ name, gateway }) => name === server && gateway);
  // What the gateway presents follows the rules that name single tools.
  const named = slimmed
    ? snapshot.setup.namedTools(server).map((name) => [name, !snapshot.setup.verdict({ server, name }).offBy])
    : [];
  return digest(keyOf([describeEntry(server, snapshot), client.title, counter.id, model.id, loading, ...named])).slice(
    0,
    16,
  );
}

export function snapshotOf(snapshot: PricedReading, { name, measuredAt }: Server): ServerSnapshot {
  const { inventory, listings } = snapshot;
  const listing = listings.get(name);
  const texts = new Map<string, number>();
  for (const { server, label, tokens } of inventory.pieces)
    if (server === name) texts.set(label, (texts.get(label) ?? 0) + tokens);
  return {
    name,
    basis: basisFor(snapshot, name),
    measuredAt: new Date(measuredAt ?? 0).toISOString(),
    resources: listing !== undefined && declaresResources(listing),
    texts: Object.fromEntries(texts),
    tools: asPresented(inventory)
      .tools.filter((tool) => tool.server === name && !tool.dropped)
      .map(({ name: tool, tokens, deferred }) => ({
        name: tool,
        tokens: tokens ?? 0,
        line: deferred?.tokens,
        cost: deferred?.catalog?.cost,
      })),
  };
}

/** A listing with the right names and nothing in them, so that the client adds its own headings and resource tools. */
export function listingFrom({ tools, texts, resources, measuredAt }: ServerSnapshot): Listing {
  return {
    tools: tools.map(({ name }) => ({ name, inputSchema: { type: 'object' } })),
    instructions: 'Instructions' in texts ? '-' : null,
    capabilities: resources ? { resources: {} } : {},
    warnings: [],
    measuredAt: Date.parse(measuredAt),
  };
}

/** Puts the snapshot's counts in place of those of the empty listings. */
export function withStandIns(pricing: Pricing, standIns: ReadonlyMap<string, ServerSnapshot>): Pricing {
  if (standIns.size === 0) return pricing;
  const counts = new Map(
    [...standIns].flatMap(([server, { tools }]) => tools.map((tool) => [keyOf([server, tool.name]), tool])),
  );
  const tools = pricing.tools.map((tool): PricedTool => {
    const { tokens, line, cost = 0 } = counts.get(keyOf([tool.server, tool.name])) ?? {};
    if (tokens === undefined) return tool;
    const catalog = tool.deferred?.catalog && { ...tool.deferred.catalog, cost };
    return { ...tool, tokens, json: null, deferred: line === undefined ? undefined : { tokens: line, catalog } };
  });
  const texts = [...standIns].flatMap(([server, standIn]) =>
    Object.entries(standIn.texts).map(([label, tokens]): Piece => {
      const priced = pricing.pieces.find((piece) => piece.server === server && piece.label === label);
      return { label, server, tokens, when: priced?.when ?? { kind: 'server-started', server } };
    }),
  );
  return {
    ...pricing,
    tools,
    pieces: [...pricing.pieces.filter(({ server }) => server === null || !standIns.has(server)), ...texts],
  };
}
