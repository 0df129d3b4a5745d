import { messageOf } from '../base/errors.ts';
import { isString, valueAt } from '../base/json.ts';
import type { Router } from '../slim/route.ts';
import { answerLine, callLine, wrappedReplyLine } from './calls.ts';
import type { ResultCap } from './cap/cap.ts';
import { LIST_CHANGED, ListChanges, withListChanged } from './list-changes.ts';
import type { Line } from './messages/lines.ts';
import {
  errorLine,
  INVALID_PARAMS,
  idAt,
  isModern,
  type Message,
  messagesIn,
  metaOf,
  PARSE_ERROR,
  replyLine,
} from './messages/message.ts';
import { Pending } from './pending.ts';
import { Presenter } from './presenter.ts';
import type { RulesWatch } from './rules-watch.ts';
import { ListRefused, ServerTools } from './server-tools.ts';

type Send = (line: Line) => void;

const HANDSHAKES = ['initialize', 'server/discover'];

/** Passes lines between a client and a server, and changes only what has to do with the tools. */
export class Relay {
  private readonly cap: ResultCap | undefined;
  private readonly pending: Pending;
  private readonly tools: ServerTools;
  private readonly presenter: Presenter;
  private readonly changes = new ListChanges();
  /** Set while a call waits for the list or the rules. Later calls wait their turn, and nothing else does. */
  private held: Promise<void> | undefined;
  private gone: string | undefined;

  constructor(
    private readonly toServer: Send,
    private readonly toClient: Send,
    private readonly rules: RulesWatch,
    cap?: ResultCap,
  ) {
    this.cap = cap;
    this.pending = new Pending(toClient);
    this.tools = new ServerTools(toServer);
    this.presenter = new Presenter(this.tools, rules, () => {
      for (const line of this.changes.notifications((id) => !!this.pending.get(id))) toClient(line);
    });
  }

  fromClient(line: Line): void {
    const found = messagesIn(line);
    if (Array.isArray(found)) {
      this.pending.addBatch(found);
      for (const message of found) this.accept(message);
    } else if (found) {
      this.pending.add(found);
      this.accept(found);
    } else if (line.toString().trim() !== '') {
      // Not passed on, since a more lenient server might find a call in it.
      this.toClient(errorLine('null', 'That line is not a JSON-RPC message.', PARSE_ERROR));
    }
  }

  fromServer(line: Line): void {
    const found = messagesIn(line);
    if (!found) this.toClient(line);
    else if (!Array.isArray(found)) this.deliver(found);
    else for (const message of found) this.deliver(message);
  }

  /** Every request in flight, and each that follows, gets this error. */
  serverGone(message: string): void {
    this.gone ??= message;
    this.pending.failAll(this.gone);
  }

  followRules(): void {
    // The next request meets the same failure, and reports it.
    this.presenter.followRules().catch(() => {});
  }

  /** Resolves once all that the client has sent so far has gone to the server. */
  async settled(): Promise<void> {
    await this.held;
  }

  private accept(message: Message): void {
    const { method, value, line } = message;
    this.rules.identify(
      method === 'initialize' ? valueAt(value, 'params', 'clientInfo') : metaOf(message, 'clientInfo'),
    );
    if (this.gone !== undefined) this.pending.failAll(this.gone);
    else if (method === undefined) this.toServer(line);
    else if (method === 'tools/list') this.list(message);
    else if (method !== 'tools/call') this.pass(message);
    else {
      const router = this.held ? undefined : this.presenter.freshRouter();
      if (router) this.call(message, router);
      else this.hold(message);
    }
  }

  private hold(call: Message): void {
    const request = this.pending.get(call.id);
    // One that is cancelled meanwhile never reaches the server.
    const isWanted = (): boolean => this.pending.get(call.id) === request;
    const work = async (): Promise<void> => {
      const router = isWanted() && (await this.presenter.router(call));
      if (router && isWanted()) this.call(call, router);
    };
    const held = (this.held?.then(work) ?? work())
      .catch((error: unknown) => this.fail(call.id, error))
      .then(() => {
        if (this.held === held) this.held = undefined;
      });
    this.held = held;
  }

  private list(request: Message): void {
    const { id } = request;
    this.presenter.list(request).then(
      (result) => this.pending.settle(id, replyLine(id ?? '', 'result', result)),
      (error) => this.fail(id, error),
    );
  }

  private pass(message: Message): void {
    if (message.method === 'notifications/cancelled') this.pending.settle(idAt(message, 'params', 'requestId'));
    this.changes.noteRequest(message);
    this.toServer(message.line);
  }

  private call(message: Message, router: Router): void {
    const { id = '', value } = message;
    const name = valueAt(value, 'params', 'name');
    try {
      const args = valueAt(value, 'params', 'arguments');
      const route = isString(name) ? (this.cap?.route(name, args, router) ?? router.route(name, args)) : undefined;
      if (!route) this.pending.settle(id, errorLine(id, 'The call names no tool.', INVALID_PARAMS));
      else if (route.kind === 'answer') this.pending.settle(id, answerLine(id, route.result, isModern(message)));
      else {
        const request = this.pending.get(id);
        if (request) request.operation = route.operation;
        if (request && this.cap) request.call = { tool: router.definitionOf(route.name), reader: router.reader };
        this.toServer(callLine(message, route));
      }
    } catch (error) {
      this.fail(id, error);
    }
  }

  private fail(id: string | undefined, error: unknown): void {
    if (id === undefined) return;
    const line =
      error instanceof ListRefused
        ? replyLine(id, 'error', error.body)
        : errorLine(id, `Tare's gateway could not serve this server's tools: ${messageOf(error)}`);
    this.pending.settle(id, line);
  }

  deliver(message: Message): void {
    const { method, id, line } = message;
    if (method === LIST_CHANGED) this.tools.noteChange();
    if (method === 'notifications/subscriptions/acknowledged') this.toClient(this.changes.acknowledgement(message));
    else if (method !== undefined) this.toClient(line);
    else if (!this.tools.takes(message) && !this.changes.outlasts(message)) {
      const request = this.pending.get(id);
      const reply = this.cap?.applied(message, request?.call) ?? message;
      // Such as a late reply to a call that was cancelled.
      if (!request) this.toClient(line);
      else if (request.operation) this.pending.settle(id, wrappedReplyLine(reply, request.operation, request.isModern));
      else this.pending.settle(id, HANDSHAKES.includes(request.method) ? withListChanged(message) : reply.line);
    }
  }
}
