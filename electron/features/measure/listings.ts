// What one server lists for each client. It may list other tools for each, so it is asked as each of them.
import manifest from '../../../package.json' with { type: 'json' };
import { entriesOf, type JsonObject } from '../../base/json.ts';
import type { Engine, Reading } from '../../engine/read/engine.ts';
import { digest } from '../../files/own/own-files.ts';
import { plainReach, type Reach } from '../../mcp/network/reach.ts';
import type { Handshake, Listing } from '../../mcp/protocol/listing.ts';
import type { NamedServer } from './named-server.ts';
import { byName } from './tool-sizes.ts';

const PLAIN: Handshake = { clientInfo: { name: 'tare', version: manifest.version }, capabilities: {} };
const REFUSED =
  'It wants credentials, or refused those that it got (HTTP 401). Give them with --header, or add the server to a client and run tare sign-in.';

/** A listing, or why there is none. */
export type Answer = Listing | { error: string };

export interface Listings {
  /** For a client that declares no capability. */
  plain: Listing;
  byClient: ReadonlyMap<Reading, Answer>;
  /** One listing stands for all, since it is the one that the baseline has for all. */
  askedOnce: boolean;
}

export interface Errand {
  engine: Engine;
  server: NamedServer;
  root: string;
  timeoutMs?: number;
}

/** The order of the tools is left out, since some servers list them in another each time. */
export function digestOf({ tools, instructions, capabilities, firstPage }: Listing, server: NamedServer): string {
  return digest(server.maskListed(JSON.stringify([tools.toSorted(byName), instructions, capabilities, firstPage])));
}

function withEveryCapability(clients: readonly Reading[]): Handshake {
  const handshakes = clients.map(({ setup }) => setup.handshake);
  const capabilities: JsonObject = {};
  for (const [name, details] of handshakes.flatMap((handshake) => entriesOf(handshake.capabilities)))
    capabilities[name] = Object.fromEntries([...entriesOf(capabilities[name]), ...entriesOf(details)]);
  return { ...PLAIN, capabilities, asksForResources: handshakes.some(({ asksForResources }) => asksForResources) };
}

/** Each `ask` starts the server afresh and uses no cache, so the answer is the same on every machine. */
export class Asker {
  private gone: Promise<void> | undefined;

  async ask({ engine, server, root, timeoutMs }: Errand, handshake: Handshake, manners?: Reach): Promise<Answer> {
    // The last process may hold a port or a lock that this one needs.
    await this.gone;
    const { environment, signIns } = engine;
    const result = await signIns.list(server.launch, {
      handshake,
      environment,
      root,
      timeoutMs,
      reach: { ...plainReach(environment), listsOnce: manners?.listsOnce, queryFor: manners?.queryFor },
      signal: new AbortController().signal,
      onProgress: () => {},
      onClosing: (gone) => {
        this.gone = gone;
      },
    });
    if (result.outcome === 'listed') return result.listing;
    if (result.outcome !== 'failed') return { error: signIns.stateOf(server.launch)?.problem ?? REFUSED };
    return { error: server.mask([result.failure.message, ...result.failure.stderr].join('\n')) };
  }

  /** `unchanged` is the digest of a listing that was once the same for every client. */
  async askAsEach(
    errand: Errand,
    clients: readonly Reading[],
    unchanged?: string,
  ): Promise<Listings | { error: string }> {
    if (unchanged !== undefined) {
      const answer = await this.ask(errand, withEveryCapability(clients));
      if ('error' in answer) return answer;
      if (digestOf(answer, errand.server) === unchanged)
        return { plain: answer, byClient: new Map(clients.map((client) => [client, answer])), askedOnce: true };
    }
    const plain = await this.ask(errand, PLAIN);
    if ('error' in plain) return plain;
    const byClient = new Map<Reading, Answer>();
    for (const client of clients) {
      const { handshake, servers } = client.setup;
      byClient.set(client, await this.ask(errand, handshake, servers[0]?.reach));
    }
    return { plain, byClient, askedOnce: false };
  }
}
