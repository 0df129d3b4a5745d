import type { RawTool } from '../mcp/protocol/listing.ts';
import type { Call } from './cap/cap.ts';
import type { Line } from './messages/lines.ts';
import { errorLine, isModern, type Message } from './messages/message.ts';

/** The replies to a batch, which go back together. */
interface Batch {
  replies: string[];
  open: number;
}

export interface Request {
  method: string;
  isModern: boolean;
  /** Set for a call that came through one of the gateway's own tools. */
  operation: RawTool | null;
  /** Set for a call, where results are capped. */
  call?: Call;
  batch?: Batch;
}

/** The client's requests that have no reply yet. */
export class Pending {
  private readonly requests = new Map<string, Request>();

  constructor(private readonly toClient: (line: Line) => void) {}

  add(message: Message, batch?: Batch): void {
    const { id, method } = message;
    if (id === undefined || method === undefined || this.requests.has(id)) return;
    this.requests.set(id, { method, isModern: isModern(message), operation: null, batch });
    if (batch) batch.open += 1;
  }

  addBatch(messages: readonly Message[]): void {
    const batch: Batch = { replies: [], open: 0 };
    for (const message of messages) this.add(message, batch);
  }

  get(id: string | undefined): Request | undefined {
    return id === undefined ? undefined : this.requests.get(id);
  }

  /** With no line, the request was cancelled. Nothing is sent for one that is not pending. */
  settle(id: string | undefined, line?: Line): void {
    const request = this.get(id);
    if (id === undefined || !request) return;
    this.requests.delete(id);
    const { batch } = request;
    if (batch) this.gather(batch, line);
    else if (line !== undefined) this.toClient(line);
  }

  private gather(batch: Batch, line: Line | undefined): void {
    if (line !== undefined) batch.replies.push(line.toString().trimEnd());
    batch.open -= 1;
    if (batch.open === 0 && batch.replies.length > 0) this.toClient(`[${batch.replies.join(',')}]\n`);
  }

  failAll(message: string): void {
    for (const id of [...this.requests.keys()]) this.settle(id, errorLine(id, message));
  }
}
