import type { RawTool } from '../mcp/protocol/listing.ts';
import type { ToolRules, Wrapper } from './presentation.ts';
import { freeName, OWN_ANSWER_HINTS, wrapperTool } from './wrapping.ts';

const NAMES = ['read_result', 'tare_read_result', 'tare_result'];
const READS = 'Read a part of a result that was cut';

export const READER_ARGUMENTS = {
  id: { type: 'string' },
  from: { type: 'integer', description: 'Character to start at' },
  find: { type: 'string', description: 'Skip to this text' },
};

export const readerName = (all: readonly RawTool[]): string | undefined => freeName(NAMES, all);

/** The tool that reads what a cap left out. There is none where the client would hide it. */
export function resultReader(all: readonly RawTool[], rules: ToolRules): Wrapper[] {
  const name = readerName(all);
  if (name === undefined || rules.isOff(name)) return [];
  const schema = { properties: READER_ARGUMENTS, required: ['id'] };
  return [{ kind: 'result', tool: wrapperTool(name, READS, schema, OWN_ANSWER_HINTS), operations: [] }];
}
