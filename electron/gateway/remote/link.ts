import { setTimeout as sleep } from 'node:timers/promises';
import type { Environment } from '../../base/environment.ts';
import { messageOf } from '../../base/errors.ts';
import { isString } from '../../base/json.ts';
import { maskOf, maskOfValues } from '../../base/secrets.ts';
import { networkRulesOf } from '../../clients/kit/config/networks.ts';
import { withoutUserInfo } from '../../mcp/network/http-failures.ts';
import { overSocket } from '../../mcp/network/sockets.ts';
import { excerptOf } from '../../mcp/protocol/failures.ts';
import { secretsOf } from '../../mcp/protocol/launch-secrets.ts';
import type { RemoteLaunch } from '../../mcp/protocol/listing.ts';
import { takesSignIn } from '../../mcp/sign-in/grant.ts';
import type { ServeCommand } from '../../slim/entry/command.ts';
import { withTextAt } from '../messages/json-text.ts';
import type { Line } from '../messages/lines.ts';
import { deadLink, type Link, type LinkListener } from '../messages/link.ts';
import { INTERNAL_ERROR, idAt, isModern, type Message, messagesIn, replyLine } from '../messages/message.ts';
import { Bearer } from './bearer.ts';
import { Refusal, remoteFetch, SignInNeeded } from './fetch.ts';
import { ParamHeaders } from './param-headers.ts';
import { CLOSED_EARLY, RemoteSession } from './session.ts';

const SIGN_OFF_MS = 300;
/** Requests travel side by side, and a server may say nothing until it has the result. This is the head start of each over its cancellation. */
const HEAD_START_MS = 250;
/** How long a notification may hold up what follows it. */
const ACCEPTANCE_MS = 5000;

interface InFlight {
  method: string;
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
  private readonly session: RemoteSession;
  private readonly inFlight = new Map<string | undefined, InFlight>();
  private readonly paramHeaders = new ParamHeaders();
  private listener: LinkListener | undefined;
  private turn: Promise<unknown> = Promise.resolve();
  private paused: { over: Promise<void>; end(): void } | undefined;

  constructor(launch: RemoteLaunch, { client, server, remote }: ServeCommand, environment: Environment) {
    const { variables, cwd: folder, systemDir } = environment;
    const rules = networkRulesOf(client, variables);
    const { launch: plain, network } = overSocket(launch, { rules, variables, folder, systemDir });
    this.launch = withoutUserInfo(plain, network);
    this.written = secretsOf(launch);
    this.server = server;
    this.bearer = takesSignIn(launch) ? new Bearer(launch.url, environment, network) : null;
    const fetch = remoteFetch({ launch, network, server, bearer: this.bearer });
    this.session = new RemoteSession(this.launch, remote?.query, fetch, {
      onMessage: (message) => this.receive(message),
      pace: () => this.paused?.over,
      drained: () => this.drained(),
    });
  }

  listen(listener: LinkListener): void {
    this.listener = listener;
  }

  send(line: Line): void {
    for (const message of [messagesIn(line) ?? []].flat()) this.turn = this.turn.then(() => this.dispatch(message));
  }

  pause(): void {
    this.paused ??= signal();
  }

  resume(): void {
    this.paused?.end();
    this.paused = undefined;
  }

  async end(patienceMs: number): Promise<void> {
    await Promise.race([this.turn.then(() => this.drained()), sleep(patienceMs)]);
    await Promise.race([this.session.signOff(), sleep(SIGN_OFF_MS)]);
    await this.session.close();
  }

  private drained(): Promise<unknown> {
    const awaited = [...this.inFlight.values()].filter(({ method }) => method !== 'subscriptions/listen');
    return Promise.all(awaited.map(({ answered }) => answered));
  }

  /** Resolves when the next message may follow. */
  private async dispatch(message: Message): Promise<void> {
    const { id, method, value } = message;
    if (method === 'notifications/cancelled') {
      const cancelled = idAt(message, 'params', 'requestId');
      const request = this.inFlight.get(cancelled);
      await request?.arrived;
      this.forget(cancelled);
      if (request?.abort) return request.abort.abort();
    }
    if (method === undefined || id === undefined) {
      return void (await Promise.race([this.session.send(message).catch(() => {}), sleep(ACCEPTANCE_MS)]));
    }
    const abort = isModern(message) ? new AbortController() : undefined;
    const posted = this.session
      .send(message, {
        requestSignal: abort?.signal,
        headers: abort && method === 'tools/call' ? this.paramHeaders.ofCall(value.params) : undefined,
        onRequestStreamEnd: () => this.fail(id, new Error(CLOSED_EARLY)),
        isWanted: () => this.inFlight.has(id),
      })
      .catch((error: unknown) => this.fail(id, error));
    const { over: answered, end: finish } = signal();
    this.inFlight.set(id, { method, abort, answered, finish, arrived: Promise.race([posted, sleep(HEAD_START_MS)]) });
    // What follows needs the transport, and the session's id.
    if (method === 'initialize' || !this.session.isOpen) await posted;
  }

  private receive(message: Message): void {
    const { id, method, value, text } = message;
    if (method === undefined && this.forget(id)?.method === 'tools/list') this.paramHeaders.noteTools(value.result);
    // A server that turns a request down may quote the credentials that came with it.
    const shown = value.error === undefined ? undefined : JSON.stringify(this.masked(value.error));
    if (shown === undefined || shown === JSON.stringify(value.error)) this.listener?.onMessage(message);
    else this.listener?.onLine(`${withTextAt(text, ['error'], shown)}\n`);
  }

  private fail(id: string, error: unknown): void {
    if (!this.forget(id)) return;
    // The excerpt bounds a stranger's text. A sign-in's advice is Tare's own, and ends in the command to run.
    const cause = error instanceof SignInNeeded ? error.message : maskOf(this.secrets())(excerptOf(messageOf(error)));
    const own = { code: INTERNAL_ERROR, message: `The server "${this.server}" did not answer. ${cause}` };
    this.listener?.onLine(replyLine(id, 'error', this.masked((error instanceof Refusal && error.body) || own)));
  }

  private secrets(): string[] {
    return [...this.written, ...secretsOf(this.launch), ...(this.bearer?.secrets ?? [])];
  }

  private masked(error: unknown): unknown {
    const mask = maskOfValues(this.secrets());
    return JSON.parse(JSON.stringify(error), (_key, value) => (isString(value) ? mask(value) : value));
  }

  private forget(id: string | undefined): InFlight | undefined {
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
