import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Transport } from '@modelcontextprotocol/client';
import { Client, type ClientResult, ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/client';
import * as z from 'zod/mini';
import { isTooDeep, itemsOf, type JsonObject } from '../base/json.ts';
import { LONGEST_DELAY_MS, tooDeep } from './protocol/limits.ts';
import type { Handshake, Listing } from './protocol/listing.ts';
import { collectTools, type ToolList } from './protocol/tool-pages.ts';

const MAX_PASSES = 3;
const RESOURCES_DEADLINE_MS = 3000;
export const ANY_RESULT = z.looseObject({});

/** A server that has been greeted, in whichever revision of the protocol. */
export interface Session {
  capabilities: JsonObject;
  instructions: string | null;
  /** One page of `tools/list`, with its tools just as they were sent. */
  requestPage(cursor?: string): Promise<unknown>;
  /** Whether the server has announced a change to its tools since this was last asked. */
  takeChange(): boolean;
  /** Undefined where the client does not ask, or the server does not say. */
  lacksResources?(): Promise<boolean | undefined>;
}

/** Introduces Tare as the client would introduce itself. */
export type Greet = (transport: Transport, client: { handshake: Handshake; root: string }) => Promise<Session>;

/** The SDK's own takes long to set up, for each server, and serves only to check what a tool returns. */
const jsonSchemaValidator = {
  getValidator(): never {
    throw new Error('Tare calls no tool, so it has no result to check.');
  },
};

function answer(method: string, root: string): ClientResult {
  if (method === 'roots/list') return { roots: [{ uri: pathToFileURL(root).href, name: path.basename(root) }] };
  if (method === 'elicitation/create') return { action: 'decline' };
  throw new ProtocolError(ProtocolErrorCode.MethodNotFound, 'Method not found');
}

/** The `initialize` handshake of every revision up to 2025-11-25. */
export const initialize: Greet = async (transport, { handshake, root }): Promise<Session> => {
  const client = new Client(handshake.clientInfo, { capabilities: handshake.capabilities, jsonSchemaValidator });
  let changed = false;
  client.fallbackRequestHandler = async ({ method }): Promise<ClientResult> => answer(method, root);
  await client.connect(transport, { timeout: LONGEST_DELAY_MS });
  client.fallbackNotificationHandler = async ({ method }): Promise<void> => {
    if (method === 'notifications/tools/list_changed') changed = true;
  };
  return {
    capabilities: client.getServerCapabilities() ?? {},
    instructions: client.getInstructions() ?? null,
    // The SDK's own listTools reorders keys, drops unknown ones, and fails the whole list over one bad schema.
    requestPage: (cursor) =>
      client.request({ method: 'tools/list', params: { cursor } }, ANY_RESULT, { timeout: LONGEST_DELAY_MS }),
    async lacksResources(): Promise<boolean | undefined> {
      if (!handshake.asksForResources || !client.getServerCapabilities()?.resources) return undefined;
      const page = await client
        .request({ method: 'resources/list' }, ANY_RESULT, { timeout: RESOURCES_DEADLINE_MS })
        .catch(() => undefined);
      return page && itemsOf(page.resources).length === 0 && !page.nextCursor;
    },
    takeChange(): boolean {
      const announced = changed;
      changed = false;
      return announced;
    },
  };
};

/** Lists again if the server announces a change meanwhile: some add tools once they know who is asking. */
async function settledTools(session: Session, onPage: (pages: number) => void): Promise<ToolList> {
  for (let pass = 1; ; pass++) {
    let pages = 0;
    const list = await collectTools(async (cursor) => {
      const page = await session.requestPage(cursor);
      onPage(++pages);
      return page;
    });
    if (!session.takeChange()) return list;
    if (pass === MAX_PASSES)
      return { ...list, warnings: [...list.warnings, 'Its tools kept changing as they were listed.'] };
  }
}

/** Asks for the tools, and calls none of them. */
export async function readListing(session: Session, onPage: (pages: number) => void): Promise<Listing> {
  const { capabilities, instructions } = session;
  if (isTooDeep(capabilities)) throw tooDeep('Its list of capabilities');
  const list = capabilities.tools ? await settledTools(session, onPage) : { tools: [], warnings: [] };
  return { ...list, noResources: await session.lacksResources?.(), instructions, capabilities, measuredAt: Date.now() };
}
