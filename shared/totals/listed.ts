import type { Tool } from '../inventory/inventory.ts';

/** What a client sends in place of the deferred tools' definitions. */
export interface Listed {
  /** Whether a tool has a line. For one that is off: whether it would get one. */
  shows(tool: Tool): boolean;
  /** The tools that won a line, where they compete for one. */
  winners: ReadonlySet<Tool> | null;
  /** Text around the lines, with the server that it is there for. */
  headings: { server: string | null; tokens: number }[];
}

/** Every deferred tool costs its name, however many there are. One that is found only by search has no line at all. */
export const NAMES: Listed = { shows: (tool) => tool.deferred?.tokens !== 0, winners: null, headings: [] };
