import type { Inventory, Tool } from '../inventory/inventory.ts';
import type { Weighing } from '../totals/totals.ts';
import type { Usage } from './usage.ts';

/** What the comparison assumes where neither the client nor the history says. */
const LOADER_TOKENS = 100;
const TOOLS_PER_LOAD = 2;
const LINE_CHARACTERS = 160;

export interface Situation {
  tools: number;
  /** For one tool, on average. */
  definition: number;
  line: number;
  /** All else in a request. */
  other: number;
  /** The tool that loads the others. */
  loader: number;
  requestsPerQuestion: number;
  /** How often a question has to load tools, from 0 to 1. */
  loadsPerQuestion: number;
}

export interface BreakEven extends Situation {
  /** Tokens a question. */
  eager: number;
  onDemand: number;
  /** The fewest tools of this size for which loading on demand is cheaper. Null if it never is. */
  turnsAt: number | null;
}

export function breakEvenOf(situation: Situation): BreakEven {
  const { definition, line, other, loader, requestsPerQuestion: requests, loadsPerQuestion: loads } = situation;
  const eager = (tools: number): number => requests * (other + tools * definition);
  // A load is one more request, and its result stays in the history for all those after it.
  const onDemand = (tools: number): number =>
    (requests + loads) * (other + loader + tools * line) +
    loads * requests * Math.min(tools, TOOLS_PER_LOAD) * definition;
  const lead = (tools: number): number => onDemand(tools) - eager(tools);
  const gain = lead(TOOLS_PER_LOAD) - lead(TOOLS_PER_LOAD + 1);
  const turnsAt =
    lead(1) < 0 ? 1 : gain <= 0 ? null : TOOLS_PER_LOAD + Math.max(0, Math.floor(lead(TOOLS_PER_LOAD) / gain) + 1);
  return {
    ...situation,
    eager: Math.round(eager(situation.tools)),
    onDemand: Math.round(onDemand(situation.tools)),
    turnsAt,
  };
}

/** Whether loading the MCP tools on demand would pay, with these tools and this person's rounds. Null with no such tools. */
export function breakEvenFor(
  inventory: Inventory,
  weighing: Weighing,
  requestsPerQuestion: number,
  usage: Usage | null,
): BreakEven | null {
  const { figures, shares } = weighing;
  const sent = inventory.tools.filter((tool) => figures(tool).sent && tool.tokens !== null);
  const tools = sent.filter((tool) => tool.server !== null);
  if (tools.length === 0) return null;
  const mean = (of: (tool: Tool) => number): number => tools.reduce((sum, tool) => sum + of(tool), 0) / tools.length;
  const wireNames = new Set(tools.map(({ wireName }) => wireName));
  const calls = usage?.tools.reduce((sum, use) => sum + (wireNames.has(use.wireName) ? use.calls : 0), 0) ?? 0;
  return breakEvenOf({
    tools: tools.length,
    definition: mean((tool) => tool.tokens ?? 0),
    line: mean(
      (tool) => tool.deferred?.tokens ?? (tool.wireName.length + Math.min(tool.summary.length, LINE_CHARACTERS)) / 4,
    ),
    other: (inventory.systemPrompt ?? 0) + (shares.get(null)?.upfront ?? 0),
    // A client that already defers its own tools has paid for its loader.
    loader: weighing.defers ? 0 : LOADER_TOKENS,
    requestsPerQuestion,
    loadsPerQuestion: usage ? Math.min(1, calls / usage.questions) : 1,
  });
}
