import fs from 'node:fs';
import { createInterface } from 'node:readline';
import { type JsonObject, valueAt } from '../../base/json.ts';
import type { Listing } from '../../mcp/protocol/listing.ts';

export type Recorded = Pick<
  Listing,
  'tools' | 'firstPage' | 'beforeEmptyCursor' | 'noResources' | 'instructions' | 'capabilities'
>;

/** A listing keeps no resources, and some clients add their resource tools only for a server that has one. */
const RESOURCE = { uri: 'tare://replay', name: 'replay' };

/** The list breaks wherever a client may stop reading. */
function pageAt(cursor: unknown, { tools, firstPage, beforeEmptyCursor }: Recorded): object {
  if (cursor === '') return { tools: tools.slice(beforeEmptyCursor) };
  if (!cursor && firstPage !== undefined && firstPage !== beforeEmptyCursor)
    return { tools: tools.slice(0, firstPage), nextCursor: 'rest' };
  const page = tools.slice(cursor ? firstPage : 0, beforeEmptyCursor);
  return { tools: page, nextCursor: beforeEmptyCursor === undefined ? undefined : '' };
}

function resultFor(method: unknown, params: unknown, recorded: Recorded): unknown {
  const { tools, noResources, instructions, capabilities } = recorded;
  switch (method) {
    case 'initialize':
      return {
        protocolVersion: valueAt(params, 'protocolVersion'),
        capabilities: { ...(tools.length > 0 && { tools: {} }), ...capabilities },
        serverInfo: { name: 'tare-replay', version: '1' },
        instructions: instructions ?? undefined,
      };
    case 'tools/list':
      return pageAt(valueAt(params, 'cursor'), recorded);
    case 'resources/list':
      return { resources: capabilities.resources && !noResources ? [RESOURCE] : [] };
    case 'resources/templates/list':
      return { resourceTemplates: [] };
    case 'prompts/list':
      return { prompts: [] };
    case 'ping':
    case 'logging/setLevel':
      return {};
    default:
      return undefined;
  }
}

/** A stdio server that lists what a file says, and runs no tool. By hand, since an SDK would reorder or reject it. */
export async function replay(file: string): Promise<void> {
  const recorded: Recorded = JSON.parse(fs.readFileSync(file, 'utf8'));
  for await (const line of createInterface(process.stdin)) {
    const { id, method, params }: JsonObject = JSON.parse(line || '{}');
    if (id === undefined || method === undefined) continue;
    const result = resultFor(method, params, recorded);
    const answer = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
    process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, ...answer })}\n`);
  }
}
