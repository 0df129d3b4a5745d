import type { ToolRef } from '../../../../shared/inventory/inventory.ts';
import { descriptionOf } from '../../../mcp/protocol/mcp-tools.ts';
import type { PricedTool, Pricing, PricingInput } from '../client.ts';
import { instructionPieces, pricedTool } from '../pricing/servers.ts';
import { sanitise } from '../rules/names.ts';
import type { Description } from './description.ts';

/** Where a client's own spelling is unknown, this one is about as long. */
export const wireNameOf = (client: Description, tool: ToolRef): string =>
  client.wireName?.(tool) ?? sanitise(`${tool.server}_${tool.name}`);

/** None of them documents its request, so a tool is counted as its server lists it. */
export function price(client: Description, version: string, input: PricingInput): Pricing {
  const { listings, counter, model } = input;
  const { loading, loadingNote } = client.loading(model);
  const tools = [...listings].flatMap(([server, listing]) =>
    listing.tools.map((tool): PricedTool => {
      const [ref, description] = [{ server, name: tool.name }, descriptionOf(tool)];
      const name = wireNameOf(client, ref);
      const json = JSON.stringify({ name, description, parameters: tool.inputSchema });
      const listedAs = client.listsWireNames ? name : tool.name;
      const line = loading === 'names' ? listedAs : null;
      return pricedTool(server, tool, {
        tokens: counter.count(json),
        dropped: client.dropped?.(ref),
        ...(line !== null && { deferred: { tokens: counter.count(`${line}\n`) } }),
        json,
        line,
      });
    }),
  );
  return {
    tools,
    pieces: instructionPieces(input, (_server, text) => text),
    defersWhile: loading === 'names' ? { kind: 'any-deferrable' } : null,
    catalog: null,
    loading,
    loadingNote,
    systemPrompt: null,
    unverified: true,
    toolLimit: client.toolLimit,
    measuredOn: version,
  };
}
