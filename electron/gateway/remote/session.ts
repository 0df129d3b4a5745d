import { randomUUID } from 'node:crypto';
import type { TransportSendOptions } from '@modelcontextprotocol/client';
import { isString, valueAt } from '../../base/json.ts';
import { SSE_ONLY_STATUSES, withQuery } from '../../mcp/network/http-failures.ts';
import type { Fetch } from '../../mcp/network/network-fetch.ts';
import type { RemoteLaunch } from '../../mcp/protocol/listing.ts';
import { INVALID_PARAMS, METHOD_NOT_FOUND, type Message, ownMessage } from '../messages/message.ts';
import { Refusal } from './fetch.ts';
import { SessionState } from './session-state.ts';
import { type RemoteTransport, type StartTransport, startSse, startStreamable } from './transport.ts';
import type { Receiver } from './verbatim.ts';

export const CLOSED_EARLY = 'It closed the connection before it answered. Try again.';
const LOST_SESSION = /session[ _-]?id|(invalid|unknown|expired) session|session (not found|expired)|not initialized/i;

/** The protocol says 404, and servers that follow the SDK's examples say 400. Either way nothing was done. */
function isSessionLost(error: unknown): boolean {
  if (!(error instanceof Refusal)) return false;
  const code = valueAt(error.body, 'code');
  if (code === METHOD_NOT_FOUND || code === INVALID_PARAMS) return false;
  return error.httpStatus === 404 || (error.httpStatus === 400 && LOST_SESSION.test(error.message));
}

export interface SessionListener extends Receiver {
  /** Resolves once the requests that are now in flight have ended. */
  drained(): Promise<unknown>;
}

export interface SendOptions extends TransportSendOptions {
  /** False once it is cancelled. */
  isWanted?(): boolean;
}

/** The client's one session, over as many of the server's as it takes. */
export class RemoteSession {
  private readonly state = new SessionState();
  private readonly ownRequests = new Map<string | undefined, (reply: Message) => void>();
  private start: StartTransport;
  private transport: RemoteTransport | undefined;
  private renewal: Promise<RemoteTransport> | undefined;

  constructor(
    private readonly launch: RemoteLaunch,
    /** What the client would add to the address, until the server turns it down. */
    private query: string | undefined,
    private readonly fetch: Fetch,
    private readonly listener: SessionListener,
  ) {
    this.start = launch.transport === 'sse' ? startSse : startStreamable;
  }

  get isOpen(): boolean {
    return this.transport !== undefined;
  }

  async send(message: Message, options: SendOptions = {}): Promise<void> {
    if (message.method === 'initialize') {
      this.state.noteRequest(message);
      return this.greet(message, options);
    }
    this.transport ??= await this.open(this.start);
    const { transport } = this;
    // A notification or a reply means nothing to a new session.
    if (message.method === undefined || message.id === undefined) return transport.send(message);
    if (!(await this.isTaken(transport, message, options))) {
      const renewed = await this.successorOf(transport);
      if (options.isWanted?.() !== false) await renewed.send(message, options);
    }
    this.state.noteRequest(message);
  }

  async signOff(): Promise<void> {
    await this.transport?.signOff().catch(() => {});
  }

  async close(): Promise<void> {
    await this.transport?.close();
  }

  private open(start: StartTransport): Promise<RemoteTransport> {
    const { launch, query, listener } = this;
    return start(query ? withQuery(launch, query) : launch, this.fetch, {
      pace: listener.pace,
      onMessage: (message) => this.receive(message),
    });
  }

  private receive(message: Message): void {
    const isReply = message.method === undefined;
    const version = isReply && this.state.noteReply(message);
    if (version) this.transport?.setProtocolVersion(version);
    const waiting = isReply && this.ownRequests.get(message.id);
    if (waiting) waiting(message);
    else this.listener.onMessage(message);
  }

  /** The client's handshake, which also finds the address and the transport that the server takes. */
  private async greet(message: Message, options: SendOptions): Promise<void> {
    if (!this.transport || this.transport.isOver()) this.transport = await this.open(this.start);
    await this.transport.send(message, options).catch(async (first: unknown) => {
      if (!(first instanceof Refusal && SSE_ONLY_STATUSES.includes(first.httpStatus))) throw first;
      if (this.query) {
        [this.query, this.transport] = [undefined, undefined];
        return this.greet(message, options);
      }
      if (this.launch.transport !== 'auto') throw first;
      // Where SSE is turned down as well, the first answer is the one that says why.
      const sse = await this.open(startSse).catch((second: unknown) =>
        Promise.reject(valueAt(second, 'httpStatus') === 401 ? second : first),
      );
      [this.start, this.transport] = [startSse, sse];
      await sse.send(message, options);
    });
  }

  /** False where the server no longer knows the session. */
  private async isTaken(transport: RemoteTransport, request: Message, options: SendOptions): Promise<boolean> {
    if (transport.isOver()) return false;
    try {
      await transport.send(request, options);
      return true;
    } catch (error) {
      if (transport.hasSession() && isSessionLost(error)) return false;
      throw error;
    }
  }

  /** All requests that find a session lost share one new one. If that fails, the next request tries again. */
  private async successorOf(lost: RemoteTransport): Promise<RemoteTransport> {
    if (this.transport && this.transport !== lost) return this.transport;
    this.renewal ??= this.renew(lost).finally(() => {
      this.renewal = undefined;
    });
    return this.renewal;
  }

  private async renew(lost: RemoteTransport): Promise<RemoteTransport> {
    const [greeting, ...settings] = this.state.requests(`tare-${randomUUID()}`);
    const transport = await this.open(this.start);
    try {
      if (greeting) await this.greetAgain(transport, greeting);
      // A resource may be gone, which is no reason to fail the call.
      await Promise.allSettled(settings.map((setting) => this.ask(transport, setting)));
    } catch (error) {
      await transport.close();
      throw error;
    }
    this.transport = transport;
    // Closing it now would abort requests that have yet to hear that they must be sent again.
    void this.listener.drained().then(() => lost.close());
    for (const change of this.state.listChanges()) this.listener.onMessage(change);
    return transport;
  }

  private async greetAgain(transport: RemoteTransport, greeting: Message): Promise<void> {
    const { value } = await this.ask(transport, greeting);
    const version = valueAt(value, 'result', 'protocolVersion');
    if (!isString(version)) {
      const cause = valueAt(value, 'error', 'message') ?? 'it gave no reason';
      throw new Error(`It has ended the session, and refused a new one (${cause}). Try again, or reconnect.`);
    }
    transport.setProtocolVersion(version);
    await transport.send(ownMessage({ method: 'notifications/initialized' }));
  }

  private ask(transport: RemoteTransport, request: Message): Promise<Message> {
    return new Promise<Message>((resolve, reject) => {
      this.ownRequests.set(request.id, resolve);
      transport.send(request, { onRequestStreamEnd: () => reject(new Error(CLOSED_EARLY)) }).catch(reject);
    }).finally(() => this.ownRequests.delete(request.id));
  }
}
