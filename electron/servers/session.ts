import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { type ClientResult, ErrorCode, McpError, ResultSchema } from '@modelcontextprotocol/sdk/types.js';
import type { Handshake, Listing } from './listing.ts';
import { collectTools, type ToolList } from './tool-pages.ts';

/** The longest delay that a timer takes. As the SDK's timeout, it leaves the deadline to the caller. */
export const LONGEST_DELAY_MS = 2 ** 31 - 1;
const MAX_PASSES = 3;

function answer(method: string, root: string): ClientResult {
  if (method === 'roots/list') return { roots: [{ uri: pathToFileURL(root).href, name: path.basename(root) }] };
  if (method === 'elicitation/create') return { action: 'decline' };
  throw new McpError(ErrorCode.MethodNotFound, 'Method not found');
}

/** Lists again if the server announces a change meanwhile: some add tools once they know who is asking. */
async function settledTools(client: Client): Promise<ToolList> {
  let changed = false;
  client.fallbackNotificationHandler = async ({ method }): Promise<void> => {
    if (method === 'notifications/tools/list_changed') changed = true;
  };
  // The SDK's own listTools reorders keys, drops unknown ones, and fails the whole list over one bad schema.
  const requestPage = (cursor?: string): Promise<unknown> =>
    client.request({ method: 'tools/list', params: { cursor } }, ResultSchema, { timeout: LONGEST_DELAY_MS });

  for (let pass = 1; ; pass++) {
    changed = false;
    const { tools, warnings } = await collectTools(requestPage);
    if (!changed) return { tools, warnings };
    if (pass === MAX_PASSES) return { tools, warnings: [...warnings, 'Its tools kept changing as they were listed.'] };
  }
}

/** Introduces Tare as the client would introduce itself, and asks for the tools. Calls none of them. */
export async function readListing(
  transport: Transport,
  { handshake, root }: { handshake: Handshake; root: string },
  onInitialized: () => void,
): Promise<Listing> {
  const client = new Client(handshake.clientInfo, { capabilities: handshake.capabilities });
  client.fallbackRequestHandler = async ({ method }): Promise<ClientResult> => answer(method, root);
  await client.connect(transport, { timeout: LONGEST_DELAY_MS });
  onInitialized();

  const capabilities = client.getServerCapabilities() ?? {};
  const { tools, warnings } = capabilities.tools ? await settledTools(client) : { tools: [], warnings: [] };
  return { tools, instructions: client.getInstructions() ?? null, capabilities, warnings, measuredAt: Date.now() };
}
