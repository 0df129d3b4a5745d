import type { RawTool } from '../../../mcp/protocol/listing.ts';
import { namedTools } from '../../../slim/domains.ts';
import { readerName } from '../../../slim/result-reader.ts';
import type { Setup } from '../client.ts';
import { toolRulesOf } from './rules.ts';

export function hiddenReaderNote(setup: Setup, server: string, tools: readonly RawTool[]): string | undefined {
  const name = readerName(namedTools(tools));
  const isOn = setup.servers.some((entry) => entry.name === server && !entry.offBy);
  return name && isOn && toolRulesOf(setup, server).isOff(name)
    ? `The rules for ${server} hide the gateway's tool ${name}, so a model cannot read what the cap leaves out. Allow that name in the client's config.`
    : undefined;
}
