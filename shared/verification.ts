import type { ToolRef } from './inventory/inventory.ts';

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
  /** Servers that the client starts, and whose tools Tare does not know. */
  unlisted: string[];
  /** What the run cannot show, in sentences. */
  unseen: string[];
  /** For `not-run`: the client's last lines. */
  output: string[];
}
