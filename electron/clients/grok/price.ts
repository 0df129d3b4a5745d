import type { Piece, ToolRef } from '../../../shared/inventory/inventory.ts';
import type { Counter } from '../../base/counters/counter.ts';
import type { Listing } from '../../mcp/protocol/listing.ts';
import { descriptionOf } from '../../mcp/protocol/mcp-tools.ts';
import type { PricedTool, Pricing, PricingInput } from '../kit/client.ts';
import { measuredText, pickMeasured, priceBuiltins, systemPromptOf } from '../kit/pricing/builtins.ts';
import { withEffects } from '../kit/pricing/effects.ts';
import { headingOver, pricedTool } from '../kit/pricing/servers.ts';
import { speltOnce } from '../kit/pricing/spelt-once.ts';
import { BUILTINS } from './builtins.ts';
import MEASURED from './measured.json' with { type: 'json' };
import type { Variant } from './models.ts';
import { cutText, failureLine, LONGEST_TEXT, listingFlaw, searchHit, serverLine, toolFlaw } from './wire.ts';

const HITS = 5;

interface PricedServer {
  tools: PricedTool[];
  /** What the reminder says of it. */
  line: Piece;
  fails: boolean;
}

type IsOn = (tool: ToolRef) => boolean;

function priceTools(server: string, listing: Listing, counter: Counter, failure: string | undefined): PricedTool[] {
  const taken = new Set<string>();
  return listing.tools.map((tool): PricedTool => {
    const [description, hit] = [descriptionOf(tool), searchHit(server, tool)];
    const tokens = counter.count(`${hit},\n`);
    const repeated = taken.has(tool.name) ? 'its server lists another tool of this name first' : undefined;
    taken.add(tool.name);
    return pricedTool(server, tool, {
      tokens,
      deferred: { tokens: 0 },
      lookup: tokens,
      dropped: failure ?? toolFlaw(server, tool) ?? repeated,
      cut: cutText(description) === description ? undefined : `its description is cut at ${LONGEST_TEXT} characters`,
      json: hit,
      line: hit,
    });
  });
}

function priceServer(server: string, listing: Listing, counter: Counter, isOn: IsOn): PricedServer {
  const failure = listingFlaw(listing.tools);
  const tools = speltOnce(listing, counter, ['grok', server], () => priceTools(server, listing, counter, failure));
  const found = tools.filter((tool) => !tool.dropped && isOn(tool)).length;
  const line: Piece = {
    label: failure
      ? 'Notice of its failure'
      : listing.instructions?.trim()
        ? 'Name and instructions'
        : 'Name and count of tools',
    server,
    tokens: counter.count(failure ? failureLine(server) : serverLine(server, found, listing.instructions)),
    when: { kind: failure ? 'server-started' : 'any-tool-on', server },
  };
  return { tools, line, fails: failure !== undefined };
}

export function price(variant: Variant, effects: string[], isOn: IsOn, { listings, counter }: PricingInput): Pricing {
  const plain = pickMeasured(MEASURED, (candidate) => candidate.variant === variant);
  const measured = withEffects(plain, effects);
  const servers = [...listings].map(([name, listing]) => priceServer(name, listing, counter, isOn));
  const lines = servers.map(({ line }) => line);
  const failed = servers.filter(({ fails }) => fails).map(({ line }) => line);
  const connected = lines.filter((line) => !failed.includes(line));
  const around = (label: string, text: string, covered: Piece[]): Piece[] =>
    covered.length === 0 ? [] : [headingOver(covered, label, measuredText(measured, text, counter))];
  const builtins = priceBuiltins(measured.tools, BUILTINS, listings, counter).map(([tool]) => tool);
  return {
    tools: [...builtins, ...servers.flatMap(({ tools }) => tools)],
    pieces: [
      ...around('Reminder on how to search', 'reminder', lines),
      ...around('Heading of servers', 'connectedHeading', connected),
      ...around('Heading of failed servers', 'failedHeading', failed),
      ...lines,
    ],
    defersWhile: { kind: 'all', of: [] },
    catalog: null,
    loading: 'search',
    loadingNote:
      "Grok sends only each server's name, count of tools and instructions, and the model has to search for a tool.",
    lookup: {
      hits: HITS,
      note: `A search returns ${HITS} tools unless the model asks for more, each with its whole input schema as indented JSON, and they stay in the history.`,
    },
    systemPrompt: systemPromptOf(measured, counter, (name) => isOn({ server: null, name })),
    circumstances: effects,
    measuredOn: measured.version,
  };
}
