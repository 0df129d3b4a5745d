import { setTimeout as sleep } from 'node:timers/promises';
import type { JSONRPCMessage, TransportSendOptions } from '@modelcontextprotocol/client';
import { networkRulesOf } from '../clients/networks.ts';
import type { Environment } from '../environment.ts';
import { messageOf } from '../errors.ts';
import { isString, type JsonObject, valueAt } from '../json.ts';
import { maskOf, maskOfValues, secretsOf } from '../secrets.ts';
import { excerptOf } from '../servers/failures.ts';
import { SSE_ONLY_STATUSES, withoutUserInfo, withQuery } from '../servers/http-failures.ts';
import type { RemoteLaunch } from '../servers/listing.ts';
import type { Fetch } from '../servers/network-fetch.ts';
import { takesSignIn } from '../sign-in/grant.ts';
import type { ServeCommand } from '../slim/command.ts';
import { Bearer } from './bearer.ts';
import type { Line } from './lines.ts';
import { deadLink, type Link, type LinkListener } from './link.ts';
import { shielded, unshielded } from './long-numbers.ts';
import { INTERNAL_ERROR, META } from './message.ts';
import { ParamHeaders } from './param-headers.ts';
import { Refusal, remoteFetch } from './remote-fetch.ts';
import { type RemoteTransport, startSse, startStreamable, type TransportListener } from './remote-transport.ts';

const SIGN_OFF_MS = 300;
/** Requests travel side by side, and a server may say nothing until it has the result. This is the head start of each over its cancellation. */
const HEAD_START_MS = 250;
/** How long a notification may hold up what follows it. */
const ACCEPTANCE_MS = 5000;
const SESSION_ENDED = 'It has ended the session. Reconnect to start a new one.';

interface InFlight {
  method: unknown;
  /** Set in revision 2026-07-28, where a request is cancelled by closing its stream. */
  abort: AbortController | undefined;
  arrived: Promise<unknown>;
  answered: Promise<void>;
  finish(): void;
}

class RemoteLink implements Link {
  private readonly launch: RemoteLaunch;
  /** The secrets of the entry as it is written, which may have a password in its URL. */
  private readonly written: string[];
  private readonly server: string;
  private readonly bearer: Bearer | null;
  private readonly fetch: Fetch;
  private readonly inFlight = new Map<unknown, InFlight>();
  private readonly paramHeaders = new ParamHeaders();
  private readonly events: TransportListener = {
    onMessage: (message) => this.receive(message),
    onSessionEnd: () => this.listener?.onGone(SESSION_ENDED),
  };
  /** What the client would add to the address, until the server turns it down. */
  private query: string | undefined;
  private listener: LinkListener | undefined;
  private transport: RemoteTransport | undefined;
  private turn: Promise<unknown> = Promise.resolve();
  private paused: { over: Promise<void>; end(): void } | undefined;

  constructor(launch: RemoteLaunch, { client, server, remote }: ServeCommand, environment: Environment) {
    const { variables, cwd: folder, systemDir } = environment;
    const network = { rules: networkRulesOf(client, variables), variables, folder, systemDir };
    this.launch = withoutUserInfo(launch, network);
    this.written = secretsOf(launch);
    this.server = server;
    this.query = remote?.query;
    this.bearer = takesSignIn(launch) ? new Bearer(launch.url, environment, network) : null;
    this.fetch = remoteFetch({ launch, network, server, bearer: this.bearer, pace: async () => this.paused?.over });
  }

  listen(listener: LinkListener): void {
    this.listener = listener;
  }

  send(line: Line): void {
    const message: JsonObject = JSON.parse(shielded(line.toString()));
    this.turn = this.turn.then(() => this.dispatch(message));
  }

  pause(): void {
    this.paused ??= signal();
  }

  resume(): void {
    this.paused?.end();
    this.paused = undefined;
  }

  async end(patienceMs: number): Promise<void> {
    const awaited = (): InFlight[] =>
      [...this.inFlight.values()].filter(({ method }) => method !== 'subscriptions/listen');
    const finished = this.turn.then(() => Promise.all(awaited().map(({ answered }) => answered)));
    await Promise.race([finished, sleep(patienceMs)]);
    await Promise.race([this.transport?.terminateSession?.().catch(() => {}), sleep(SIGN_OFF_MS)]);
    await this.transport?.close();
  }

