import type { Hints } from '../../shared/base/rows.ts';
import type { Autonomy } from '../../shared/inventory/inventory.ts';
import type { RawTool } from '../mcp/protocol/listing.ts';

/** A client's rules for one server, by the names that the server or the gateway gives its tools. */
export interface ToolRules {
  /** No agent may have it. */
  isOff(name: string): boolean;
  /**
   * It is on, and no rule tells it apart from any other tool of this server. Only such a tool may go behind
   * another name, and only such a name may stand for others, so that every rule covers what it did.
   */
  isPlain(name: string): boolean;
  /** A rule spells this very name out, as "always allow" does. */
  isNamed(name: string): boolean;
  /** A hook calls it, so it stays as the hook knows it. */
  isCalledByHook?(name: string): boolean;
  /** Some clients go by a tool's hints. */
  autonomyOf(name: string, hints: Hints): Autonomy;
  /** The client has rules that could not be read. */
  isPartial?(): boolean;
  /** Where it is unknown whose rules apply: those that were read. */
  doubted?: ToolRules;
}

export interface Operation {
  /** As the server sent it, with the person's description if there is one. */
  tool: RawTool;
  /** What its wrapper's description says of it. Empty in `search`. */
  line: string;
}

/** A tool of the gateway's own. */
export interface Wrapper {
  kind: 'group' | 'search' | 'execute' | 'describe' | 'result';
  tool: RawTool;
  operations: Operation[];
}

/** One server's tools as the client gets them. */
export interface Presentation {
  /** The reply to `tools/list`: `own`, and each wrapper's tool. */
  tools: RawTool[];
  /** Those that keep their names. */
  own: RawTool[];
  /** Of those, the ones that are listed in short, each with its whole definition. */
  shortened: RawTool[];
  wrappers: Wrapper[];
}
