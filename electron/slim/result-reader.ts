import type { Setup } from '../clients/client.ts';
import type { RawTool } from '../servers/listing.ts';
import { namedTools } from './domains.ts';
import type { ToolRules, Wrapper } from './presentation.ts';
import { toolRulesOf } from './rules.ts';
import { freeName, OWN_ANSWER_HINTS, wrapperTool } from './wrapping.ts';

const NAMES = ['read_result', 'tare_read_result', 'tare_result'];
const READS = 'Read a part of a result that was cut';

export const READER_ARGUMENTS = {
  id: { type: 'string' },
  from: { type: 'integer', description: 'Character to start at' },
  find: { type: 'string', description: 'Skip to this text' },
};

/** The tool that reads what a cap left out. There is none where the client would hide it. */
export function resultReader(all: readonly RawTool[], rules: ToolRules): Wrapper[] {
  const name = freeName(NAMES, all);
  if (name === undefined || rules.isOff(name)) return [];
  const schema = { properties: READER_ARGUMENTS, required: ['id'] };
  return [{ kind: 'result', tool: wrapperTool(name, READS, schema, OWN_ANSWER_HINTS), operations: [] }];
}

export function hiddenReaderNote(setup: Setup, server: string, tools: readonly RawTool[]): string | undefined {
  const name = freeName(NAMES, namedTools(tools));
  const isOn = setup.servers.some((entry) => entry.name === server && !entry.offBy);
  return name && isOn && toolRulesOf(setup, server).isOff(name)
    ? `The rules for ${server} hide the gateway's tool ${name}, so a model cannot read what the cap leaves out. Allow that name in the client's config.`
    : undefined;
}