  /** Resolves when the next message may follow. */
  private async dispatch(message: JsonObject): Promise<void> {
    const { id, method, params } = message;
    if (method === 'notifications/cancelled') {
      const request = this.inFlight.get(valueAt(params, 'requestId'));
      await request?.arrived;
      this.forget(valueAt(params, 'requestId'));
      if (request?.abort) return request.abort.abort();
    }
    if (method === undefined || id === undefined) {
      return void (await Promise.race([this.post(message, {}), sleep(ACCEPTANCE_MS)]));
    }
    const isModern = valueAt(params, '_meta', `${META}protocolVersion`) !== undefined;
    const abort = isModern ? new AbortController() : undefined;
    const posted = this.post(message, {
      requestSignal: abort?.signal,
      headers: isModern && method === 'tools/call' ? this.paramHeaders.ofCall(params) : undefined,
      onRequestStreamEnd: () => this.fail(id, new Error('It closed the connection before it answered. Try again.')),
    });
    const { over: answered, end: finish } = signal();
    this.inFlight.set(id, { method, abort, answered, finish, arrived: Promise.race([posted, sleep(HEAD_START_MS)]) });
    // What follows needs the transport, and the session's id.
    if (method === 'initialize' || !this.transport) await posted;
  }

  private async post(message: JsonObject, options: TransportSendOptions): Promise<void> {
    const { launch, fetch, events, query } = this;
    try {
      const start = launch.transport === 'sse' ? startSse : startStreamable;
      this.transport ??= await start(query ? withQuery(launch, query) : launch, fetch, events);
      await this.transport.send(message as JSONRPCMessage, options).catch(async (first: unknown) => {
        const isTurnedDown = first instanceof Refusal && SSE_ONLY_STATUSES.includes(first.httpStatus);
        if (query && message.method === 'initialize' && isTurnedDown) {
          [this.query, this.transport] = [undefined, undefined];
          return this.post(message, options);
        }
        if (launch.transport !== 'auto' || message.method !== 'initialize' || !isTurnedDown) throw first;
        // Where SSE is turned down as well, the first answer is the one that says why.
        const sse = await startSse(launch, fetch, events).catch((second: unknown) =>
          Promise.reject(valueAt(second, 'httpStatus') === 401 ? second : first),
        );
        this.transport = sse;
        await sse.send(message as JSONRPCMessage);
      });
    } catch (error) {
      if (error instanceof Refusal && error.httpStatus === 404 && this.transport?.sessionId) events.onSessionEnd();
      if (message.method !== undefined) this.fail(message.id, error);
    }
  }

  private receive(message: JsonObject): void {
    if (message.method === undefined) {
      const method = this.forget(message.id)?.method;
      const version = valueAt(message.result, 'protocolVersion');
      if (method === 'initialize' && isString(version)) this.transport?.setProtocolVersion?.(version);
      if (method === 'tools/list') this.paramHeaders.noteTools(message.result);
    }
    // A server that turns a request down may quote the credentials that came with it.
    const shown = message.error === undefined ? message : { ...message, error: this.masked(message.error) };
    this.listener?.onLine(`${unshielded(JSON.stringify(shown))}\n`);
  }

  private fail(id: unknown, error: unknown): void {
    if (!this.inFlight.has(id)) return;
    const message = `The server "${this.server}" did not answer. ${maskOf(this.secrets())(excerptOf(messageOf(error)))}`;
    const own = error instanceof Refusal ? error.body : undefined;
    this.receive({ jsonrpc: '2.0', id, error: own ?? { code: INTERNAL_ERROR, message } });
  }

  private secrets(): string[] {
    return [...this.written, ...secretsOf(this.launch), ...(this.bearer?.secrets ?? [])];
  }

  private masked(error: unknown): unknown {
    const mask = maskOfValues(this.secrets());
    return JSON.parse(JSON.stringify(error), (_key, value) => (isString(value) ? mask(value) : value));
  }

  private forget(id: unknown): InFlight | undefined {
    const request = this.inFlight.get(id);
    this.inFlight.delete(id);
    request?.finish();
    return request;
  }
}

function signal(): { over: Promise<void>; end(): void } {
  let end = (): void => {};
  const over = new Promise<void>((resolve) => {
    end = resolve;
  });
  return { over, end };
}

/** Nothing is sent until the client speaks. */
export function openRemote(launch: RemoteLaunch, command: ServeCommand, environment: Environment): Link {
  try {
    return new RemoteLink(launch, command, environment);
  } catch (error) {
    return deadLink(messageOf(error));
  }
}
