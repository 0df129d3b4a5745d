import type { Piece } from '../../../shared/inventory/inventory.ts';
import type { Listing } from '../../mcp/protocol/listing.ts';
import { hintsOf } from '../../mcp/protocol/mcp-tools.ts';
import type { PricedTool, Pricing, PricingInput } from '../kit/client.ts';
import { tokensIn } from '../kit/item-source.ts';
import type { Measured } from '../kit/measured.ts';
import { measuredText, priceBuiltins, systemPromptOf } from '../kit/pricing/builtins.ts';
import { withEffects } from '../kit/pricing/effects.ts';
import { headingOver, instructionPieces, pricedTool } from '../kit/pricing/servers.ts';
import { speltOnce } from '../kit/pricing/spelt-once.ts';
import { BUILTINS } from './builtins.ts';
import { measuredFor } from './items/shipped.ts';
import { LOADER } from './items/skills.ts';
import { skillInTool } from './items/wording.ts';
import type { Rules } from './rules.ts';
import type { GeminiServer } from './servers.ts';
import { cutOf, definitionOf, instructionsOf, listFlaw, wireName } from './wire.ts';

const firstPageOf = ({ tools, firstPage }: Listing): Listing['tools'] => tools.slice(0, firstPage);

function priceServer(server: string, listing: Listing, rules: Rules, { counter }: PricingInput): PricedTool[] {
  const { length: read } = firstPageOf(listing);
  const rejected = listFlaw(firstPageOf(listing));
  const spelt = speltOnce(listing, counter, ['gemini', server], () =>
    listing.tools.map((tool) => {
      const json = definitionOf(tool, wireName({ server, name: tool.name }));
      return { tool, json, tokens: counter.count(json) };
    }),
  );
  return spelt.map(({ tool, json, tokens }, index) => {
    const unread = index < read ? undefined : "Gemini CLI reads only the first page of a server's tools";
    const ref = { server, name: tool.name };
    const policy = rules.hidingPolicy(ref, hintsOf(tool));
    return pricedTool(server, tool, {
      tokens,
      dropped:
        rejected ?? unread ?? (policy && !rules.verdict(ref).offBy ? `a policy in ${policy.file} hides it` : undefined),
      cut: cutOf(server, tool.name),
      json,
      line: null,
    });
  });
}

/** Of the tools that are registered under one name, the last replaces the others. */
function withoutReplaced(tools: PricedTool[], servers: readonly GeminiServer[], rules: Rules): PricedTool[] {
  const stopped = new Set<string | null>(servers.filter(({ starts }) => !starts).map(({ name }) => name));
  const registered = tools.filter((tool) => {
    const { items, lists } = rules.inEntry(tool);
    return !tool.dropped && !stopped.has(tool.server) && items.length + lists.length === 0;
  });
  const last = new Map(registered.map((tool) => [wireName(tool), tool]));
  const replaced = new Set(registered.filter((tool) => last.get(wireName(tool)) !== tool));
  return tools.map((tool) =>
    replaced.has(tool) ? { ...tool, dropped: `another tool is also sent as ${wireName(tool)}` } : tool,
  );
}

/**
 * Instructions are sent for as long as the server starts, even with every tool off. An interactive session writes
 * its opening message without waiting for the servers, so it may lack them. They are counted all the same.
 */
function piecesOf(measured: Measured, input: PricingInput): Piece[] {
  const pieces = instructionPieces(input, instructionsOf);
  const tokens = measuredText(measured, 'instructionsHeading', input.counter);
  return pieces.length === 0 ? [] : [headingOver(pieces, 'Heading of instructions', tokens), ...pieces];
}

/** `activate_skill` was measured with no skill to name. */
function withSkills(tool: PricedTool, skills: string[], measured: Measured, { counter }: PricingInput): PricedTool {
  if (tool.name !== LOADER || skills.length === 0) return tool;
  const names = tokensIn(skills.flatMap(skillInTool), counter);
  return { ...tool, tokens: (tool.tokens ?? 0) + measuredText(measured, 'aroundSkillNames', counter) + names };
}

export function price(
  servers: readonly GeminiServer[],
  rules: Rules,
  { effects, skills }: { effects: string[]; skills: string[] },
  input: PricingInput,
): Pricing {
  const { listings, counter } = input;
  const measured = withEffects(measuredFor(input.model), effects);
  const accepted = new Map(
    [...listings].filter(([, listing]) => !listFlaw(firstPageOf(listing)) && !listing.noResources),
  );
  const builtins = priceBuiltins(measured.tools, BUILTINS, accepted, counter).map(([tool]) =>
    withSkills(tool, skills, measured, input),
  );
  const tools = [...listings].flatMap(([server, listing]) => priceServer(server, listing, rules, input));
  return {
    tools: [...builtins, ...withoutReplaced(tools, servers, rules)],
    pieces: piecesOf(measured, input),
    defersWhile: null,
    catalog: null,
    loading: 'eager',
    loadingNote:
      'Gemini CLI sends every definition every time, called or not, and adds a parameter of its own to each.',
    systemPrompt: systemPromptOf(measured, counter, (name) => !rules.verdict({ server: null, name }).offBy),
    circumstances: effects,
    measuredOn: measured.version,
  };
}
