import { weighSaved } from '../../../shared/changes/selection.ts';
import type { Tool } from '../../../shared/inventory/inventory.ts';
import type { Vocabularies } from '../../base/counters/counter.ts';
import type { Reading } from '../../engine/read/engine.ts';
import { buildInventory } from '../../engine/read/inventory.ts';
import type { Listing } from '../../mcp/protocol/listing.ts';

/** What a client does to one tool, other than send it as it is. */
export interface Treatment {
  tool: string;
  kind: 'dropped' | 'cut' | 'renamed';
  /** Why it is dropped, how it is cut, or its new name. */
  detail: string;
}

/** The figures are null where they are unknown. */
export interface ClientPrice {
  client: string;
  clientVersion: string;
  title: string;
  model: string | null;
  /** It rests on the client's documentation alone. */
  unverified?: boolean;
  /** How many the model can use. */
  tools: number | null;
  /** A request with the server, less one without: `mcpUpfront` and `mcpLoaded` of `tare list`. */
  upfront: number | null;
  loaded: number | null;
  treatments: Treatment[];
}

/** The server's name before a tool's is no renaming. */
export function treatmentsOf({ name: tool, wireName, dropped, cut }: Tool): Treatment[] {
  if (dropped) return [{ tool, kind: 'dropped', detail: dropped }];
  return [
    ...(cut ? [{ tool, kind: 'cut', detail: cut } as const] : []),
    ...(wireName.endsWith(tool) ? [] : [{ tool, kind: 'renamed', detail: wireName } as const]),
  ];
}

/** By the client's own code, as `tare list` does it. `problems` say why a listing could not be priced. */
export function priceIn(
  client: Reading,
  listing: Listing | undefined,
  vocabularies: Vocabularies,
): { price: ClientPrice; problems: string[] } {
  const facts = { listing, attempt: undefined, signIn: null, awaitedTrust: null };
  const { inventory } = buildInventory({ ...client, factsOf: () => facts, movedRows: {} }, vocabularies);
  const { mcpUpfront, mcpLoaded } = weighSaved(inventory).totals;
  const problems = inventory.problems.filter(({ kind }) => kind === 'broken').map(({ message }) => message);
  const isKnown = listing !== undefined && problems.length === 0;
  const tools = inventory.tools.filter(({ server }) => server !== null);
  const price = {
    client: inventory.client.id,
    clientVersion: inventory.client.version,
    title: inventory.client.title,
    model: inventory.model.id,
    unverified: inventory.unverified,
    tools: listing ? tools.filter(({ dropped }) => !dropped).length : null,
    upfront: isKnown ? mcpUpfront : null,
    loaded: isKnown ? mcpLoaded : null,
    treatments: tools.flatMap(treatmentsOf),
  };
  return { price, problems };
}
