// The figures of one server under one set of variables.
import type { Vocabularies } from '../../base/counters/counter.ts';
import { INCOMPLETE, type Listing, type RawTool } from '../../mcp/protocol/listing.ts';
import type { BlankClients } from './blank-clients.ts';
import { type ClientPrice, priceIn } from './client-price.ts';
import type { Answer, Listings } from './listings.ts';
import type { NamedServer } from './named-server.ts';
import { byName, type Count, heaviestFirst, sizeOfTool, sumOf, type ToolSize } from './tool-sizes.ts';

/** What the gates go by, and a baseline keeps. */
export interface Sizes {
  /** All of `byTool` loaded, and the instructions. */
  loaded: number;
  instructions: number;
  /** The heaviest is first, but for a baseline, which has them by name. */
  byTool: ToolSize[];
}

export interface Figures extends Sizes {
  byClient: ClientPrice[];
  /** One list is priced for every client, so the next two are unknown. */
  askedOnce: boolean;
  /** The tools that a client with no capabilities does not get. */
  onlyForSomeClients: string[] | null;
  sameForAllClients: boolean | null;
  /** Why the figures are not whole. With any, no gate can hold. */
  unmeasured: string[];
  warnings: string[];
}

const listingIn = (answer: Answer | undefined): Listing | undefined =>
  answer && !('error' in answer) ? answer : undefined;

/** The order of the tools is left out, since some servers list them in another each time. */
const contentOf = ({ tools, instructions, capabilities, firstPage }: Listing): string =>
  JSON.stringify([tools.toSorted(byName), instructions, capabilities, firstPage]);

/** Every tool that any client gets, in its heaviest form, and in the server's order. */
function toolsAmong(listings: readonly Listing[], count: Count): { raw: RawTool; size: ToolSize }[] {
  const heaviest = new Map<string, { raw: RawTool; size: ToolSize }>();
  for (const raw of listings.flatMap(({ tools }) => tools)) {
    const size = sizeOfTool(raw, count);
    if (size.loaded > (heaviest.get(raw.name)?.size.loaded ?? -1)) heaviest.set(raw.name, { raw, size });
  }
  return [...heaviest.values()];
}

function pricesOf(
  { byClient }: Listings,
  { known, shown }: BlankClients,
  vocabularies: Vocabularies,
): { prices: ClientPrice[]; failures: string[] } {
  const priced = [...new Set([...shown, ...known])].flatMap((client) => {
    const answer = byClient.get(client);
    const error = answer && 'error' in answer ? answer.error : undefined;
    if (!shown.includes(client) && error === undefined) return [];
    const { price, problems } = priceIn(client, listingIn(answer), vocabularies);
    return [{ price, failures: error === undefined ? problems : [`Asked as ${price.title}: ${error}`] }];
  });
  return {
    prices: priced.slice(0, shown.length).map(({ price }) => price),
    failures: priced.flatMap(({ failures }) => failures),
  };
}

/** `tools` has the definitions behind `byTool`, in which nothing is masked. */
export function figuresOf(
  server: NamedServer,
  listings: Listings,
  clients: BlankClients,
  { vocabularies, count }: { vocabularies: Vocabularies; count: Count },
): { figures: Figures; tools: RawTool[] } {
  const { plain, askedOnce } = listings;
  const { mask, maskListed } = server;
  const all = [
    ...new Set([plain, ...clients.known.flatMap((client) => listingIn(listings.byClient.get(client)) ?? [])]),
  ];
  const tools = toolsAmong(all, count);
  const instructions = Math.max(...all.map((listing) => count(listing.instructions ?? '')));
  const { prices, failures } = pricesOf(listings, clients, vocabularies);
  const warnings = [...new Set(all.flatMap((listing) => listing.warnings))].map(mask);
  const incomplete = warnings.filter((warning) => warning.startsWith(INCOMPLETE));
  const forAll = new Set(plain.tools.map(({ name }) => name));
  const figures = {
    loaded: sumOf(tools.map(({ size }) => size.loaded)) + instructions,
    instructions,
    byTool: tools.map(({ size }) => ({ ...size, name: maskListed(size.name) })).sort(heaviestFirst),
    byClient: prices.map((price) => ({
      ...price,
      treatments: price.treatments.map(({ tool, kind, detail }) => ({
        tool: maskListed(tool),
        kind,
        detail: maskListed(detail),
      })),
    })),
    askedOnce,
    onlyForSomeClients: askedOnce
      ? null
      : tools.flatMap(({ raw }) => (forAll.has(raw.name) ? [] : maskListed(raw.name))),
    sameForAllClients: askedOnce ? null : new Set(all.map(contentOf)).size === 1,
    unmeasured: [
      ...incomplete.map((warning) => `${warning} Mend its paging, and measure again.`),
      ...failures.map(mask),
    ],
    warnings: warnings.filter((warning) => !incomplete.includes(warning)),
  };
  return { figures, tools: tools.map(({ raw }) => raw) };
}
