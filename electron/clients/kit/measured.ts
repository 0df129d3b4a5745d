import type { Size } from '../../base/counters/counter.ts';

export interface MeasuredTool extends Size {
  name: string;
  /** Left out of `tools` in the client's default mode. The size is then of the whole definition. */
  deferred?: boolean;
  /** Its line among the deferred tools, with the newline, where that is more than its name. */
  listing?: Size;
  /** Its catalog entry, with the newline that ends it. */
  line?: Size & { path: string; pinned: boolean };
  /** Sent only with a server that declares resources. */
  forResources?: boolean;
  /** Sent only while tool search is on. */
  forSearch?: boolean;
  /** Sent only while this other built-in is off. */
  replaces?: string;
  /** Leaves the request along with this other built-in. */
  leavesWith?: string;
  /** No deny by its name removes it. */
  fixed?: boolean;
  /** Its size while another built-in is off, where that differs. */
  whenOff?: (Size & { off: string })[];
}

/** What one setting does to a request that has none. Sizes are differences. */
export interface MeasuredEffect {
  removes: string[];
  adds?: MeasuredTool[];
  /** In place of those of `Measured.texts`. */
  texts?: Measured['texts'];
  rewords: (Size & { name: string })[];
  prompt: Size;
}

/** One client release with one family of models and one wire format. */
export interface Measured {
  version: string;
  variant: string;
  tools: MeasuredTool[];
  /** Prompt text that is there for one built-in and leaves with it, such as the list of skills. */
  prompts: (Size & { tool: string })[];
  /** Fixed wording around the servers' own text, by name. */
  texts: Record<string, Size | undefined>;
  /** All other text of a first request in an empty project. */
  systemPrompt: Size;
  /** By the client's own name for the setting. */
  effects?: Record<string, MeasuredEffect | undefined>;
}
