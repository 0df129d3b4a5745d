// What one server lists for each client. It may list other tools for each.
import manifest from '../../../package.json' with { type: 'json' };
import { entriesOf, type JsonObject } from '../../base/json.ts';
import type { Engine, Reading } from '../../engine/read/engine.ts';
import { plainReach, type Reach } from '../../mcp/network/reach.ts';
import type { Handshake, Listing } from '../../mcp/protocol/listing.ts';
import type { NamedServer } from './named-server.ts';

const PLAIN: Handshake = { clientInfo: { name: 'tare', version: manifest.version }, capabilities: {} };
const REFUSED =
  'It wants credentials, or refused those that it got (HTTP 401). Give them with --header, or add the server to a client and run tare sign-in.';

export interface Failure {
  error: string;
}

export type Answer = Listing | Failure;

export interface Listings {
  /** For a client that declares no capability, or the only one. */
  plain: Listing;
  byClient: ReadonlyMap<Reading, Answer>;
  askedOnce: boolean;
}

export interface Errand {
  engine: Engine;
  server: NamedServer;
  root: string;
  timeoutMs?: number;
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

  private async ask(
    { engine, server, root, timeoutMs }: Errand,
    handshake: Handshake,
    manners?: Reach,
  ): Promise<Answer> {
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

  /** With all the clients' capabilities together, so that a tool which needs one of them is listed. */
  async askOnce(errand: Errand, clients: readonly Reading[]): Promise<Listings | Failure> {
    const answer = await this.ask(errand, withEveryCapability(clients));
    if ('error' in answer) return answer;
    return { plain: answer, byClient: new Map(clients.map((client) => [client, answer])), askedOnce: true };
  }

  async askAsEach(errand: Errand, clients: readonly Reading[]): Promise<Listings | Failure> {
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
