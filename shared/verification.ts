import type { ToolRef } from './inventory/inventory.ts';
import type { RequestPart } from './totals/parts.ts';

/** How a tool stands in a request: defined, as a name or catalog entry, only behind the client's search, or not at all. */
export type Presence = 'whole' | 'line' | 'search' | 'absent';

export interface ToolCheck extends ToolRef {
  wireName: string;
  /**
   * `match`: as Tare says, which includes a tool that is off and absent. `off-yet-sent` and `differs` are failures.
   * `learnt`: a built-in that is new, gone or of another size in this version. `unseen`: the run could not show it.
   */
  result: 'match' | 'differs' | 'off-yet-sent' | 'learnt' | 'unseen';
  /** Tokens up front, by the inventory's counter. */
  expected: { presence: Presence; tokens: number };
  sent: { presence: Presence; tokens: number };
  /** One clause on anything but a match. */
  note: string | null;
}

/** An item that the request has otherwise than Tare says. */
export interface ItemFault {
  name: string;
  result: 'off-yet-sent' | 'missing' | 'differs';
  /** One clause. */
  note: string;
}

/** Tokens by the inventory's counter. What Verify cannot see is in neither. */
export interface Figures {
  expected: number;
  sent: number;
}

/** One kind's part of the request. `prompt` has all that is neither a tool nor an item that can be told apart. */
export interface KindCheck extends Pick<RequestPart, 'kind' | 'title'>, Figures {
  /** `match`: within 2% or 15 tokens. `reworded`: further off, but only in the client's own text, which is no failure. */
  result: 'match' | 'differs' | 'reworded';
  faults: ItemFault[];
}

/** What the installed client really sent, against Tare's figures. It holds no secrets. */
export interface Verification {
  /**
   * `matches`: exit 0. `differs`: exit 1. The others exit 3: `incomplete` where all matches but some server has not
   * been listed, and `not-run` where there is no request to compare, also after a cancel.
   */
  outcome: 'matches' | 'differs' | 'incomplete' | 'not-run';
  /** One or two sentences on the outcome: for `not-run`, the cause and the next step. */
  summary: string;
  client: { id: string; title: string; version: string };
  /** Milliseconds since 1970. */
  at: number;
  /** The client had no network but loopback. */
  isolated: boolean;
  tools: ToolCheck[];
  /** The sum of `kinds`. Null for `not-run`. */
  request: Figures | null;
  kinds: KindCheck[];
  /** Servers that the client starts, and whose tools Tare does not know. */
  unlisted: string[];
  /** What the run cannot show, in sentences. */
  unseen: string[];
  /** For `not-run`: the client's last lines. */
  output: string[];
}
