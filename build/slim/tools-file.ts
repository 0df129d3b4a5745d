import { readFileSync } from 'node:fs';
import { messageOf } from '../../electron/base/errors.ts';
import { valueAt } from '../../electron/base/json.ts';
import type { RawTool } from '../../electron/mcp/protocol/listing.ts';
import { namedTools } from '../../electron/slim/domains.ts';

/** The tools in a saved reply to `tools/list`. */
export function toolsIn(file: string, usage: string): RawTool[] {
  try {
    const reply: unknown = JSON.parse(readFileSync(file, 'utf8'));
    const tools = valueAt(reply, 'tools') ?? valueAt(reply, 'result', 'tools');
    if (!Array.isArray(tools)) throw new Error('it has no list of "tools"');
    return namedTools(tools);
  } catch (error) {
    throw new Error(`${file}: ${messageOf(error)}. ${usage}`);
  }
}
