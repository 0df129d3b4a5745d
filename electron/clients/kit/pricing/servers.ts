// What a server adds to a request, as far as every client agrees.
import type { Piece } from '../../../../shared/inventory/inventory.ts';
import type { RawTool } from '../../../mcp/protocol/listing.ts';
import { descriptionOf, hintsOf } from '../../../mcp/protocol/mcp-tools.ts';
import type { PricedTool, PricingInput } from '../client.ts';

type Sending = Omit<PricedTool, 'server' | 'name' | 'description' | 'placement'>;

/** A listed tool, with how this client sends it. */
export function pricedTool(server: string, tool: RawTool, sending: Sending): PricedTool {
  const placement = { hints: hintsOf(tool) };
  return { server, name: tool.name, description: descriptionOf(tool), placement, ...sending };
}

/** Text that is sent for as long as its server starts, even with every tool off. */
export function whileStarted(server: string, label: string, tokens: number): Piece {
  return { label, server, tokens, when: { kind: 'server-started', server } };
}

/** Each server's instructions, in the client's own `frame`. */
export function instructionPieces(
  { listings, counter }: PricingInput,
  frame: (server: string, text: string) => string,
): Piece[] {
  return [...listings].flatMap(([server, { instructions }]) =>
    instructions ? [whileStarted(server, 'Instructions', counter.count(frame(server, instructions)))] : [],
  );
}

/** Text that is sent while any of these pieces is. */
export function headingOver(pieces: readonly Piece[], label: string, tokens: number): Piece {
  return { label, server: null, tokens, when: { kind: 'any', of: pieces.map(({ when }) => when) } };
}
